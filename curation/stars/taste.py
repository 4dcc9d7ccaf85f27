"""What a topic's stars say about the figures that it wants: the types and words that are commoner among them."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from classification.methods.words import content_stems, words

DOUBT = 2  # stars' worth of belief that a type or a word is no commoner among the starred
LEAST_STARS = 3  # that a word must have, or it is one paper's own
WORDS_COUNTED = 3  # the best of a caption, so that a long one gains nothing
WORD_WEIGHT = 0.15  # against a type: words mostly choose among the figures that have the right one


class Look(NamedTuple):
    """Of a figure or a panel."""

    types: Collection[str]
    caption: str

    @property
    def stems(self) -> set[str]:
        return {stem for stem in content_stems(words(self.caption)) if len(stem) > 2}


@dataclass(frozen=True)
class Taste:
    type_weights: dict[str, float]
    word_weights: dict[str, float]

    def score(self, look: Look) -> float:
        """Zero where nothing speaks for it."""
        best = sorted(self.word_weights.get(stem, 0) for stem in look.stems) if self.word_weights else []
        return sum(self.type_weights.get(name, 0) for name in look.types) + WORD_WEIGHT * sum(best[-WORDS_COUNTED:])


def learn(starred: Sequence[Look], in_their_papers: Sequence[Look]) -> Taste:
    return Taste(
        _weights([look.types for look in starred], [look.types for look in in_their_papers], 1),
        _weights([look.stems for look in starred], [look.stems for look in in_their_papers], LEAST_STARS),
    )


def _weights(starred: list[Collection[str]], everything: list[Collection[str]], least: int) -> dict[str, float]:
    """Squared log odds ratios, so that the one type that all stars share outweighs several that go along with it."""
    in_starred, in_everything = (Counter(name for names in some for name in names) for some in (starred, everything))
    weights = {}
    for name, count in in_starred.items():
        usual = (in_everything[name] + 1) / (len(everything) + 2 * DOUBT)
        share = (count + DOUBT * usual) / (len(starred) + DOUBT)
        if count >= least and share > usual:
            weights[name] = math.log(share / (1 - share) * (1 - usual) / usual) ** 2
    return weights
