"""How many relevant papers are left, estimated from random draws among the undecided. Needs no Django.

If M are left now, a draw from N undecided papers, F of which have since been found relevant, was relevant with
probability (M + F) / N. That holds however the other papers were chosen, so the ranking may change as it likes.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

SAMPLE_EVERY = 10  # one paper in this many in review is drawn at random

# The interval holds every M at least a twentieth as likely as the likeliest. When no draw was relevant that is the
# exact 95% bound; otherwise it is a little wider than 95%.
LOG_LIKELIHOOD_DROP = math.log(20)


class Step(NamedTuple):
    relevant: bool
    sampled: bool


@dataclass(frozen=True)
class RecallEstimate:
    found: int
    draws: int
    relevant_draws: int
    fewest_left: int
    left: int
    most_left: int

    def recall_if(self, left: int) -> float:
        return self.found / (self.found + left) if self.found + left else 1.0

    @property
    def lowest(self) -> float:
        return self.recall_if(self.most_left)

    @property
    def recall(self) -> float:
        return self.recall_if(self.left)

    @property
    def highest(self) -> float:
        return self.recall_if(self.fewest_left)

    @property
    def percents(self) -> tuple[int, int, int]:
        """Lowest, likeliest and highest, rounded so that the interval never looks narrower than it is."""
        return math.floor(100 * self.lowest), math.floor(100 * self.recall), math.ceil(100 * self.highest)


def estimate_recall(latest_first: Iterable[Step], found: int, undecided: int) -> RecallEstimate:
    """`latest_first` are the decisions back to the first draw; `found` counts the relevant papers before it too."""
    draws, pool, found_since = [], undecided, 0
    for step in latest_first:
        pool, found_since = pool + 1, found_since + step.relevant
        if step.sampled:
            draws.append((step.relevant, found_since, pool))

    def log_likelihood(left: int) -> float:
        return sum(math.log(left + since if hit else size - left - since) for hit, since, size in draws)

    # It is concave, so each of the three points can be found by bisection.
    best = bisect_left(range(undecided), True, key=lambda left: log_likelihood(left + 1) <= log_likelihood(left))
    floor = log_likelihood(best) - LOG_LIKELIHOOD_DROP
    fewest = bisect_left(range(best), True, key=lambda left: log_likelihood(left) >= floor)
    most = bisect_left(range(undecided + 1), True, lo=best, key=lambda left: log_likelihood(left) < floor) - 1
    return RecallEstimate(found, len(draws), sum(hit for hit, _, _ in draws), fewest, best, most)
