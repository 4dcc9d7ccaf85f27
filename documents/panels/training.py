"""Retraining the panel model, from curators' corrections or from a set of labelled panels."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TYPE_CHECKING

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Prefetch, QuerySet

from documents.extraction.panels.weights import name_of
from documents.models import Figure, Panel, PanelModel
from documents.panels.current import current_typer
from documents.panels.retyping import pictured
from documents.panels.trial import types_given_by
from documents.storage import store
from jobs.models import Queue
from jobs.registry import JobFailed, job, report_progress

if TYPE_CHECKING:
    from documents.extraction.panels.examples import Example


def corrected_panels() -> QuerySet[Panel]:
    return Panel.objects.filter(corrected_at__isnull=False)


def corrected_examples() -> Iterator["Example"]:
    from documents.extraction.panels.examples import Example

    figures = Figure.objects.filter(pk__in=corrected_panels().values("figure")).order_by("pk")
    for figure, image in pictured(figures.prefetch_related(Prefetch("panels", corrected_panels()))):
        for panel in figure.panels.all():
            left, top, right, bottom = panel.box
            yield Example(image[top:bottom, left:right].copy(), panel.type, str(figure.paper_id))


def uploaded_examples(stored_zip: str) -> Iterator["Example"]:
    from documents.extraction.panels.examples import read_examples

    with default_storage.open(stored_zip) as stored, NamedTemporaryFile() as local:
        shutil.copyfileobj(stored, local)
        local.flush()
        yield from read_examples(Path(local.name))


def train(model: PanelModel, examples: Iterable["Example"], progress: Callable[[str], None]) -> None:
    """Give the model its weights and its scores beside the current model's, and save it. Raises RetrainingError."""
    from documents.extraction.panels.retraining import retrain
    from documents.extraction.panels.typer import PanelTyper

    current = current_typer()
    result = retrain(current, examples, model.backbone, progress)
    model.trial = types_given_by(PanelTyper.load(result.weights), progress)
    progress("Saving")
    model.name, model.weights, model.error = name_of(result.weights), store(result.weights, ".safetensors"), ""
    model.examples, model.evaluation, model.retained = result.examples, asdict(result.new), result.retained
    model.baseline, model.baseline_evaluation = current.name, asdict(result.current)
    model.save()


@transaction.atomic
def start_training(model: PanelModel) -> None:
    model.save()
    train_panel_model.enqueue(model.pk)


def record_failure(message: str, model_id: int) -> None:
    PanelModel.objects.filter(pk=model_id, name="").update(error=message)


@job(Queue.TRAINING, on_failure=record_failure)
def train_panel_model(model_id: int) -> None:
    from documents.extraction.panels.examples import RetrainingError

    model = PanelModel.objects.get(pk=model_id)
    if model.name:
        return
    try:
        train(model, uploaded_examples(model.upload) if model.upload else corrected_examples(), report_progress)
    except RetrainingError as error:
        raise JobFailed(str(error)) from error
