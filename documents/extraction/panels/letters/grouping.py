"""Spreading each letter from the panel that it stands by to the other tiles of its group."""

import heapq
import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from documents.extraction.panel_types import RESIDUAL
from documents.extraction.panels.letters.places import TOP_LEFT
from documents.extraction.panels.letters.series import Member, Series
from documents.extraction.results import Panel

PAST_THE_EDGE = 0.4  # of a panel's side; a letter further in than this starts something else
IN_LINE = 2.5  # times the letters' size; closer letters are in one row or column
TILES = 1.0  # panels that are less apart than this, by `_apartness`, belong together at a glance
NEIGHBOURS = 3.0


def panel_letters(series: Series, panels: Sequence[Panel], side: int, named: set[str]) -> list[str | None]:
    series = _with_gaps_filled(series, panels, named)
    furthest = [_furthest(member.glyph.base, series.lacks(named)) for member in series.members]
    owners: dict[int, int | None] = {}
    for number, member in enumerate(series.members):
        owners[member.panel] = None if member.panel in owners else number  # two panels that were not split
    allowed = _letters_in_sight(series, np.array([panel.box for panel in panels], float))
    waiting: list[tuple[float, int, int]] = []

    def offer_around(panel: int, number: int) -> None:
        for other in np.flatnonzero(allowed[:, number]).tolist():
            if other not in owners:
                heapq.heappush(waiting, (_apartness(panels[panel], panels[other], side), other, number))

    for number, member in enumerate(series.members):
        offer_around(member.panel, number)
    while waiting:
        apartness, panel, number = heapq.heappop(waiting)
        if panel not in owners and apartness < furthest[number]:
            owners[panel] = number
            offer_around(panel, number)
    letters = {panel: series.members[number].glyph.letter for panel, number in owners.items() if number is not None}
    return [letters.get(panel) for panel in range(len(panels))]


def _furthest(letter: str, lacking: set[str]) -> float:
    """The panels of a letter that was not found would fall to an earlier one, most often to the one just before."""
    if chr(ord(letter) + 1) in lacking:
        return TILES
    return NEIGHBOURS if letter < max(lacking, default="") else math.inf


def _with_gaps_filled(series: Series, panels: Sequence[Panel], named: set[str]) -> Series:
    """Where as many panels as letters lie between two that were found, in reading order, they go together."""
    real = [number for number, panel in enumerate(panels) if panel.type != RESIDUAL]
    lacking, model = series.lacks(named), series.members[0].glyph
    found = [(ord(member.glyph.base), real.index(member.panel)) for member in series.members]
    last = max(ord(max(lacking, default="A")), found[-1][0])
    guesses = {"A": 0} if series.place == TOP_LEFT else {}
    for (first, start), (following, end) in pairwise([(ord("A") - 1, -1), *found, (last + 1, len(real))]):
        if following - first == end - start:
            guesses |= {chr(first + step): start + step for step in range(1, end - start)}
    members, taken = list(series.members), {place for _, place in found}
    for letter, place in guesses.items():
        if letter in lacking and place not in taken:
            x0, y0, x1, y1 = panels[real[place]].box
            x, y = round(x0 + series.place.across * (x1 - x0)), round(y0 + series.place.down * (y1 - y0))
            glyph = replace(model, letter=letter if model.letter.isupper() else letter.lower(), box=(x, y, x, y))
            members.append(Member(glyph, real[place], True))
    return replace(series, members=members)


def _letters_in_sight(series: Series, panels: np.ndarray) -> np.ndarray:
    """For each panel and letter, whether the panel lies on the letter's side with no other letter between."""
    glyphs = np.array([member.glyph.box for member in series.members], float)
    for axis, share in enumerate(series.place[:2]):
        if share == 1:  # mirrored, so that letters are at the top and the left
            for boxes in panels, glyphs:
                boxes[:, [axis, axis + 2]] = -boxes[:, [axis + 2, axis]]
    slack = IN_LINE * series.members[0].glyph.size
    x, y = glyphs[:, :2].T
    limits = panels[:, :2] + PAST_THE_EDGE * (panels[:, 2:] - panels[:, :2])
    is_before = (y < limits[:, 1:]) & [member.is_in_place for member in series.members]
    if series.place.across == 0.5:
        in_row = is_before & (y > np.where(is_before, y, -np.inf).max(1, keepdims=True) - slack)
        sideways = np.where(in_row, abs(x - panels[:, ::2].mean(1, keepdims=True)), np.inf)
        return in_row & (sideways == sideways.min(1, keepdims=True))
    is_before &= x < limits[:, :1]
    is_past = (x[:, None] > x - slack) & (y[:, None] > y - slack) & (x[:, None] + y[:, None] > x + y)
    return is_before & ~(is_before @ is_past)


def _apartness(one: Panel, other: Panel, side: int) -> float:
    """Low for the tiles of one group, which are close, of one size and type, and in line."""
    a, b = one.box, other.box
    gaps = [max(a[axis] - b[axis + 2], b[axis] - a[axis + 2], 0) for axis in (0, 1)]
    across = int(gaps[0] > gaps[1])
    out_of_line = (abs(a[across] - b[across]) + abs(a[across + 2] - b[across + 2])) / side
    return 25 * math.hypot(*gaps) / side + min(10 * out_of_line, 1.5) + (one.type != other.type) + 0.4 * (not across)
