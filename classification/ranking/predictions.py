"""Which of a topic's predictions are out of date, and writing new ones."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db import connection, transaction
from django.db.models import Q, QuerySet

from classification.models import Prediction, TrainedModel
from classification.models.trained import sort_key_for
from jobs.id_lists import among

HEAD = 1000  # undecided papers at the top of the queue: what a curator reads next is nearly always among them


class Stale(NamedTuple):
    """Read before the paper is: a change that comes in between is then still unseen at the end."""

    pk: int
    paper: int
    changes: int


def stale(topic_id: int, model: TrainedModel | None) -> QuerySet[Prediction]:
    return Prediction.objects.filter(topic=topic_id).exclude(model=model, unseen_changes=0)


def head_of(predictions: QuerySet[Prediction]) -> list[Stale]:
    return _rows(predictions.filter(membership__decision="", membership__removed=False).order_by("sort_key")[:HEAD])


def new_or_changed(predictions: QuerySet[Prediction]) -> list[Stale]:
    return _rows(predictions.filter(Q(model=None) | ~Q(unseen_changes=0)).order_by("pk"))


def oldest_first(predictions: QuerySet[Prediction]) -> list[Stale]:
    return _rows(predictions.order_by("model", "pk"))


def _rows(predictions: QuerySet[Prediction]) -> list[Stale]:
    return list(map(Stale._make, predictions.values_list("pk", "membership__paper", "unseen_changes")))


@transaction.atomic
def write(topic_id: int, model: TrainedModel | None, rows: Sequence[Stale], scores: Mapping[int, float]) -> bool:
    """`scores` are by paper. Says whether all were written: one whose paper is being changed is passed over."""
    # Waiting for whoever is changing a paper, with the others' rows locked, could deadlock.
    asked = Prediction.objects.filter(pk__in=among([row.pk for row in rows]))
    free = set(asked.select_for_update(no_key=True, skip_locked=True).values_list("pk", flat=True))
    values: list[float | None] = []
    for pk, paper_id, changes in rows:
        if pk in free:
            score = None if math.isnan(found := scores.get(paper_id, math.nan)) else found
            values += (pk, topic_id, model.pk if model else None, score, sort_key_for(score, pk), changes)
    if free:
        with connection.cursor() as cursor:  # several times quicker than bulk_create, and many times than bulk_update
            cursor.execute(
                f"""INSERT INTO {Prediction._meta.db_table} AS old
                (membership_id, topic_id, model_id, score, sort_key, unseen_changes)
                VALUES {", ".join(["(%s, %s, %s, %s, %s, %s)"] * len(free))}
                ON CONFLICT (membership_id) DO UPDATE
                SET model_id = excluded.model_id, score = excluded.score, sort_key = excluded.sort_key, unseen_changes =
                CASE WHEN old.unseen_changes = excluded.unseen_changes THEN 0 ELSE old.unseen_changes END""",
                values,
            )
    return len(free) == len(rows)
