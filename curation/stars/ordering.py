"""A paper's figures with the likeliest first, and the panel of each that matters most."""

import math
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache

from classification.models import Person, Topic
from classification.ranking.explaining import Explanation
from curation.models import Star
from curation.stars.starring import Placed
from curation.stars.taste import Look, Taste, learn
from curation.visibility import stars_seen_by
from documents.extraction.panel_types import types_in
from documents.models import Figure

STARS_LEARNED_FROM = 60  # the latest; more change little, and a team's needs change


def taste_of(topic: Topic, user: Person) -> Taste:
    latest = stars_seen_by(topic, user).filter(membership__removed=False).order_by("-pk")
    return _learned(tuple(latest.values_list("pk", "created_at")[:STARS_LEARNED_FROM]))


@lru_cache(64)
def _learned(keys: tuple[tuple[int, datetime], ...]) -> Taste:
    """A star never changes. Its date is in the key because a restored database hands out its id again."""
    stars = Star.objects.filter(pk__in=[pk for pk, _ in keys])
    beside = Figure.objects.filter(paper__in=list(stars.values_list("membership__paper", flat=True)), shown=True)
    starred, everything = (
        [Look(types_in(word), caption) for word, caption in rows.values_list("figure_word", "caption")]
        for rows in (stars, beside)
    )
    return learn(starred, everything)


def likeliest_first(
    figures: Sequence[Figure], stars: Sequence[Placed], taste: Taste, why: Explanation | None
) -> list[Figure]:
    """Starred figures, then by the topic's stars. Until those say much, by what counted for the paper's score."""
    starred = {placed.target.figure for placed in stars}

    def merit(figure: Figure) -> tuple[bool, bool, float]:
        by_stars = taste.score(Look(types_in(figure.figure_word), figure.caption))
        return figure in starred, bool(figure.image), by_stars + (_by_the_model(figure, why) if why else 0)

    return sorted(figures, key=merit, reverse=True)


def panels_that_matter(figures: Sequence[Figure], stars: Sequence[Placed], taste: Taste) -> set[int]:
    """The ids of the starred panels and, in other figures, of the one most like the topic's stars."""
    found = {panel.pk for _, (_, panel) in stars if panel}
    for figure in figures:
        looks = {Look((panel.type,), panel.caption or ""): panel.pk for panel in figure.panels.all()}
        best = max(looks, key=taste.score, default=None)
        if best and taste.score(best) and not any(panel.pk in found for panel in figure.panels.all()):
            found.add(looks[best])
    return found


def _by_the_model(figure: Figure, why: Explanation) -> float:
    """Between -1 and 1, which a few stars outweigh."""
    terms = (term for term in why.terms if term.weight > 0 and any(one in figure.caption for one in term.spellings))
    parts = (part for part in why.figure_words if part.name == figure.figure_word)
    return math.tanh(sum(part.weight for part in (*terms, *parts)))
