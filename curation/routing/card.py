"""What a paper's card says of other groups, and of the paper's curation."""

from typing import Any

from classification.models import Person, Topic
from curation.routing.forms import HandlingForm
from curation.routing.searching import standings
from curation.visibility import (
    handling_history,
    is_blind,
    seen_by_id,
    topics_seen_from,
    topics_to_send_to,
    with_handling,
)


def groups_context(topic: Topic, row: Any, user: Person) -> dict[str, Any]:
    return {
        "topic": topic,
        "row": row,
        "standings": standings([row.paper_id], topics_seen_from(topic, user), user)[row.paper_id],
        "targets": topics_to_send_to(topic, user).only("name") if topic.may_be_curated_by(user) else [],
    }


def handled(topic: Topic, membership_id: int, user: Person) -> Any:
    return with_handling(seen_by_id(topic, user), topic, user).get(pk=membership_id)


def curation_context(topic: Topic, membership_id: int, user: Person) -> dict[str, Any]:
    row, history = handled(topic, membership_id, user), handling_history(topic, membership_id, user)
    is_shown = (row.stage or history) and not is_blind(topic, user)
    form = HandlingForm(None, topic, row) if is_shown else None
    return {"topic": topic, "row": row, "history": history, "form": form, "may_change": topic.may_be_curated_by(user)}
