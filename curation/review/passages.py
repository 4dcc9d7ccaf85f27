"""The few passages of a paper's body that matter most to a topic."""

import re
from collections.abc import Callable
from dataclasses import replace

from classification.ranking.explaining import Term
from curation.review.highlighting import Highlighter
from documents.body.passages import Passage, passages

PASSAGES_SHOWN = 4
KEPT_FOR_THE_MODEL = 1  # of those, where the team's words would fill them all
SHORTEST_PASSAGE = 25  # characters
SEEN_BEFORE = 0.25  # what a word still counts for once a passage has shown it
FAINTEST = 0.2  # of what the best passage counts for; a fainter one is not worth reading
OTHERS_WORK = 0.5  # and what a passage counts for in the parts that tell of other people's work
ABOUT_OTHERS = re.compile(r"introduction|background|discussion|conclu|text$", re.IGNORECASE)
BACK_MATTER = re.compile(r"acknowledg|funding|author|competing|conflict", re.IGNORECASE)

Weights = dict[str, float]  # of the words that a passage has


def telling_passages(sections: list[dict], terms: list[Term], highlight_words: str) -> list[Passage]:
    """In the paper's order, with their words marked. `terms` are the model's; a blind topic gives none."""
    mark = Highlighter(terms, highlight_words)
    candidates = [p for p in passages(sections) if len(p.text) >= SHORTEST_PASSAGE and not BACK_MATTER.match(p.place)]
    by_team = _best(candidates, lambda text: dict.fromkeys(mark.team_words_in(text), 1.0))
    by_model = _best(candidates, lambda text: {term.name: term.weight for term in mark.terms_in(text)})
    first = by_team[: PASSAGES_SHOWN - KEPT_FOR_THE_MODEL]
    chosen = list(dict.fromkeys([*first, *by_model, *by_team]))[:PASSAGES_SHOWN]
    return [replace(passage, text=mark(passage.text)) for passage in sorted(chosen, key=candidates.index)]


def _best(candidates: list[Passage], weigh: Callable[[str], Weights]) -> list[Passage]:
    """The best first. Each should say something that the earlier ones have not."""
    weights = {passage: found for passage in candidates if (found := weigh(passage.text))}
    best: list[Passage] = []
    seen: set[str] = set()

    def worth(passage: Passage) -> float:
        total = sum(weight * (SEEN_BEFORE if word in seen else 1) for word, weight in weights[passage].items())
        return total * (OTHERS_WORK if ABOUT_OTHERS.match(passage.place) else 1)

    least = FAINTEST * max([0, *map(worth, weights)])
    while weights and len(best) < PASSAGES_SHOWN and worth(passage := max(weights, key=worth)) > least:
        best.append(passage)
        seen.update(weights.pop(passage))
    return best
