"""Drawn panels, for the types and looks that real articles supply too seldom."""

from collections.abc import Iterator

import numpy as np

from documents.extraction.panels.examples import Example
from training.panel_typing.drawn import assays, charts, embryos, lettering, sequences

RECIPES = (  # what draws it, its type, how many
    (assays.blot_strip, "gel_blot", 500),
    (embryos.embryo, "whole_mount", 1500),
    (assays.spot_assay, "plate", 200),
    (assays.dish, "plate", 200),
    (sequences.alignment, "macromolecule_sequence", 800),
    (sequences.logo, "macromolecule_sequence", 150),
    (sequences.trace, "macromolecule_sequence", 50),
    (lettering.table, "other", 150),
    (lettering.label, "separation_residual", 200),
    (lettering.legend, "separation_residual", 120),
    (charts.bars, "histogram", 600),
    (charts.lines, "line_chart", 600),
    (charts.points, "other_diagram", 600),
)


def drawn_examples() -> Iterator[Example]:
    random = np.random.default_rng(0)
    for draw, panel_type, number in RECIPES:
        for _ in range(number):
            yield Example(draw(random), panel_type, "drawn")
