"""The change feed.

Ids are handed out before transactions commit, so a reader who followed them could pass one that commits late. A change
therefore gets its position only once it is committed, from whoever reads the feed next. Writers wait for nobody.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import F, Max

from classification.models import Person
from curation.routing.models import HANDLING_FIELDS, Change
from curation.stars.names import starred_names
from curation.visibility import changes_seen_by, open_topics, seen_by_id, with_handling
from documents.locks import Lock, holding
from documents.sources.identifiers import KINDS

CHANGES_A_PAGE = 200
PLACED_A_REQUEST = 2000  # so that the first reader after a large import waits no longer than any other


class UnknownCursor(Exception):
    """The message is for the caller."""


class Page(NamedTuple):
    changes: list[dict[str, Any]]
    cursor: int
    more: bool


def changes_after(cursor: int, user: Person) -> Page:
    all_placed = _place_committed_changes()
    end = _last_position()
    if cursor > end:
        raise UnknownCursor("The feed has not come this far. If a backup was restored, read it again from 0.")
    wanted = changes_seen_by(user).filter(position__gt=cursor, position__lte=end).order_by("position")
    told = ("position", "kind", "value", "before", "imported", "created_at", "topic", "membership", "paper")
    changes = list(wanted.values(*told, by=F("user__username"))[:CHANGES_A_PAGE])
    standings = _standings(changes, user)
    for change in changes:
        change["now"] = standings.get((change["topic"], change["paper"]))
    if len(changes) == CHANGES_A_PAGE:
        return Page(changes, changes[-1]["position"], more=True)
    return Page(changes, end, more=not all_placed)


def _place_committed_changes() -> bool:
    """Say whether that was all of them. A paper's changes are written under its lock, so their ids are in order."""
    waiting = Change.objects.filter(position=None).order_by("pk").values_list("pk", flat=True)
    if not waiting.exists():
        return True
    with holding(Lock.FEED):
        if ids := list(waiting[:PLACED_A_REQUEST]):
            Change.objects.filter(pk__in=ids).give_positions(offset=_last_position() + 1 - ids[0])
    return len(ids) < PLACED_A_REQUEST


def _last_position() -> int:
    return Change.objects.aggregate(last=Max("position", default=0))["last"]


def _standings(changes: Sequence[dict[str, Any]], user: Person) -> dict[tuple[int, int], dict[str, Any]]:
    """By topic and paper. Each is at least as new as its change, and whatever alters it later is another change."""
    paper_ids = defaultdict(set)
    for change in changes:
        paper_ids[change["topic"]].add(change["paper"])
    of_paper = {name: F(f"paper__{name}") for name in (*KINDS, "title")} | {"retracted": F("paper__is_retracted")}
    standings = {}
    for topic in open_topics(user).filter(pk__in=paper_ids):
        papers = with_handling(seen_by_id(topic, user).filter(topic=topic, paper__in=paper_ids[topic.pk]), topic, user)
        told = papers.annotate(verdict=F("verdict")).values(
            "pk", "paper", "verdict", "in_dispute", *HANDLING_FIELDS, **of_paper
        )
        starred = starred_names(topic, user, [row["pk"] for row in told])
        for row in told:
            standings[topic.pk, row["paper"]] = row | {"starred": starred[row["pk"]]}
    return standings
