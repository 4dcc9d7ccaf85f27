"""What is starred in each paper, for lists, exports and the change feed."""

import re
from collections import defaultdict
from collections.abc import Collection

from classification.models import Person, Topic
from curation.visibility import stars_seen_by


def starred_names(topic: Topic, user: Person | None, membership_ids: Collection[int]) -> dict[int, list[str]]:
    """As in "Figure 2B", once each and in order, for every one of these papers."""
    names = defaultdict(set)
    for star in stars_seen_by(topic, user, membership_ids).only("membership", "label", "letter"):
        names[star.membership_id].add(star.name)
    return {pk: sorted(names[pk], key=in_order) for pk in membership_ids}


def in_order(name: str) -> str:
    """Figure 10 comes after Figure 2."""
    return re.sub(r"\d+", lambda number: number[0].zfill(4), name)
