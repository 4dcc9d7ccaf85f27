"""Handing papers to curators: the best-ranked first, the audit's mixed in, and never one to two people."""

import random
from collections.abc import Collection

from curation.listing.filters import PaperFilter
from curation.listing.ranking import ranked_ids
from curation.review.holds import held_by_others, take
from curation.sampling.piles import REJECTED_UNREAD, SCORES_LOW, TO_READ, in_list, is_drawn
from curation.visibility import Papers, has_verdict, seen_by

CANDIDATES = 20  # more than a team takes in the same instant


def to_review(chosen: PaperFilter) -> Papers:
    """Without filters, the papers to read. A search also reaches those that are set aside."""
    topic, user = chosen.topic, chosen.user
    if not chosen.narrowing:
        return seen_by(topic, user).filter(in_list(TO_READ, topic, user))
    return chosen.qs if chosen.tab else chosen.qs.filter(has_verdict(topic, user, ""))


def next_paper(chosen: PaperFilter, passed: Collection[int]) -> int | None:
    """Hold the next paper that no one else holds, and give its membership id. `passed` are ids of papers."""
    topic, user = chosen.topic, chosen.user
    taken = list(held_by_others(topic, user).values_list("membership", flat=True))
    papers = to_review(chosen).exclude(paper__in=passed).exclude(pk__in=taken)
    audited = is_drawn() & (SCORES_LOW | REJECTED_UNREAD)
    # Draws go by their lots and not by score, so those that have been read are a random sample at any moment.
    draws = [] if chosen.narrowing else list(papers.filter(audited).order_by("lottery").values_list("pk", flat=True))
    ranked = [(pk, not chosen.narrowing) for pk in ranked_ids(topic, papers.exclude(pk__in=draws))[:CANDIDATES]]
    drawn = [(pk, False) for pk in draws[:CANDIDATES]]
    is_audits_turn = draws and random.random() * papers.count() < len(draws)
    candidates = drawn + ranked if is_audits_turn else ranked + drawn
    return next((pk for pk, at_head in candidates if take(topic, pk, user, at_head)), None)
