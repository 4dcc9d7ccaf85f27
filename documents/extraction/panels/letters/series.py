"""Picking a figure's letters from its glyphs: they run from A, in one type, each at the same place by its panel."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from documents.extraction.panels.letters.glyphs import Glyph
from documents.extraction.panels.letters.places import PLACES, TOP_LEFT, Place, placed
from documents.extraction.results import Panel

SIZE_SPREAD = 0.17  # relative; a glyph that differs this much from the series' size counts half
OTHER_BRACKETS = 0.6  # what a glyph counts that differs from the others in having a bracket
LEAST_FIT = 0.22
SURE_FIT = 0.45
BEYOND_DOUBT = 0.75
LEAST_WEIGHT = 0.9  # of a series; two sure letters have nearly 2
LEAST_UNNAMED_WEIGHT = 1.4  # where the caption names no letters
LEAST_SHARE = 0.45  # of a series' weight to the letters that it lacks: specks make up a few letters, not most
SURPRISE = 0.4  # the cost of a letter that the caption does not name, and of a gap that it does not explain
MISS = 0.1  # the cost of a gap where the caption names a letter
LONGEST_GAP = 2
MOST_TYPES = 5


class Member(NamedTuple):
    glyph: Glyph
    panel: int  # the one that it stands by
    is_in_place: bool


@dataclass
class Series:
    members: list[Member] = field(default_factory=list)
    place: Place = TOP_LEFT
    weight: float = 0

    def covers(self, glyph: Glyph) -> bool:
        """Whether it has this ink already. Seen less well, a letter falls into pieces that look like others."""
        x, y = (glyph.box[0] + glyph.box[2]) / 2, (glyph.box[1] + glyph.box[3]) / 2
        sure = (member.glyph.box for member in self.members if member.glyph.certainty >= BEYOND_DOUBT)
        return any(x0 <= x <= x1 and y0 <= y <= y1 for x0, y0, x1, y1 in sure)

    def lacks(self, named: set[str]) -> set[str]:
        """The letters, in capitals, that it skips or that only the caption names."""
        found = {member.glyph.base for member in self.members}
        last = max(found | {letter[0] for letter in named}, default="B")
        return set(ascii_uppercase[: ascii_uppercase.index(last) + 1]) - found


def best_series(glyphs: Sequence[Glyph], panels: Sequence[Panel], side: int, named: set[str]) -> Series:
    """`named` are the letters that the caption names."""
    best = Series()
    if not glyphs:
        return best
    sizes, is_capital, is_bracketed = np.array([glyph.type for glyph in glyphs]).T
    nearness, panel, is_in_place = placed(np.array([glyph.box for glyph in glyphs], float), sizes, panels, side)
    least = LEAST_WEIGHT if named else LEAST_UNNAMED_WEIGHT
    fits = nearness * [glyph.certainty for glyph in glyphs]
    for size, capitals, brackets in _likely_types(glyphs, fits.max(0), named):
        likeness = 0.5 ** ((np.log(sizes / size) / SIZE_SPREAD) ** 2) * (is_capital == capitals)
        typed = fits * likeness * np.where(is_bracketed == brackets, 1, OTHER_BRACKETS)
        # Of two series that are as good, the larger letters the panels, and the smaller something within them.
        prominence = (size / (0.02 * side)) ** 0.5
        for at, place in enumerate(PLACES):
            usable = np.flatnonzero(typed[at] >= LEAST_FIT).tolist()
            if len(usable) < 2 or typed[at, usable].sum() * place.weight * prominence <= best.weight:
                continue
            choices = [(typed[at, n], Member(glyphs[n], int(panel[at, n]), is_in_place[at, n])) for n in usable]
            members, weight = _from_a_onwards(choices, named)
            series = Series(members, place, weight * place.weight * prominence)
            is_credible = len(members) > 1 and weight > max(least, LEAST_SHARE * len(series.lacks(named)))
            if is_credible and series.weight > best.weight:
                best = series
    return best


def _likely_types(glyphs: Sequence[Glyph], fits: np.ndarray, named: set[str]) -> list[tuple[int, bool, bool]]:
    """Those of the glyphs that best fit the start of a series."""
    starts = (n for n in np.argsort(-fits) if fits[n] >= SURE_FIT and glyphs[n].base in ("ABDE" if named else "AB"))
    return list(dict.fromkeys((round(glyphs[n].size), *glyphs[n].type[1:]) for n in starts))[:MOST_TYPES]


def _from_a_onwards(choices: list[tuple[float, Member]], named: set[str]) -> tuple[list[Member], float]:
    """The best glyph for each letter, as far down the alphabet as pays."""
    by_letter: dict[str, list[tuple[float, Member]]] = {}
    for choice in sorted(choices, key=lambda choice: -choice[0]):
        by_letter.setdefault(choice[1].glyph.base, []).append(choice)
    members: list[Member] = []
    kept, most, weight, gap = 0, 0.0, 0.0, 0
    for letter in ascii_uppercase:
        is_named, before = letter in named, len(members)
        for fit, member in by_letter.get(letter, ()):
            shares_a_panel = any(member.panel == other.panel for other in members)
            repeats = any(member.glyph.letter == other.glyph.letter for other in members)
            sureness = 0 if letter == "I" else fit  # any stroke looks like an I
            if any(member.glyph.box == other.glyph.box for other in members):
                continue
            if sureness < BEYOND_DOUBT and _goes_back(member, members[:before]):
                continue
            if repeats and sureness >= BEYOND_DOUBT and not shares_a_panel:
                members.append(member)  # it stands on several tiles, with small numerals after it
            elif not repeats and ((sureness >= SURE_FIT and is_named) or not shares_a_panel):
                weight += fit * (0.5 if shares_a_panel else 1) - (SURPRISE if named and not is_named else 0)
                members.append(member)
        gap = 0 if len(members) > before else gap + 1
        if gap > LONGEST_GAP and not is_named:
            break
        weight -= bool(gap) * (MISS if is_named else SURPRISE)
        if weight > most:
            kept, most = len(members), weight
    return members[:kept], most


def _goes_back(member: Member, earlier: list[Member]) -> bool:
    """Letters go on rightwards or downwards from the last two."""
    left, _, _, bottom = member.glyph.box
    return bool(earlier) and all(bottom < other.glyph.box[1] and left < other.glyph.box[2] for other in earlier[-2:])
