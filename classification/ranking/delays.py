"""What to tell curators when a topic's ranking has fallen behind."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from classification.lifecycle.refitting import has_failed_to_refit, refit_jobs
from classification.models import Prediction, Topic, TrainedModel
from classification.ranking.scoring import rescore

PATIENCE = timedelta(minutes=2)  # a live worker gets to a job well within this


def delay_notice(topic: Topic) -> str:
    if topic.archived:
        return ""
    overdue, scoring = timezone.now() - PATIENCE, rescore.jobs(topic.pk).unfinished()
    if topic.model and topic.model.state == TrainedModel.State.BROKEN:
        if has_failed_to_refit(topic):
            return "The model could not be rebuilt, so new papers get no score. An admin can see why under Models."
        return "The model is being rebuilt. Papers keep their scores meanwhile, and new ones wait for theirs."
    if not (scoring.running().exists() or scoring.filter(run_after__gt=overdue).exists()):
        other_models = topic.trained_models.exclude(Q(pk=topic.model_id)).values("pk")
        if behind := Prediction.objects.filter(model__in=other_models).count():
            return (
                f"Scoring has stopped part of the way: an earlier model still ranks {behind:,} of these papers, "
                "and the cut-off does not apply to them. An admin can see why on the System page."
            )
        if scoring.exists():
            return "Scoring is held up, so new papers have no score yet. An admin can see why on the System page."
    if has_failed_to_refit(topic):
        return "The ranking could not learn from the latest decisions. An admin can see why on the Models page."
    if refit_jobs(topic.pk).due().filter(run_after__lt=overdue).exists():
        return "The ranking is still waiting to learn from the latest decisions."
    return ""
