"""Electing boxes from the cells' votes, and snapping them to the figure."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from documents.extraction.panels.splitting.network import cell_centres
from documents.extraction.panels.splitting.snapping import snap
from documents.extraction.panels.splitting.voting import Votes, elect_boxes


def votes_for(*opinions):
    """Each opinion is the region whose cells hold it, the box that they propose, and their confidence."""
    centres = cell_centres(24, 48).numpy()
    confidences, reaches = np.zeros(len(centres)), np.ones((len(centres), 4))
    for region, box, confidence in opinions:
        inside = ((centres > region[:2]) & (centres < region[2:])).all(1)
        confidences[inside] = confidence
        reaches[inside] = np.hstack([centres - box[:2], box[2:] - centres])[inside]
    return Votes(centres, confidences, reaches)


def test_a_minority_inside_a_panel_is_outvoted():
    panel, inset = (0, 0, 200, 192), (128, 128, 200, 192)
    np.testing.assert_allclose(elect_boxes(votes_for((panel, panel, 0.9), (inset, inset, 0.5))), [panel], atol=0.01)


def test_a_panel_that_overreaches_is_cut_back_and_not_lost():
    left, right = (0, 0, 160, 192), (160, 0, 384, 192)
    votes = votes_for((left, left, 0.9), (right, (80, 0, 384, 192), 0.7))
    np.testing.assert_allclose(elect_boxes(votes), [left, right], atol=0.01)


def test_unsure_cells_elect_nothing():
    legend = (0, 0, 64, 64)
    assert not len(elect_boxes(votes_for((legend, legend, 0.2))))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.tuples(*[st.floats(-12, 12)] * 4), st.sampled_from([255, 20]))
def test_a_rough_box_snaps_to_its_tile(errors, surroundings):
    grey = np.full((600, 800), surroundings, np.uint8)
    grey[100:400, 200:500] = 120
    tile = np.array([200, 100, 500, 400])
    assert np.abs(snap(grey, tile + errors) - tile).max() <= 1


def test_a_box_on_paper_or_outside_the_figure_is_dropped():
    grey = np.full((100, 100), 255, np.uint8)
    grey[80:, 80:] = 0
    assert snap(grey, np.array([10.0, 10, 50, 50])) is None
    assert snap(grey, np.array([110.0, 80, 150, 100])) is None
