"""When reading down a ranking may stop. Needs no Django.

Suppose that just enough relevant papers were still unread to break the target. Each would have had to escape every
recent pick. Reading may stop once some run of the latest decisions found too few for that to be likely. This is the
test of Callaghan and Müller-Hansen (2020), with one change: a pick from the top of the ranking is taken to favour
relevant papers, as far as the ranking has shown that it does, where they count it as a random one.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv

RISK = 0.05
# At most how many times likelier a pick is to be a given relevant paper than a given irrelevant one.
RANKED_ODDS = math.inf
RANDOM_ODDS = 1.0
CHOSEN_ODDS = 0.0  # a paper that someone searched for or ticked says nothing of the rest


@dataclass(frozen=True)
class Outlook:
    papers_to_read: int  # if no more of them turns out relevant, and none of the open ones
    waits_for_open: bool  # maybes, disputes or unread rejections could change the answer

    @property
    def may_stop(self) -> bool:
        return not self.papers_to_read and not self.waits_for_open


def outlook(
    relevant: np.ndarray, is_open: np.ndarray, odds: np.ndarray, unread: int, target_recall: float, arrived_by: int = 0
) -> Outlook:
    """The arrays have an entry for each paper that has come up, in order.

    The first `arrived_by` of them came up before the last unread paper arrived, so they say nothing about it.
    """
    found = int(relevant.sum())
    may_miss = math.floor(round(found / target_recall - found, 6))
    hits, hopes, run = relevant[arrived_by:], (relevant | is_open)[arrived_by:], odds[arrived_by:]
    favour = _favour(hits[run == RANKED_ODDS], unread, may_miss)
    run = np.minimum(run, favour)
    to_read = _papers_to_read(hits, run, favour, unread, may_miss)
    return Outlook(to_read, _papers_to_read(hopes, run, favour, unread, may_miss - int(is_open.sum())) > to_read)


def _favour(hits: np.ndarray, unread: int, may_miss: int) -> float:
    """The odds with which the ranking is trusted to favour the last relevant papers, given the `hits` of its picks.

    They are far below the odds that it has shown so far, since the last papers are the hardest. The more that may be
    missed, the sharper the test is, and the less slack its RISK leaves for trusting too much.
    """
    share_ahead = np.cumsum(~hits)[hits] / max(np.sum(~hits) + unread, 1)  # of the irrelevant papers, for each hit
    usual_share = (share_ahead.sum() + 0.5) / (
        len(share_ahead) + 1
    )  # a ranking that found nothing is as good as chance
    return 1 + math.log(max(1 / usual_share - 1, 1)) / math.sqrt(1 + may_miss)


def _papers_to_read(hits: np.ndarray, odds: np.ndarray, favour: float, unread: int, may_miss: int) -> int:
    if may_miss < 0:
        return unread + 1  # no reading would do
    if unread <= may_miss:
        return 0
    # Counted back from now: the chance that an unread relevant paper escaped each run, and the run's hits.
    pools = unread + 1 + np.arange(len(hits))
    escaped = np.exp(np.cumsum([0, *(odds[::-1] * np.log1p(-1 / pools))]))
    run_ends = np.append(np.flatnonzero(hits[::-1]), len(hits))
    unlikely = betaincinv(may_miss + 1, np.arange(len(run_ends)) + 1, RISK)
    may_stay = min(float((unlikely / escaped[run_ends]).max()), 1) ** (1 / favour)
    return min(math.ceil(unread * (1 - may_stay)), unread - may_miss)
