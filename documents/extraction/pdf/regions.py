"""Deciding which part of a page each caption's figure fills."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from documents.extraction.pdf.geometry import Box, hull
from documents.extraction.pdf.scene import Scene

# Distances are in points.
SMALLEST_FIGURE = 24  # a side
GRAZE = 3  # boxes of text and ink overlap this much without touching
MARK_GAP = 10
LETTERING_GAP = 32
PANEL_GAP = 80
FARTHEST_AHEAD = 220  # from a caption to its figure, or between rows of panels straight ahead of it
SHORTEST_RULE = 140


@dataclass(frozen=True)
class Side:
    """Where a figure may lie. `view` turns the page so that this side is above the caption."""

    view: Callable[[Box], Box]
    handicap: float  # how much nearer a figure must be here to win over one above


ABOVE = Side(lambda box: box, 0)
LEFT = Side(lambda box: Box(box.y0, box.x0, box.y1, box.x1), 25)
RIGHT = Side(lambda box: Box(box.y0, -box.x1, box.y1, -box.x0), 25)
BELOW = Side(Box.flipped, 35)


@dataclass
class Option:
    pieces: list[Box]
    cost: float


def find_regions(captions: list[Box], scene: Scene) -> dict[int, Box]:
    """The figures, by the index of their caption. Each starts from what faces its caption; all grow at one pace."""
    if len(captions) == 1 and (plate := _whole_plate(scene, captions[0])):
        return {0: plate}
    seeds = _choose([_options(caption, scene) for caption in captions])
    return _grown({number: hull(pieces) for number, pieces in seeds.items()}, scene)


def unclaimed_regions(scene: Scene, claimed: list[Box]) -> list[Box]:
    """Groups of graphics that no caption took, largest first."""
    if not scene.barriers and (plate := _whole_plate(scene)):
        return [plate]
    found: list[Box] = []
    for graphic in scene.graphics:
        if _is_figure_sized(graphic) and not any(graphic.gap(region) < 0 for region in claimed + found):
            found.append(_grown({0: graphic}, replace(scene, barriers=scene.barriers + claimed + found))[0])
    return sorted(found, key=lambda region: -region.area)


def _whole_plate(scene: Scene, caption: Box | None = None) -> Box | None:
    """On a page that holds nothing else, all graphics are one figure, however far apart."""
    if scene.has_body or not scene.graphics or not _is_figure_sized(plate := hull(scene.graphics)):
        return None
    is_bare_label = caption and caption.width < PANEL_GAP and len(scene.barriers) == 1
    return _grown({0: plate}, scene)[0] if is_bare_label or _is_clear(plate, scene) else None


def _options(caption: Box, scene: Scene) -> list[Option]:
    """From the surest evidence to the weakest: a short caption may miss its figure, and an alignment is all text."""
    options = (
        _framed(caption, scene)
        or _facing(caption, (ABOVE, LEFT, RIGHT, BELOW), scene.graphics, scene)
        or _facing(_column_of(caption, scene), (ABOVE, BELOW), scene.graphics, scene)
        or _facing(caption, (ABOVE, BELOW), scene.lettering + scene.marks, scene, LETTERING_GAP)
    )
    return sorted(options, key=lambda option: option.cost)


def _framed(caption: Box, scene: Scene) -> list[Option]:
    for frame in scene.frames:
        inside = [
            p
            for p in scene.pieces
            if p.is_within(frame) and not (_is_rule(p) and p.width > frame.width - LETTERING_GAP)
        ]
        if caption.is_within(frame) and inside and _is_figure_sized(hull(inside)) and _is_clear(hull(inside), scene):
            return [Option(inside, 0)]
    return []


def _column_of(caption: Box, scene: Scene) -> Box:
    level = [box for box in scene.barriers if box.y_overlap(caption.padded(SMALLEST_FIGURE)) > 0]
    left = max((box.x1 for box in level if box.x1 < caption.x0), default=scene.page.x0)
    right = min((box.x0 for box in level if box.x0 > caption.x1), default=scene.page.x1)
    return caption._replace(x0=left, x1=right)


def _facing(
    caption: Box, sides: tuple[Side, ...], pieces: list[Box], scene: Scene, reach: float = FARTHEST_AHEAD
) -> list[Option]:
    options = []
    for side in sides:
        ahead = _straight_ahead(caption, side, pieces, scene, reach)
        if ahead and _is_figure_sized(figure := hull(ahead)):
            origin, seen = side.view(caption), side.view(figure)
            if side in (ABOVE, BELOW):  # a forest plot is mostly text, far from its graphics
                corridor = Box(origin.x0, seen.y0, origin.x1, origin.y0)
                texts = (text for text in scene.lettering if side.view(text).is_within(corridor))
                ahead += [text for text in texts if not _is_blocked(hull([figure, text]), figure, scene.barriers)]
            options.append(Option(ahead, origin.y0 - side.view(hull(ahead)).y1 + side.handicap))
    return options


def _straight_ahead(caption: Box, side: Side, pieces: list[Box], scene: Scene, reach: float) -> list[Box]:
    """The pieces on one side of the caption, up to a barrier or a wide gap."""
    origin = side.view(caption)

    def is_ahead(box: Box) -> bool:
        return box.x_overlap(origin) > GRAZE and box.y0 < origin.y0 - GRAZE and box.y1 < origin.y0 + MARK_GAP

    limit = max((box.y1 for box in map(side.view, scene.barriers) if is_ahead(box)), default=float("-inf"))
    ahead = [(seen, piece) for piece in pieces if is_ahead(seen := side.view(piece)) and seen.y0 + seen.y1 > 2 * limit]
    taken: list[Box] = []
    front = origin.y0
    for seen, piece in sorted(ahead, key=lambda pair: -pair[0].y1):
        if front - seen.y1 > (reach if _is_figure_sized(piece) else min(reach, PANEL_GAP)):
            continue
        if not taken or not _is_blocked(hull([taken[0], piece]), taken[0], scene.barriers):
            taken.append(piece)
            front = min(front, seen.y0)
    return taken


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


def _grown(regions: dict[int, Box], scene: Scene) -> dict[int, Box]:
    """Nearest pieces first, so that neighbouring figures part where the gap between them is widest."""
    kinds = ((scene.graphics, PANEL_GAP), (scene.lettering, LETTERING_GAP), (scene.marks, MARK_GAP))
    free = [(piece, gap) for pieces, gap in kinds for piece in pieces]
    for reach in (GRAZE, MARK_GAP, 2 * MARK_GAP, LETTERING_GAP, PANEL_GAP):
        count = 0
        while count != len(free):
            count = len(free)
            free = [(piece, gap) for piece, gap in free if not _attach(piece, min(gap, reach), regions, scene)]
    return {number: _clear_of_text(region, scene) for number, region in regions.items()}


def _clear_of_text(region: Box, scene: Scene) -> Box:
    """An image's edge may lie under the first line of its caption."""
    for text in scene.barriers:
        if region.x_overlap(text) > region.width / 2 and 0 < region.y1 - text.y0 < min(2 * MARK_GAP, region.height / 2):
            region = region._replace(y1=text.y0)
    return region


def _attach(piece: Box, reach: float, regions: dict[int, Box], scene: Scene) -> bool:
    for number, region in regions.items():
        if region.gap(piece) > reach or (_is_rule(piece) and piece.width > region.width + LETTERING_GAP):
            continue
        grown = hull([region, piece])
        others = [box for other, box in regions.items() if other != number]
        if grown == region or not _is_blocked(grown, region, scene.barriers + others):
            regions[number] = grown
            return True
    return False


def _is_clear(region: Box, scene: Scene) -> bool:
    return all(region.gap(barrier) >= -GRAZE for barrier in scene.barriers)


def _is_blocked(grown: Box, region: Box, barriers: list[Box]) -> bool:
    return any(grown.gap(box) < -GRAZE <= region.gap(box) for box in barriers)


def _is_rule(piece: Box) -> bool:
    return piece.height < GRAZE + 1 and piece.width > SHORTEST_RULE


def _is_figure_sized(box: Box) -> bool:
    return min(box.width, box.height) >= SMALLEST_FIGURE
