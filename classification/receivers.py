"""A paper that has changed needs new scores, and a refit wherever it is decided."""

from typing import Any

from django.db import transaction
from django.dispatch import receiver

from classification.lifecycle.refitting import refit_if_decided
from classification.models import Membership
from classification.ranking.scoring import ask_for_scores, mark_changed
from documents.pipeline import gathering_time
from documents.signals import papers_changed
from jobs.chunks import chunks


@receiver(papers_changed)
@transaction.atomic
def on_papers_changed(paper_ids: list[int], **_: Any) -> None:
    delay = gathering_time()
    for some in chunks(sorted(paper_ids)):
        for topic_id in sorted(mark_changed(some)):
            ask_for_scores(topic_id, delay)
        refit_if_decided(Membership.objects.filter(paper__in=some), delay)
