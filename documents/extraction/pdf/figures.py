"""Pairing captions with figures: on their own page first, then across pages."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from documents.extraction.images import encode
from documents.extraction.pdf.captions import Caption, caption_text, find_captions
from documents.extraction.pdf.geometry import Box
from documents.extraction.pdf.ink import PageImage
from documents.extraction.pdf.layout import Layout, Page
from documents.extraction.pdf.regions import find_regions, unclaimed_regions
from documents.extraction.pdf.scene import survey
from documents.extraction.results import Figure
from documents.extraction.text import letters

SMALLEST_STRAY = 0.04  # of the page; smaller pictures without a caption are logos, portraits and formulae
SMALLEST_PHOTOGRAPH = 100_000  # pixels
PLATE_PROSE = 300  # letters; a page with less prose than this is given over to a figure


@dataclass(eq=False)
class Stray:
    """A picture with no caption on its page."""

    figure: Figure
    stands_alone: bool  # surely a figure, even if no caption turns up


def find_figures(layout: Layout) -> list[Figure]:
    captions = find_captions(layout)
    finder = _Finder(layout, captions)
    figures = _merge_repeats([pair for page in layout.pages for pair in finder.captioned(page)])
    for caption, figure in figures:
        if figure.image is None and not caption.is_listed:
            _take(figure, finder.strays_near(caption), finder)
    strays = finder.remaining_strays()
    _pair_in_order([(caption, figure) for caption, figure in figures if figure.image is None], strays)
    found = [figure for caption, figure in figures if figure.image or _stands_without_image(caption, figure)]
    return found + [stray.figure for stray in strays if stray.stands_alone]


class _Finder:
    """Renders each page at most once, and only those that may hold a figure."""

    def __init__(self, layout: Layout, captions: list[Caption]) -> None:
        self.layout = layout
        self.captions: dict[Page, list[Caption]] = defaultdict(list)
        for caption in captions:
            self.captions[caption.page].append(caption)
        self.caption_blocks = {block for caption in captions for block in caption.blocks + caption.overleaf}
        self.strays: dict[Page, list[Stray]] = {}

    def captioned(self, page: Page) -> list[tuple[Caption, Figure]]:
        captions = [caption for caption in self.captions[page] if caption.label.name]
        if not captions:
            return []
        return [
            (caption, replace(figure, label=caption.label.name, caption=caption_text(caption, self.layout)))
            for caption, figure in zip(captions, self._search(page, captions), strict=True)
        ]

    def strays_near(self, caption: Caption) -> list[Stray]:
        """On the caption's page, then on the page that it is nearer to, then on the other."""
        index, pages = caption.page.index, self.layout.pages
        step = -1 if caption.box.y0 < caption.page.box.height - caption.box.y1 else 1
        nearby = [pages[other] for other in (index - step, index + step) if 0 <= other < len(pages)][::-1]
        nearby.sort(key=lambda page: not self._is_plate(page))
        return next(filter(None, map(self._strays_on, [*nearby, caption.page])), [])

    def remaining_strays(self) -> list[Stray]:
        pages = self.layout.pages
        images = [
            {image[0] for image in page.source.get_images() if image[2] * image[3] > SMALLEST_PHOTOGRAPH}
            for page in pages
        ]
        uses = Counter(xref for xrefs in images for xref in xrefs)
        return [
            stray
            for page, xrefs in zip(pages[1:], images[1:], strict=True)
            if page in self.strays or self._is_plate(page) or any(uses[xref] == 1 for xref in xrefs)
            for stray in self._strays_on(page)
        ]

    def _strays_on(self, page: Page) -> list[Stray]:
        if page not in self.strays:
            self._search(page, [])
        return self.strays[page]

    def _is_plate(self, page: Page) -> bool:
        has_table = any(not caption.label.name for caption in self.captions[page])
        return not has_table and sum(len(block.text) for block in page.blocks if block.is_prose) < PLATE_PROSE

    def _search(self, page: Page, captions: list[Caption]) -> list[Figure]:
        image = PageImage(page)
        scene = survey(image, self.captions[page], self.caption_blocks, self.layout)
        regions = find_regions([caption.box for caption in captions], scene)
        unclaimed = unclaimed_regions(scene, [region for region in regions if region])
        self.strays[page] = [
            Stray(_cut_out(image, region), _is_picture(region, page))
            for region in unclaimed
            if region.area > SMALLEST_STRAY * page.box.area
        ]
        return [_cut_out(image, region) if region else Figure(page=page.index + 1) for region in regions]


def _is_picture(region: Box, page: Page) -> bool:
    """Unlike a shaded table or a text box, a picture is not covered in text."""
    return sum(line.box.area * line.box.share_in(region) for b in page.blocks for line in b.lines) < 0.08 * region.area


def _cut_out(image: PageImage, region: Box) -> Figure:
    box = (image.tighten(region) or region).transformed(~image.page.from_display)
    pixels = image.cut(box)
    x0, y0, x1, y1 = (round(edge, 2) for edge in box)
    height, width = pixels.shape[:2]
    return Figure(page=image.page.index + 1, box=(x0, y0, x1, y1), image=encode(pixels), width=width, height=height)


def _merge_repeats(pairs: list[tuple[Caption, Figure]]) -> list[tuple[Caption, Figure]]:
    """One figure from a caption and its continuation, or from a legend and the label on its plate."""
    merged: list[tuple[Caption, Figure]] = []
    latest: dict[str, Figure] = {}
    for caption, figure in pairs:
        earlier = latest.get(figure.label)
        if earlier is None or (earlier.image and figure.image and not _repeats(caption, figure, earlier)):
            merged.append((caption, figure))
            latest[figure.label] = figure
            continue
        if caption.is_continuation:
            earlier.caption = f"{earlier.caption} {figure.caption}".strip()
        elif not _is_beside_image(earlier) and (_is_beside_image(figure) or len(figure.caption) > len(earlier.caption)):
            earlier.caption = (
                max(earlier.caption, figure.caption, key=len) if _repeats(caption, figure, earlier) else figure.caption
            )
        elif _repeats(caption, figure, earlier):
            earlier.caption = max(earlier.caption, figure.caption, key=len)
        if earlier.image is None and figure.image:
            _show(earlier, figure)
        elif figure.image:
            merged.append((caption, replace(figure, caption="")))  # a further page of the same figure
    return merged


def _is_beside_image(figure: Figure) -> bool:
    return bool(figure.image and figure.caption)


def _repeats(caption: Caption, figure: Figure, earlier: Figure) -> bool:
    a, b = letters(figure.caption), letters(earlier.caption)
    return caption.is_continuation or a.startswith(b[:40]) or b.startswith(a[:40])


def _take(figure: Figure, strays: list[Stray], finder: _Finder) -> None:
    if strays:
        _show(figure, strays.pop(0).figure)


def _pair_in_order(legends: list[tuple[Caption, Figure]], strays: list[Stray]) -> None:
    """A manuscript lists its legends, then shows the figures one to a page in the same order."""
    for caption, figure in legends:
        if stray := next((stray for stray in strays if (stray.figure.page or 0) > caption.page.index), None):
            _show(figure, stray.figure)
            strays.remove(stray)


def _show(figure: Figure, picture: Figure) -> None:
    figure.page, figure.box, figure.image = picture.page, picture.box, picture.image
    figure.width, figure.height = picture.width, picture.height


def _stands_without_image(caption: Caption, figure: Figure) -> bool:
    """Articles list the titles of supplementary figures that are in other files."""
    is_supplementary = " S" in figure.label or "supplement" in figure.label
    return bool(figure.caption) and (caption.is_listed or not is_supplementary)
