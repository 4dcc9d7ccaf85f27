"""Giving panels their letters, and with them their parts of the caption. No letter is better than a wrong one."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import cv2
import numpy as np

from documents.extraction.caption_parts import split_caption
from documents.extraction.panel_types import RESIDUAL
from documents.extraction.panels.letters.glyphs import inked_glyphs, printed_glyphs
from documents.extraction.panels.letters.grouping import panel_letters
from documents.extraction.panels.letters.places import PICTURES
from documents.extraction.panels.letters.series import best_series
from documents.extraction.results import Panel, PrintedLetter


def _grey(image: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)


def _whiteness(image: np.ndarray) -> np.ndarray:
    return reduce(cv2.min, cv2.split(image))


def _brightness(image: np.ndarray) -> np.ndarray:
    return reduce(cv2.max, cv2.split(image))


# Black or white on the other; white on any colour; black on any colour, or thin white on black.
VIEWS = ((_grey, 140), (_whiteness, 210), (_brightness, 70))


def add_letters(
    image: np.ndarray, panels: Sequence[Panel], caption: str, printed: Sequence[PrintedLetter] = ()
) -> None:
    """Sets the `letter` and `caption` of an RGB figure's panels."""
    parts = split_caption(caption)
    for panel, letter in zip(panels, _letters(image, panels, parts.letters, printed), strict=True):
        panel.letter, panel.caption = letter, parts.of(letter)


def _letters(
    image: np.ndarray, panels: Sequence[Panel], named: set[str], printed: Sequence[PrintedLetter]
) -> Sequence[str | None]:
    """Looks no harder than it must: at the PDF's text, and then at one threshold after another."""
    if sum(panel.type != RESIDUAL for panel in panels) < 2:
        return [None] * len(panels)
    boxes, side = np.array([panel.box for panel in panels]), max(image.shape)
    glyphs = printed_glyphs(printed)
    series = best_series(glyphs, panels, side, named)
    for view, threshold in VIEWS if any(panel.type in PICTURES for panel in panels) else VIEWS[:1]:
        if named and not series.lacks(named):
            break
        inked = [glyph for glyph in inked_glyphs(view(image), threshold, boxes) if not series.covers(glyph)]
        glyphs += inked if _may_have_primes(named) else [replace(glyph, letter=glyph.letter[0]) for glyph in inked]
        series = best_series(glyphs, panels, side, named)
    return panel_letters(series, panels, side, named) if series.members else [None] * len(panels)


def _may_have_primes(named: set[str]) -> bool:
    """Unless the caption has some, a prime is more likely a speck."""
    return not named or any(len(letter) > 1 for letter in named)
