"""How many relevant papers were left unread, estimated from the audit. Needs no Django.

The draws are a random sample of all papers that ever fell below the cut-off, so they tell how many relevant ones fell.
Less those that have been found since, these are the misses. That holds however the cut-off and the model have moved.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

from scipy.special import betainc

TAIL = 0.025  # at each end of the interval
TELLING_WIDTH = 0.2  # within a wider interval, a likeliest value would only mislead


@dataclass(frozen=True)
class RecallEstimate:
    found: int  # relevant papers, imported ones aside
    fell: int  # papers that have been below the cut-off
    draws: int  # of those, drawn and put before a curator
    relevant_draws: int
    open_draws: int  # skipped, or without a firm decision
    found_undrawn: int  # relevant papers that fell, were not drawn, and have been read all the same
    unread: int  # papers that fell, were not drawn, and are still unread
    unchecked: int = 0  # other maybes, disputes and papers rejected unread

    @cached_property
    def fewest_left(self) -> int:
        return self._missed(self.relevant_draws, TAIL, at_least=0)

    @cached_property
    def left(self) -> int:
        return max(self._missed(self.relevant_draws + self.open_draws + 0.5, 0.5, self.found_undrawn), self.fewest_left)

    @cached_property
    def most_left(self) -> int:
        """Whatever is open counts as relevant and lost."""
        cautious = self._missed(self.relevant_draws + self.open_draws + 1, 1 - TAIL, self.found_undrawn)
        return cautious + self.open_draws + self.unchecked

    @property
    def lowest(self) -> float:
        return self._recall_if(self.most_left)

    @property
    def recall(self) -> float:
        return self._recall_if(self.left)

    @property
    def highest(self) -> float:
        return self._recall_if(self.fewest_left)

    @property
    def is_telling(self) -> bool:
        return self.highest - self.lowest <= TELLING_WIDTH

    @property
    def percents(self) -> tuple[int, int, int]:
        """Lowest, likeliest and highest, rounded so that the interval never looks narrower than it is."""
        return math.floor(100 * self.lowest), math.floor(100 * self.recall), math.ceil(100 * self.highest)

    def _recall_if(self, left: int) -> float:
        return self.found / (self.found + left) if self.found + left else 1.0

    def _missed(self, hits: float, quantile: float, at_least: int) -> int:
        """The relevant papers that the draws passed over are negative binomial, and known to be `at_least` so many."""
        if not hits or not self.draws:
            return self.unread if hits else 0

        def chance_of_more_than(undrawn: int) -> float:
            return betainc(undrawn + 1, hits, 1 - self.draws / self.fell) if undrawn >= 0 else 1.0

        beyond = (1 - quantile) * chance_of_more_than(at_least - 1)
        return bisect_left(
            range(self.unread), True, key=lambda missed: chance_of_more_than(self.found_undrawn + missed) <= beyond
        )
