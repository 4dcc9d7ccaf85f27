"""Deciding which part of a page each caption's figure fills."""

from collections.abc import Callable
from dataclasses import dataclass

from documents.extraction.pdf.geometry import Box, hull
from documents.extraction.pdf.scene import Scene

# Distances are in points.
SMALLEST_FIGURE = 24  # a side
PANEL_GAP = 70
MARK_GAP = 12
GRAZE = 3  # boxes of text and ink overlap this much without touching
FARTHEST_CAPTION = 250


@dataclass(frozen=True)
class Side:
    """Where a figure may lie. `view` turns the page so that this side is above the caption."""

    view: Callable[[Box], Box]
    handicap: float  # how much nearer a figure must be here to win over one above


SIDES = (
    Side(lambda box: box, 0),
    Side(lambda box: Box(box.y0, box.x0, box.y1, box.x1), 25),  # left
    Side(lambda box: Box(box.y0, -box.x1, box.y1, -box.x0), 25),  # right
    Side(lambda box: Box(box.x0, -box.y1, box.x1, -box.y0), 35),  # below
)


@dataclass
class Option:
    pieces: list[Box]
    cost: float


def find_regions(captions: list[Box], scene: Scene) -> list[Box | None]:
    """The figure of each caption. Every figure starts from what faces its caption, then all grow at one pace."""
    seeds = _choose([_options(caption, scene) for caption in captions])
    regions = {number: hull(pieces) for number, pieces in seeds.items()}
    _grow(regions, scene)
    return [regions.get(number) for number in range(len(captions))]


def unclaimed_regions(scene: Scene, claimed: list[Box]) -> list[Box]:
    """Groups of graphics that no caption took, largest first."""
    found: list[Box] = []
    for graphic in scene.graphics:
        if _is_figure_sized(graphic) and not any(graphic.gap(region) < 0 for region in claimed + found):
            regions = {0: graphic}
            _grow(regions, Scene(scene.page, scene.graphics, scene.marks, scene.barriers + claimed + found, []))
            found.append(regions[0])
    return sorted(found, key=lambda region: -region.area)


def _options(caption: Box, scene: Scene) -> list[Option]:
    for frame in scene.frames:
        inside = [piece for piece in scene.graphics + scene.marks if piece.share_in(frame) > 0.9]
        inside = [piece for piece in inside if not _is_rule(piece) or piece.width < 0.9 * frame.width]
        alone = all(box.share_in(caption) > 0.5 or box.share_in(frame) < 0.5 for box in scene.barriers)
        if caption.share_in(frame) > 0.9 and alone and inside and _is_figure_sized(hull(inside)):
            return [Option(inside, 0)]
    options = [option for side in SIDES if (option := _facing(caption, side, scene.graphics, scene))]
    # A short caption may miss its figure, and a figure may be all text, as an alignment is.
    for span, pieces in ((_column_of(caption, scene), scene.graphics), (caption, scene.marks)):
        if not options:
            options = [option for side in (SIDES[0], SIDES[3]) if (option := _facing(span, side, pieces, scene))]
    return sorted(options, key=lambda option: option.cost)


def _column_of(caption: Box, scene: Scene) -> Box:
    level = [box for box in scene.barriers if box.y_overlap(caption.padded(SMALLEST_FIGURE)) > 0]
    left = max((box.x1 for box in level if box.x1 < caption.x0), default=scene.page.x0)
    right = min((box.x0 for box in level if box.x0 > caption.x1), default=scene.page.x1)
    return caption._replace(x0=left, x1=right)


def _facing(caption: Box, side: Side, pieces: list[Box], scene: Scene) -> Option | None:
    """The pieces straight ahead of the caption, up to a barrier or a wide gap."""
    origin = side.view(caption)

    def is_ahead(box: Box) -> bool:
        return box.x_overlap(origin) > GRAZE and box.y0 < origin.y0 - GRAZE and box.y1 < origin.y0 + MARK_GAP

    limit = max((box.y1 for box in map(side.view, scene.barriers) if is_ahead(box)), default=float("-inf"))
    ahead = [(seen, piece) for piece in pieces if is_ahead(seen := side.view(piece)) and seen.y0 + seen.y1 > 2 * limit]
    ahead.sort(key=lambda pair: -pair[0].y1)
    taken: list[Box] = []
    reach = origin.y0
    for seen, piece in ahead:
        if reach - seen.y1 > (PANEL_GAP if taken else FARTHEST_CAPTION):
            break
        if not taken or not _is_blocked(hull([taken[0], piece]), taken[0], scene.barriers):
            taken.append(piece)
            reach = min(reach, seen.y0)
    if not taken or not _is_figure_sized(hull(taken)):
        return None
    between = Box(origin.x0, ahead[0][0].y1, origin.x1, origin.y0)
    taken += [mark for mark in scene.marks if side is SIDES[0] and not _is_rule(mark) and mark.share_in(between) > 0.9]
    return Option(taken, origin.y0 - side.view(hull(taken)).y1 + side.handicap)


def _choose(options: list[list[Option]]) -> dict[int, list[Box]]:
    """Captions with no other choice go first, which settles whether a page has its captions above or below."""
    chosen: dict[int, list[Box]] = {}
    waiting = {number: choices for number, choices in enumerate(options) if choices}
    while waiting:
        number = min(waiting, key=lambda number: (len(waiting[number]) > 1, waiting[number][0].cost))
        chosen[number] = waiting.pop(number)[0].pieces
        taken = set(chosen[number])
        remaining = {n: [o for o in choices if taken.isdisjoint(o.pieces)] for n, choices in waiting.items()}
        waiting = {n: choices for n, choices in remaining.items() if choices}
    return chosen


def _grow(regions: dict[int, Box], scene: Scene) -> None:
    free = [(piece, PANEL_GAP) for piece in scene.graphics] + [(piece, MARK_GAP) for piece in scene.marks]
    for reach in (GRAZE, MARK_GAP, 2 * MARK_GAP, PANEL_GAP):
        count = 0
        while count != (count := len(free)):
            free = [(piece, gap) for piece, gap in free if not _attach(piece, min(gap, reach), regions, scene)]


def _attach(piece: Box, reach: float, regions: dict[int, Box], scene: Scene) -> bool:
    for number, region in regions.items():
        if region.gap(piece) > reach or (_is_rule(piece) and piece.width > region.width + 4 * MARK_GAP):
            continue
        grown = hull([region, piece])
        others = [box for other, box in regions.items() if other != number]
        if grown == region or not _is_blocked(grown, region, scene.barriers + others):
            regions[number] = grown
            return True
    return False


def _is_blocked(grown: Box, region: Box, barriers: list[Box]) -> bool:
    return any(grown.gap(box) < -GRAZE <= region.gap(box) for box in barriers)


def _is_rule(piece: Box) -> bool:
    return piece.height < GRAZE + 1 and piece.width > 2 * PANEL_GAP


def _is_figure_sized(box: Box) -> bool:
    return min(box.width, box.height) >= SMALLEST_FIGURE
