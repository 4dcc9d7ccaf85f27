import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curation.sampling.drawing import AUDIT_SHARE, are_drawn, are_low
from curation.sampling.recall import RecallEstimate
from curation.sampling.stopping import RANDOM_ODDS, RANKED_ODDS, outlook


def test_a_paper_near_the_cutoff_keeps_its_side_and_one_without_a_score_is_never_low():
    scores, yes, no = np.array([0.01, 0.09, 0.11, 0.5, np.nan]), np.ones(5, bool), np.zeros(5, bool)
    assert list(are_low(scores, 0.1, was_low=no, is_new=yes)) == [1, 1, 0, 0, 0]
    assert list(are_low(scores, 0.1, was_low=no, is_new=no)) == [1, 0, 0, 0, 0]
    assert list(are_low(scores, 0.1, was_low=yes, is_new=no)) == [1, 1, 1, 0, 0]
    assert not are_low(np.zeros(5), 0, was_low=yes, is_new=no).any()


def test_early_and_late_papers_are_drawn_alike():
    assert are_drawn(1, range(40_000)).reshape(4, -1).mean(axis=1) == pytest.approx([AUDIT_SHARE] * 4, abs=0.007)


@pytest.mark.parametrize(("fallen_relevant", "returned_share"), [(3, 0), (30, 0), (200, 0), (100, 0.8)])
def test_the_interval_holds_the_truth(fallen_relevant, returned_share):
    random, held = np.random.default_rng(0), []
    for _ in range(300):
        hits, others = random.binomial([fallen_relevant, 3000], AUDIT_SHARE)
        returned = random.binomial(fallen_relevant - hits, returned_share)
        fell, draws = 3000 + fallen_relevant, hits + others
        estimate = RecallEstimate(500, fell, draws, hits, 0, returned, fell - draws - returned)
        held.append(estimate.fewest_left <= fallen_relevant - hits - returned <= estimate.most_left)
        assert estimate.lowest <= estimate.recall <= estimate.highest
    assert np.mean(held) >= 0.95


def test_two_draws_tell_nothing():
    estimate = RecallEstimate(found=40, fell=300, draws=2, relevant_draws=0, open_draws=0, found_undrawn=0, unread=298)
    assert estimate.recall < 0.9 and not estimate.is_telling


def test_reading_at_random_seldom_stops_short_of_the_target():
    random, short = np.random.default_rng(0), []
    for _ in range(100):
        order = random.permutation(400) < 60
        for read in range(200, 401, 10):
            if outlook(order[:read], np.zeros(read, bool), np.full(read, RANDOM_ODDS), 400 - read, 0.95).may_stop:
                break
        short.append(order[:read].sum() < 0.95 * 60)
    assert np.mean(short) <= 0.1


@settings(derandomize=True, deadline=None)
@given(st.lists(st.booleans(), min_size=1, max_size=60).filter(any), st.integers(0, 300), st.sampled_from([0.8, 0.95]))
def test_the_papers_said_to_be_left_are_enough_if_none_is_relevant(read, unread, target):
    def after(more):
        relevant = np.array(read + [False] * more)
        return outlook(relevant, np.zeros_like(relevant), np.full(len(relevant), RANKED_ODDS), unread - more, target)

    assert after(after(0).papers_to_read).may_stop


def test_a_ranking_is_trusted_only_as_far_as_it_has_proved_itself():
    def left(hits_at, odds=RANKED_ODDS):
        relevant = np.isin(np.arange(300), hits_at)
        return outlook(relevant, np.zeros(300, bool), np.full(300, odds), 700, 0.95).papers_to_read

    early, scattered = [*range(9), 250], range(25, 251, 25)
    assert left(early) < left(scattered) < left(scattered, RANDOM_ODDS)
    assert left([]) == left([], RANDOM_ODDS)
