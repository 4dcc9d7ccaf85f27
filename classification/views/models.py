"""A topic's models: the one in use, training another, and choosing between them."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from classification.forms import TrainingForm
from classification.lifecycle import promoting, training
from classification.lifecycle.examples import count_decisions
from classification.lifecycle.refitting import is_refitting, learned_model
from classification.methods.errors import TrainingError
from classification.models import Report, Topic, TrainedModel, TrainingPapers
from classification.ranking.scoring import is_up_to_date
from classification.reports.comparison import comparison
from classification.reports.running import make_report
from classification.topics.access import topic_view
from classification.views.answer import answer_for
from classification.views.downloads import download
from jobs.progress import progress_of


@topic_view("admin")
def models(request: HttpRequest, topic: Topic) -> HttpResponse:
    form = TrainingForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return redirect("model", topic.pk, training.request_training(topic, form.recipe(), request.user.pk).pk)
        except TrainingError as error:
            form.add_error(None, str(error))
    others = topic.trained_models.exclude(Q(pk=topic.model_id) | Q(cutoff=None, state=TrainedModel.State.READY))
    context = {
        "topic": topic,
        "model": learned_model(topic),
        "answer": answer_for(learned_model(topic)),
        "previous": promoting.previous_model(topic),
        "others": others.exclude(automatic=True, retired_at=None, state=TrainedModel.State.READY).order_by("-pk"),
        "decided": count_decisions(topic),
        "progress": _upkeep(topic),
        "is_training": others.filter(state=TrainedModel.State.TRAINING).exists(),
        "form": form,
    }
    return render(request, "classification/models.html", context)


def _upkeep(topic: Topic) -> str:
    if not is_up_to_date(topic):
        return "Scoring papers"
    return "Refitting to the latest decisions" if is_refitting(topic) else ""


@require_safe
@topic_view("admin")
def model(request: HttpRequest, topic: Topic, model_id: int) -> HttpResponse:
    shown = _model(topic, model_id)
    report = Report.objects.filter(model=shown).first()
    progress = progress_of(make_report.jobs(report.pk) if report else training.train_model.jobs(shown.pk))
    compared = comparison(report.results) if report and report.results else None
    context = {"topic": topic, "model": shown, "report": report, "progress": progress, "comparison": compared}
    return render(request, "classification/model.html", context)


@require_safe
@topic_view("admin")
def training_papers(request: HttpRequest, topic: Topic, model_id: int | None = None) -> HttpResponse:
    """With no id, those of the model in use, which a refit may replace at any moment."""
    papers = get_object_or_404(TrainingPapers, model__topic=topic, model=model_id or topic.model_id)
    rows = ({"decision": decision, "origin": origin, "paper": paper} for paper, decision, origin in papers.decisions)
    return download(f"model-{papers.pk}-training-papers", rows)


@require_POST
@topic_view("admin")
def promote(request: HttpRequest, topic: Topic, model_id: int) -> HttpResponse:
    chosen = _model(topic, model_id)
    with _telling(request, f"{chosen.title} now ranks this topic."):
        promoting.promote(chosen)
    return redirect("models", topic.pk)


@require_POST
@topic_view("admin")
def roll_back(request: HttpRequest, topic: Topic) -> HttpResponse:
    with _telling(request, "The earlier model ranks this topic again."):
        promoting.roll_back(topic)
    return redirect("models", topic.pk)


@require_POST
@topic_view("admin")
def pin(request: HttpRequest, topic: Topic, pinned: bool) -> HttpResponse:
    with _telling(
        request, "New decisions will not change this model." if pinned else "The model follows decisions again."
    ):
        promoting.set_pinned(topic, pinned)
    return redirect("models", topic.pk)


@require_POST
@topic_view("admin")
def delete(request: HttpRequest, topic: Topic, model_id: int) -> HttpResponse:
    with _telling(request, "The model is deleted."):
        training.delete_model(_model(topic, model_id))
    return redirect("models", topic.pk)


def _model(topic: Topic, model_id: int) -> TrainedModel:
    return get_object_or_404(topic.trained_models, pk=model_id)


@contextmanager
def _telling(request: HttpRequest, success: str) -> Iterator[None]:
    try:
        yield
    except promoting.Refused as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, success)
