"""Pairing captions with pictures: on their own page, among a manuscript's plates, or on the facing page."""

from dataclasses import dataclass

from documents.extraction.images import decode, figure_from_pixels, side_by_side
from documents.extraction.pdf.captions import Caption
from documents.extraction.pdf.labels import cited_but_missing
from documents.extraction.pdf.layout import Layout
from documents.extraction.pdf.lettering import printed_letters
from documents.extraction.pdf.pictures import Picture, PictureFinder
from documents.extraction.pdf.plates import by_figure
from documents.extraction.problems import problem
from documents.extraction.results import Figure, Problem
from documents.extraction.text import letters

SAME_OPENING = 40  # letters; a plate may repeat the title of its legend


@dataclass(eq=False)
class Pair:
    caption: Caption
    text: str
    pictures: list[Picture]  # more than one where the figure runs over several pages


def figures_without_images(captions: list[Caption], layout: Layout) -> list[Figure]:
    """What the text alone gives."""
    pairs = _merge_repeats([Pair(caption, caption.text(layout), []) for caption in captions if caption.label.name])
    return [_figure(pair) for pair in pairs if _is_worth_keeping_bare(pair)]


def find_figures(captions: list[Caption], layout: Layout, problems: list[Problem]) -> list[Figure]:
    finder = PictureFinder(layout, captions)
    pairs = _merge_repeats([_on_own_page(caption, finder, layout) for caption in captions if caption.label.name])
    labels = {pair.caption.label.name for pair in pairs}
    strays = finder.all_strays(is_thorough=not pairs or bool(cited_but_missing(layout.text, labels)))
    problems += _take_plates_in_order(pairs, [stray for stray in strays if finder.is_plate(stray.page)])
    for pair in _bare(pairs):
        _take_from_facing_page(pair, pairs, finder, layout)
    strays = _untaken(strays, pairs)
    figures = [_figure(pair) for pair in pairs if pair.pictures or _is_worth_keeping_bare(pair)]
    return figures + [_shown([stray]) for stray in strays if _is_uncaptioned_figure(stray, pairs, finder, layout)]


def _on_own_page(caption: Caption, finder: PictureFinder, layout: Layout) -> Pair:
    picture = finder.beside(caption)
    needs_real_picture = caption.is_continuation or caption.label.is_supplementary or caption.is_listed
    text = caption.text(layout)
    is_doubtful = picture and picture.is_mostly_text and needs_real_picture and not finder.is_plate(caption.page)
    return Pair(caption, text, [picture] if picture and not is_doubtful else [])


def _merge_repeats(pairs: list[Pair]) -> list[Pair]:
    """One figure from a caption and its continuation, or from a legend and the label on its plate."""
    merged: list[Pair] = []
    latest: dict[str, Pair] = {}
    for pair in pairs:
        earlier = latest.get(pair.caption.label.name)
        if earlier is None or _is_another_figure(pair, earlier):
            merged.append(pair)
            latest[pair.caption.label.name] = pair
            continue
        if _continues(pair, earlier):
            earlier.text = earlier.text if earlier.caption.is_closed else f"{earlier.text} {pair.text}".strip()
        else:
            rivals = [one for one in (earlier, pair) if _is_sure(one) or _opens_alike(pair, earlier)]
            best = max(rivals or (earlier, pair), key=lambda one: len(one.text))
            earlier.caption, earlier.text = best.caption, best.text
        earlier.pictures += pair.pictures
    return merged


def _is_another_figure(pair: Pair, earlier: Pair) -> bool:
    """An appendix, or each chapter of a thesis, may start its numbering again."""
    if not pair.pictures or not earlier.pictures or _continues(pair, earlier):
        return False
    return not (_opens_alike(pair, earlier) and pair.pictures[0].page.index <= earlier.pictures[-1].page.index + 1)


def _continues(pair: Pair, earlier: Pair) -> bool:
    is_overleaf = pair.caption.page.index == earlier.caption.page.index + 1 and earlier.caption.points_overleaf
    return pair.caption.is_continuation or (is_overleaf and not _opens_alike(pair, earlier))


def _opens_alike(a: Pair, b: Pair) -> bool:
    shorter, longer = sorted((letters(a.text), letters(b.text)), key=len)
    return longer.startswith(shorter[:SAME_OPENING])


def _is_sure(pair: Pair) -> bool:
    return pair.caption.is_listed or bool(pair.pictures)


def _bare(pairs: list[Pair]) -> list[Pair]:
    return [pair for pair in pairs if pair.text and not pair.pictures]


def _untaken(pictures: list[Picture], pairs: list[Pair]) -> list[Picture]:
    taken = {picture for pair in pairs for picture in pair.pictures}
    return [picture for picture in pictures if picture not in taken]


def _take_plates_in_order(pairs: list[Pair], plates: list[Picture]) -> list[Problem]:
    """Order is all that there is to go by, so it is said if the numbers of legends and plates do not bear it out."""
    legends = _bare(pairs)
    main = [pair for pair in legends if not pair.caption.label.is_supplementary]
    last_page = max((pair.caption.page.index for pair in main), default=0)
    plates = [plate for plate in plates if plate.page.index > 0]
    if len(by_figure(plates)) > len(legends):  # tables come among them
        plates = [plate for plate in plates if not plate.is_mostly_text]
    is_list = len(plates) > 1 or any(pair.caption.is_listed for pair in legends)
    if not (legends and plates and is_list and all(plate.page.index > last_page for plate in plates)):
        return []
    figures = by_figure(plates)
    for pair, pictures in zip(legends, figures, strict=False):
        pair.pictures += pictures
    pages = [pair.pictures[0].page.index for pair in pairs if pair.pictures and pair.caption.is_listed]
    if len(figures) in (len(main), len(legends)) and pages == sorted(pages):
        return []
    return [problem("plates_in_doubt", len(legends), len(figures))]


def _take_from_facing_page(pair: Pair, pairs: list[Pair], finder: PictureFinder, layout: Layout) -> None:
    page, box = pair.caption.page, pair.caption.anchor
    nearer = -1 if box.y0 < page.box.height - box.y1 else 1
    neighbours = [layout.pages[i] for i in (page.index + nearer, page.index - nearer) if 0 <= i < len(layout.pages)]
    for other in [page, *sorted(neighbours, key=lambda neighbour: not finder.is_plate(neighbour))]:
        is_plate = finder.is_plate(other)
        if pair.caption.label.is_supplementary and not is_plate:
            continue
        for stray in _untaken(finder.strays_on(other), pairs):
            if is_plate or not stray.is_mostly_text:
                pair.pictures.append(stray)
                return


def _is_worth_keeping_bare(pair: Pair) -> bool:
    """Articles list the titles of supplementary figures that are in other files, and "Plate 1" may be a dish."""
    label = pair.caption.label
    return bool(pair.text) and (pair.caption.is_listed or ("Figure" in label.name and not label.is_supplementary))


def _is_uncaptioned_figure(stray: Picture, pairs: list[Pair], finder: PictureFinder, layout: Layout) -> bool:
    """Not a text box, the artwork of the title page, or an advertisement bound in at the end."""
    if stray.is_mostly_text:
        return False
    if stray.page.index == 0:
        return not pairs and (len(layout.pages) == 1 or finder.is_plate(stray.page))
    is_insert = stray.page is layout.pages[-1] and not stray.page.running_strips and layout.pages[-2].running_strips
    return not (is_insert and pairs and stray.page.blocks)


def _figure(pair: Pair) -> Figure:
    figure = _shown(pair.pictures) if pair.pictures else Figure(page=pair.caption.page.number)
    figure.label, figure.caption = pair.caption.label.name, pair.text
    return figure


def _shown(pictures: list[Picture]) -> Figure:
    first = pictures[0]
    if len(pictures) > 1:
        figure = figure_from_pixels(side_by_side([decode(picture.jpeg) for picture in pictures]))
    else:
        figure = Figure(
            image=first.jpeg, width=first.width, height=first.height, printed_letters=printed_letters(first)
        )
    x0, y0, x1, y1 = (round(edge, 2) for edge in first.box)
    figure.page, figure.box = first.page.number, (x0, y0, x1, y1)
    figure.turn = first.turn
    figure.continues_on = [picture.page.number for picture in pictures[1:]]
    return figure
