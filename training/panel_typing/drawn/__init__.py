"""Drawn panels, for the types and looks that real articles supply too seldom."""

from collections.abc import Iterator

import numpy as np

from documents.extraction.panels.examples import Example
from training.panel_typing.drawn import charts, lettering, specimens

ARTICLE = "drawn"
RECIPES = (  # what draws it, its type, how many
    (specimens.blot_strip, "gel_blot", 500),
    (specimens.embryo, "whole_mount", 500),
    (specimens.spot_assay, "plate", 200),
    (specimens.dish, "plate", 200),
    (lettering.alignment, "macromolecule_sequence", 350),
    (lettering.logo, "macromolecule_sequence", 80),
    (lettering.table, "other", 150),
    (lettering.label, "separation_residual", 200),
    (lettering.legend, "separation_residual", 120),
    (charts.bars, "histogram", 300),
    (charts.lines, "line_chart", 400),
    (charts.points, "other_diagram", 400),
)


def drawn_examples() -> Iterator[Example]:
    random = np.random.default_rng(0)
    for draw, panel_type, number in RECIPES:
        for _ in range(number):
            yield Example(draw(random), panel_type, ARTICLE)
