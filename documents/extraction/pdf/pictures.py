"""Cutting figures out of their pages."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from documents.extraction.images import encode
from documents.extraction.pdf.caption_ends import legend_under
from documents.extraction.pdf.captions import Caption
from documents.extraction.pdf.geometry import NEARLY_ALL, Box
from documents.extraction.pdf.ink import PageImage
from documents.extraction.pdf.layout import Layout, Page
from documents.extraction.pdf.regions import find_regions, unclaimed_regions
from documents.extraction.pdf.scene import survey

SMALLEST_STRAY = 0.04  # of the page; smaller pictures without a caption are logos, portraits and formulae
SMALLEST_PHOTOGRAPH = 40_000  # pixels
PLATE_PROSE = 300  # letters; a page with less prose than this is given over to a figure
FULL_PAGE = 0.55  # the share of a page that prose covers where nothing else is on it
MOSTLY_TEXT = 0.15  # of its area; shaded tables and text boxes are covered more than this
LONGEST_TICK = 3  # letters; also of a panel's letter in its brackets
FEWEST_TICKS = 3


@dataclass(eq=False)
class Picture:
    page: Page
    box: Box  # on the page as displayed
    jpeg: bytes
    width: int
    height: int
    is_mostly_text: bool
    turn: int  # quarter turns anticlockwise, from the page as displayed to the image
    lies_across_page: bool  # it is read another way up than its caption


class PictureFinder:
    """Rendering is the costly step, so a page is rendered only if it may hold a figure, and only once."""

    def __init__(self, layout: Layout, captions: list[Caption]) -> None:
        self._layout = layout
        self._captions: dict[Page, list[Caption]] = defaultdict(list)
        for caption in captions:
            self._captions[caption.page].append(caption)
        self._caption_blocks = {block for caption in captions for block in caption.blocks + caption.elsewhere}
        self._pictures: dict[Caption, Picture] = {}
        self._strays: dict[Page, list[Picture]] = {}

    def beside(self, caption: Caption) -> Picture | None:
        self._search(caption.page)
        return self._pictures.get(caption)

    def strays_on(self, page: Page) -> list[Picture]:
        """The pictures that no caption on their page claims, largest first."""
        self._search(page)
        return self._strays[page]

    def all_strays(self, is_thorough: bool) -> list[Picture]:
        """From plates and pages with photographs; if thorough, from any page that has room for a drawing."""
        photographs = {page: _photographs_on(page) for page in self._layout.pages}
        uses = Counter(xref for xrefs in photographs.values() for xref in xrefs)  # a logo is used again and again
        return [
            stray
            for page, xrefs in photographs.items()
            if page in self._strays
            or self.is_plate(page)
            or any(uses[xref] == 1 for xref in xrefs)
            or (is_thorough and _has_room(page))
            for stray in self.strays_on(page)
        ]

    def is_plate(self, page: Page) -> bool:
        if any(not caption.label.name for caption in self._captions[page]):
            return False
        prose = (block for block in page.blocks if block.is_prose and block not in self._caption_blocks)
        return sum(len(block.text) for block in prose) < PLATE_PROSE

    def _search(self, page: Page) -> None:
        if page in self._strays:
            return
        image = PageImage(page)
        scene = survey(image, self._captions[page], self._caption_blocks, self._layout)
        captions = [caption for caption in self._captions[page] if caption.label.name]
        regions = find_regions([caption.anchor for caption in captions], scene)
        for number, region in regions.items():
            caption = captions[number]
            if legend := legend_under(region, caption, self._layout):
                caption.elsewhere = legend
                region = region._replace(y1=min(region.y1, legend[0].box.y0))
            self._pictures[caption] = _cut_out(image, region)
        unclaimed = unclaimed_regions(scene, list(regions.values()))
        self._strays[page] = [_cut_out(image, box) for box in unclaimed if box.area > SMALLEST_STRAY * page.box.area]


def _has_room(page: Page) -> bool:
    return sum(block.box.area for block in page.blocks if block.is_prose) < FULL_PAGE * page.box.area


def _photographs_on(page: Page) -> set[int]:
    return {xref for xref, _, width, height, *_ in page.source.get_images() if width * height > SMALLEST_PHOTOGRAPH}


def _cut_out(image: PageImage, region: Box) -> Picture:
    page, region = image.page, image.tighten(region)
    text_area = sum(block.box.area * block.box.share_in(region) for block in page.blocks)
    box = region.transformed(~page.from_display)
    own_turn = _lettering_turn(page, region)
    turn = (image.turn + own_turn) % 4
    pixels = np.ascontiguousarray(np.rot90(image.cut(box), turn)) if turn else image.cut(box)
    is_mostly_text = text_area > MOSTLY_TEXT * region.area
    return Picture(page, box, encode(pixels), pixels.shape[1], pixels.shape[0], is_mostly_text, turn, bool(own_turn))


def _lettering_turn(page: Page, region: Box) -> int:
    """The titles of axes stand sideways in any figure, but then its letters and ticks do not."""
    lines = [line for block in page.blocks for line in block.lines if line.box.is_within(region)]
    turn, count = max(Counter(line.turn for line in lines).items(), key=lambda item: item[1], default=(0, 0))
    has_ticks = sum(line.turn == turn and len(line.text) <= LONGEST_TICK for line in lines) >= FEWEST_TICKS
    return turn if has_ticks and count > NEARLY_ALL * sum(line.turn in (0, turn) for line in lines) else 0
