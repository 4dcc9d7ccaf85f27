"""Where a letter stands by its panel, and how well a glyph keeps to that place."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from documents.extraction.panel_types import RESIDUAL
from documents.extraction.results import Panel

# These fill their boxes, so a letter on one is its own. A chart's box often takes in a neighbour's letter.
PICTURES = {"fluorescence_microscopy", "light_microscopy", "whole_mount", "plate", "other"}
REACH = 0.12  # of the figure's longer side; a glyph this far from its place counts half
INWARDS = 2  # what a step into the panel counts, against a step away from it
SIDEWAYS = 0.55  # and a step past the labels of its rows
NEAR_A_CORNER = 3  # times a glyph's size
OUT_OF_PLACE = 0.5  # what a glyph counts that sits in another corner of its picture than the others do


class Place(NamedTuple):
    """In shares of the panel's width and height, with how usual it is."""

    across: float
    down: float
    weight: float


TOP_LEFT = Place(0, 0, 1)
CORNERS = (TOP_LEFT, Place(0, 1, 0.8), Place(1, 0, 0.8), Place(1, 1, 0.8))
PLACES = (*CORNERS, Place(0.5, 1, 0.8), Place(0.5, 0, 0.6))


class Placing(NamedTuple):
    """Each has a row for every place, and a column for every glyph."""

    nearness: np.ndarray
    panel: np.ndarray
    is_in_place: np.ndarray


def placed(boxes: np.ndarray, sizes: np.ndarray, panels: Sequence[Panel], side: int) -> Placing:
    frames = np.array([panel.box for panel in panels])
    is_on = (boxes[:, None, :2] >= frames[:, :2]).all(2) & (boxes[:, None, 2:] <= frames[:, 2:]).all(2)
    is_on &= np.array([panel.type in PICTURES for panel in panels])
    distances = _distances(boxes, frames) + (is_on.any(1, keepdims=True) & ~is_on) * REACH * side
    distances[:, :, [panel.type == RESIDUAL for panel in panels]] = np.inf
    nearness = 1 / (1 + (distances.min(2) / (REACH * side)) ** 2)
    from_a_corner = np.where(is_on, distances[: len(CORNERS)].min(0), np.inf)
    in_a_corner = OUT_OF_PLACE * (from_a_corner.min(1) < INWARDS * NEAR_A_CORNER * sizes)
    is_in_place = nearness >= in_a_corner
    panel = np.where(is_in_place, distances.argmin(2), from_a_corner.argmin(1))
    return Placing(np.maximum(nearness, in_a_corner), panel, is_in_place)


def _distances(boxes: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """For each place, from each glyph to that place on each panel."""
    squares = {}
    for axis, outwards in enumerate((SIDEWAYS, 1)):
        for share in {place[axis] for place in PLACES}:
            at_glyph, at_panel = ((1 - share) * some[:, axis] + share * some[:, axis + 2] for some in (boxes, frames))
            offset = at_glyph[:, None] - at_panel
            inwards = offset * np.sign(0.5 - share)
            is_past_the_middle = 2 * inwards > frames[:, axis + 2] - frames[:, axis]
            steps = offset * np.where(inwards > 0, INWARDS, np.where(inwards < 0, outwards, 1))
            squares[axis, share] = np.where(is_past_the_middle, np.inf, steps**2)
    return np.sqrt([squares[0, place.across] + squares[1, place.down] for place in PLACES])
