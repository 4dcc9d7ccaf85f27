from datetime import timedelta

from classification.lifecycle import (
    refitting,  # noqa: F401
    training,  # noqa: F401
)
from classification.models import Topic
from classification.ranking import scoring
from jobs.models import Queue
from jobs.registry import job


@job(Queue.FETCH, every=timedelta(hours=1))
def check_scores() -> None:
    """Makes up for scoring that was cancelled or gave up, and finds the models that an upgrade has broken."""
    for topic_id in Topic.objects.filter(archived=False).values_list("pk", flat=True):
        scoring.ask_for_scores(topic_id)
