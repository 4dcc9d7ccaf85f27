"""The admin's pages for retraining, comparing and promoting panel models."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from documents.extraction.panel_types import PANEL_TYPES
from documents.models import PanelModel
from documents.panels import retyping
from documents.panels.current import current_name, shipped_name
from documents.panels.forms import RetrainingForm
from documents.panels.training import corrected_panels, start_training, train_panel_model
from documents.panels.trial import FIGURES_TRIED, changes_by, try_panel_model
from jobs.models import Priority
from jobs.running import cancel

MAX_COUNTED = 100_000  # outdated panels; counting millions would take a noticeable time

for_admins = permission_required("role.admin", raise_exception=True)


@for_admins
def panel_models(request: HttpRequest) -> HttpResponse:
    form = RetrainingForm(request.POST, request.FILES) if request.method == "POST" else RetrainingForm()
    if form.is_valid():
        start_training(model := form.untrained_model())
        return redirect("panel-model", model.pk)
    context = {
        "form": form,
        "models": PanelModel.objects.defer("trial").order_by("-pk"),
        "current_name": current_name(),
        "shipped_name": shipped_name(),
        "corrections": corrected_panels().count(),
        "outdated": retyping.outdated_panels()[:MAX_COUNTED].count(),
        "max_counted": MAX_COUNTED,
    }
    return render(request, "documents/panel_models.html", context)


@require_safe
@for_admins
def panel_model(request: HttpRequest, model_id: int) -> HttpResponse:
    model = get_object_or_404(PanelModel, pk=model_id)
    evaluations = {"This model": model.evaluation, f"Before ({model.baseline})": model.baseline_evaluation}
    context = {
        "model": model,
        "job": (train_panel_model.jobs(model.pk) | try_panel_model.jobs(model.pk)).unfinished().first(),
        "changes": changes_by(model),
        "figures_tried": FIGURES_TRIED,
        "current_name": current_name(),
        "comparison": [
            {"title": title, "accuracy": evaluation["accuracy"], "rows": confusion_rows(evaluation["confusion"])}
            for title, evaluation in evaluations.items()
            if evaluation and evaluation["panels"]
        ],
    }
    return render(request, "documents/panel_model.html", context)


def confusion_rows(confusion: list[list[int]]) -> list[dict[str, Any]]:
    return [
        {
            "type": name,
            "cells": [(count, count / (sum(row) or 1)) for count in row],
            "right": row[index],
            "of": sum(row),
        }
        for index, (name, row) in enumerate(zip(PANEL_TYPES, confusion, strict=True))
    ]


@require_POST
@for_admins
def promote(request: HttpRequest, model_id: int | None = None) -> HttpResponse:
    """Without an id, goes back to the model that ships."""
    retyping.promote(None if model_id is None else get_object_or_404(PanelModel.objects.exclude(name=""), pk=model_id))
    messages.success(request, f"Model {current_name()} now types panels. Stored panels follow in the background.")
    return redirect("panel-models")


@require_POST
@for_admins
def stop_training(request: HttpRequest, model_id: int) -> HttpResponse:
    cancel(train_panel_model.jobs(get_object_or_404(PanelModel, pk=model_id).pk))
    return redirect("panel-model", model_id)


@require_POST
@for_admins
def try_again(request: HttpRequest, model_id: int) -> HttpResponse:
    model = get_object_or_404(PanelModel.objects.exclude(name=""), pk=model_id)
    try_panel_model.enqueue(model.pk, priority=Priority.AWAITED)
    return redirect("panel-model", model_id)
