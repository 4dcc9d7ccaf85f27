from datetime import timedelta

from classification.lifecycle import (
    refitting,
    training,  # noqa: F401
)
from classification.models import Topic
from classification.ranking import scoring
from jobs.models import Queue
from jobs.registry import job


@job(Queue.FETCH, every=timedelta(hours=1))
def check_scores() -> None:
    """Makes up for scoring and refits that were cancelled or gave up, and finds models that an upgrade has broken."""
    for topic in Topic.objects.filter(archived=False).select_related("model"):
        scoring.ask_for_scores(topic.pk)
        if refitting.has_failed_to_refit(topic):
            refitting.ask_for_refit(topic.pk)
