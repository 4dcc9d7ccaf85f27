"""Fitting a recipe to a topic's decisions, and recording what went into the model."""

import math
import random
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from django.db import transaction

from classification.lifecycle import model_files
from classification.lifecycle.cutoffs import calibrate
from classification.lifecycle.examples import REMEMBERED_PAPERS, Examples, evidence_by_id
from classification.methods.evidence import FIGURES, Evidence
from classification.models import Topic, TrainedModel, TrainingPapers
from documents.models import Panel
from jobs.chunks import chunks
from jobs.registry import report_progress

if TYPE_CHECKING:
    from classification.methods.training import Trained

PAPERS_TRIED = 200  # enough to warn that a method cannot read much of a topic


def fit(model: TrainedModel, examples: Examples) -> None:
    """Fills in the model and stores its file, but leaves saving it to `record`. Raises TrainingError."""
    from classification.methods.training import train

    started, topic = time.monotonic(), model.topic
    undecided, undecided_count = _undecided(topic)
    trained = train(
        model.method,
        examples.papers,
        examples.labels,
        examples.origins,
        topic.target_recall,
        model.recipe.all_options,
        progress=lambda _share, step: report_progress(step),
        undecided=undecided,
        undecided_count=undecided_count,
    )
    model.content = model_files.save(trained)
    model.state, model.problem = TrainedModel.State.READY, ""
    calibrate(model, dict(zip(examples.paper_ids, trained.out_of_fold, strict=True)))
    model.relevant, model.irrelevant = examples.labels.count(1), examples.labels.count(0)
    model.sources, model.metrics, model.versions = trained.sources, trained.metrics, trained.versions
    model.unscored_share = _unscored_share(trained, undecided)
    model.panel_models = _panel_models(examples) if FIGURES in trained.sources else []
    model.fingerprint = examples.fingerprint
    model.seconds = time.monotonic() - started


@transaction.atomic
def record(model: TrainedModel, examples: Examples) -> None:
    model.save()
    TrainingPapers(model=model, decisions=examples.decisions).save()


def _undecided(topic: Topic) -> tuple[Sequence[Evidence], int]:
    """A random sample, which is enough to know how common a word is, and how many there are in all."""
    undecided = topic.papers.filter(decision="")
    sample = undecided.order_by("lottery").values_list("paper", flat=True)[:REMEMBERED_PAPERS]
    return list(evidence_by_id(sorted(sample)).values()), undecided.count()


def _unscored_share(trained: "Trained", undecided: Sequence[Evidence]) -> float:
    tried = random.Random(0).sample(undecided, min(len(undecided), PAPERS_TRIED))
    return sum(map(math.isnan, trained.score(tried))) / len(tried) if tried else 0


def _panel_models(examples: Examples) -> list[str]:
    with_panels = (pk for pk, paper in zip(examples.paper_ids, examples.papers, strict=True) if paper.panel_counts)
    names: set[str] = set()
    for some in chunks(with_panels):
        panels = Panel.objects.filter(figure__paper__in=some, figure__shown=True)
        names.update(panels.values_list("typed_by", flat=True).distinct())
    return sorted(names - {""})
