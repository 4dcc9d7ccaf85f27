"""What a star stands on. Figures are made anew when a paper is read again or merged, so a star describes its own."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from curation.models import Star
from documents.extraction.panel_types import figure_word
from documents.models import Figure, Panel, PaperFile

SAYS_SUPPLEMENT = re.compile(r"\bS\d|suppl", re.IGNORECASE)
SAME_PANEL = 0.5  # the share of their area that two boxes have in common

Shares = list[float]  # a box, in shares of its figure's width and height


class Target(NamedTuple):
    figure: Figure | None = None  # none while the paper has no such figure
    panel: Panel | None = None


def name_of(figure: Figure) -> str:
    name = figure.label or (f"Figure on page {figure.page}" if figure.page else f"Figure {figure.position + 1}")
    in_supplement = figure.file is not None and figure.file.kind == PaperFile.Kind.SUPPLEMENT
    return f"Supplement: {name}" if in_supplement and not SAYS_SUPPLEMENT.search(name) else name


def shares_of(panel: Panel) -> Shares:
    sides = (panel.figure.width, panel.figure.height) * 2
    return [round(edge / side, 4) for edge, side in zip(panel.box, sides, strict=True)]


def target_of(star: Star, figures: Sequence[Figure]) -> Target:
    """Among a paper's figures as they are now. A star whose panel is gone stands on the figure."""
    named = [figure for figure in figures if _number(name_of(figure)) == _number(star.label)]
    figure = min(named, key=lambda one: _unlikeness(star, one), default=None)
    if figure is None or not star.box:
        return Target(figure)
    letter = star.letter.upper()
    overlaps = {panel: _overlap(shares_of(panel), star.box) for panel in figure.panels.all()}
    unmoved = [panel for panel in overlaps if shares_of(panel) == star.box]  # whatever letter it is now given
    lettered = [panel for panel in overlaps if letter and (panel.letter or "").upper() == letter]
    in_place = [panel for panel, overlap in overlaps.items() if overlap > SAME_PANEL and not (letter and panel.letter)]
    return Target(figure, max(unmoved or lettered or in_place, key=overlaps.__getitem__, default=None))


def description_of(figure: Figure, panel: Panel | None) -> tuple[str, str]:
    """The Figure-word and the caption that a star keeps."""
    if panel is None:
        return figure.figure_word, figure.caption
    return figure_word([panel.type]), panel.caption or figure.caption


def _unlikeness(star: Star, figure: Figure) -> tuple[int, ...]:
    """Tells apart figures of one name, as unlabelled ones are. Types come last, since they get changed."""
    of_panels = [description_of(figure, panel) for panel in figure.panels.all()]
    described = of_panels if star.box else [description_of(figure, None)]
    return (
        abs((figure.page or 0) - (star.page or 0)),
        star.caption not in [caption for _, caption in described],
        figure.position != star.position,
        star.figure_word not in [word for word, _ in described],
    )


def _number(name: str) -> str:
    """Versions of a paper write "Fig. 2" and "FIGURE 2"."""
    return re.sub(r"fig(?:ure)?|[\s.:]", "", name.lower())


def _overlap(a: Shares, b: Shares) -> float:
    def area(x0: float, y0: float, x1: float, y1: float) -> float:
        return max(x1 - x0, 0) * max(y1 - y0, 0)

    common = area(max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3]))
    return common / (area(*a) + area(*b) - common or 1)
