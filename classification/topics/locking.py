"""The gate for whatever a person does to a paper in a topic.

A worker may merge the paper at any moment. What is done to it then goes to the paper that it became.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.db import transaction

from classification.models import Membership


@contextmanager
def locked_memberships(membership_ids: Collection[int], even_removed: bool = False) -> Iterator[dict[int, Membership]]:
    """A transaction that holds what each membership has become, by the id given. Removed papers are left out."""
    while True:
        with transaction.atomic():
            successors = _successors(membership_ids)
            locked = lock_rows(set(successors.values()))
            if _successors(membership_ids) == successors:
                found = {pk: locked[now] for pk, now in successors.items() if now in locked}
                yield {pk: one for pk, one in found.items() if even_removed or not one.removed}
                return
            transaction.set_rollback(True)  # lets the locks go: adding to them out of order could deadlock


def lock_rows(membership_ids: Collection[int]) -> dict[int, Membership]:
    """Just these rows, merged or not, in the one order that all writers keep."""
    rows = Membership.objects.select_for_update(no_key=True).filter(pk__in=membership_ids).order_by("pk")
    return {row.pk: row for row in rows}


def _successors(membership_ids: Collection[int]) -> dict[int, int]:
    merged = Membership.objects.filter(pk__in=membership_ids).values_list("pk", "merged_into")
    moved = {pk: kept for pk, kept in merged if kept}
    further = _successors(set(moved.values())) if moved else {}
    return {pk: further[moved[pk]] if pk in moved else pk for pk in membership_ids}
