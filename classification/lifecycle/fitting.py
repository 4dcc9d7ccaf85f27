"""Fitting a recipe to a topic's decisions, and recording what went into the model."""

import math
import random
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from django.db import transaction

from classification.lifecycle import model_files
from classification.lifecycle.cutoffs import calibrate, track_record
from classification.lifecycle.examples import Examples
from classification.methods.catalog import DEFAULT_METHOD
from classification.methods.evidence import FIGURES, Evidence
from classification.models import FIRM, Topic, TrainedModel, TrainingPapers
from classification.ranking.papers import evidence_for
from documents.models import Panel, Paper
from jobs.registry import report_progress

if TYPE_CHECKING:
    from classification.methods.training import Trained

PAPERS_TRIED = 200  # enough to warn that a method cannot read much of a topic, or to name the panel models
UNDECIDED_SAMPLE = 2000  # papers: enough to know how common a word is, and to find some that are like the description


def fit(model: TrainedModel, examples: Examples) -> None:
    """Fills in the model and stores its file, but leaves saving it to `record`. Raises TrainingError."""
    from classification.methods.training import train

    started, topic = time.monotonic(), model.topic
    undecided, came_up = _undecided(topic, model.method), track_record(topic, model.method, examples.decisions)
    model.fingerprint = examples.fingerprint
    trained = train(
        model.method,
        examples.papers,
        examples.labels,
        came_up,
        topic.target_recall,
        model.recipe.all_options,
        progress=lambda _share, step: report_progress(step),
        undecided=undecided,
        description=topic.description,
        last=_last_trained(topic, model.method),
    )
    model.content = model_files.save(trained)
    model.state, model.problem = TrainedModel.State.READY, ""
    if not trained.is_only_an_order:
        calibrate(model, trained, came_up.with_unseen(trained.out_of_fold))
    model.relevant, model.irrelevant = examples.labels.count(1), examples.labels.count(0)
    model.sources, model.metrics, model.versions = trained.sources, trained.metrics, trained.versions
    model.unscored_share = _unscored_share(trained, undecided)
    model.panel_models = _panel_models(topic) if FIGURES in trained.sources else []
    model.seconds = time.monotonic() - started


@transaction.atomic
def record(model: TrainedModel, examples: Examples) -> None:
    model.save()
    TrainingPapers(model=model, decisions=examples.decisions).save()


def _last_trained(topic: Topic, method: str) -> "Trained | None":
    if topic.model and topic.model.method == method == DEFAULT_METHOD:
        with suppress(model_files.BrokenModel):
            return model_files.load(topic.model.content)
    return None


def _undecided(topic: Topic, method: str) -> Sequence[Evidence]:
    """A random sample."""
    undecided = topic.current_memberships.filter(decision="")
    sample = undecided.order_by("lottery").values_list("paper", flat=True)[:UNDECIDED_SAMPLE]
    return list(evidence_for(method, sorted(sample)).values())


def _unscored_share(trained: "Trained", undecided: Sequence[Evidence]) -> float:
    tried = random.Random(0).sample(undecided, min(len(undecided), PAPERS_TRIED))
    return sum(map(math.isnan, trained.score(tried))) / len(tried) if tried else 0


def _panel_models(topic: Topic) -> list[str]:
    with_panels = Paper.objects.filter(
        pk__in=topic.current_memberships.filter(decision__in=FIRM).values("paper"), panel_mask__gt=0
    )
    tried = list(with_panels.order_by("-pk").values_list("pk", flat=True)[:PAPERS_TRIED])
    panels = Panel.objects.filter(figure__paper__in=tried, figure__shown=True)
    return sorted(set(panels.values_list("typed_by", flat=True).distinct()) - {""})
