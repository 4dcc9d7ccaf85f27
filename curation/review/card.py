"""Everything that one screen shows of a paper."""

import re
from typing import Any

from classification.methods.evidence import ABSTRACT, CAPTIONS
from classification.models import Person, Topic
from classification.ranking.explaining import Explanation, Term, explain
from curation import visibility
from curation.review.highlighting import Highlighter
from curation.review.holds import held_by_others
from curation.review.reading import body_context, passages_context
from curation.stars.ordering import likeliest_first, panels_that_matter, taste_of
from curation.stars.starring import placed_stars
from documents.models import Figure, Paper, PaperFile

TERMS_EACH_WAY = 8
FAINTEST_TERM = 0.15  # of the strongest term's weight; marking every word that counts a little marks nothing


def paper_context(paper: Paper) -> dict[str, Any]:
    figures = list(paper.figures.as_shown().select_related("file"))
    return body_context(paper, figures) | {
        "paper": paper,
        "title": str(paper),
        "abstract": paper.abstract,
        "figures": figures,
        "pdf": paper.files.filter(kind=PaperFile.Kind.PDF, removed_at=None).last(),
    }


def record_context(topic: Topic, row: Any, user: Person) -> dict[str, Any]:
    """What the team has done with the paper."""
    return {
        "topic": topic,
        "row": row,
        "may_decide": topic.may_be_curated_by(user),
        "own_verdict": visibility.own_decisions(user).filter(membership=row).values_list("verdict", flat=True).first(),
        "holder": held_by_others(topic, user).filter(membership=row).select_related("user").first(),
        "is_disputed": visibility.is_disputed(topic, user, row),
        "steps": visibility.visible_decisions(topic, row, user),
        "notes": visibility.visible_notes(topic, row, user),
    }


def gallery_context(
    topic: Topic, row: Any, user: Person, figures: list[Figure], why: Explanation | None
) -> dict[str, Any]:
    stars, taste = placed_stars(topic, row, user, figures), taste_of(topic, user)
    return {
        "stars": stars,
        "figures": likeliest_first(figures, stars, taste, why),
        "sought_panels": panels_that_matter(figures, stars, taste),
    }


def telling(terms: list[Term]) -> list[Term]:
    terms = [term for term in terms if re.search(r"\w\w", term.name)]  # a panel's letter tells a curator nothing
    strongest = max((abs(term.weight) for term in terms), default=0)
    return [term for term in terms if abs(term.weight) >= FAINTEST_TERM * strongest]


def card_context(topic: Topic, row: Any, user: Person) -> dict[str, Any]:
    is_blind = visibility.is_blind(topic, user)
    why = None if is_blind else explain(topic, row.paper)
    terms = telling(why.terms) if why else []
    in_abstract, in_captions = (
        Highlighter([term for term in terms if term.source == source], topic.highlight_words)
        for source in (ABSTRACT, CAPTIONS)
    )
    context = paper_context(row.paper) | record_context(topic, row, user)
    context |= passages_context(topic, row.paper, is_blind)
    context |= gallery_context(topic, row, user, context["figures"], why)
    weights: dict[str, float] = {}
    for term in terms:
        weights[term.name] = weights.get(term.name, 0) + term.weight
    strongest = sorted(weights.items(), key=lambda item: -abs(item[1]))
    return context | {
        "title": in_abstract(context["title"]),
        "abstract": in_abstract(context["abstract"]),
        "mark_caption": in_captions,
        "is_blind": is_blind,
        "why": why,
        "terms_for": [term for term in strongest if term[1] > 0][:TERMS_EACH_WAY],
        "terms_against": [term for term in strongest if term[1] < 0][:TERMS_EACH_WAY],
    }
