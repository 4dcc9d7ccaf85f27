"""The long jobs, each called in a process of its own so that its peak memory is its own."""

from collections import deque
from pathlib import Path

import numpy as np
from django.conf import settings
from django.core.management import call_command

from benchmarks.scale import collection
from classification.lifecycle import model_files
from classification.lifecycle.recipe import Recipe
from classification.lifecycle.training import request_training, train_model
from classification.models import Prediction, Topic
from classification.ranking.scoring import rescore
from classification.reports.running import make_report, request_report
from curation.listing.export import FORMATS
from curation.visibility import seen_by
from documents.models import Panel
from documents.panels import look_alikes
from jobs.registry import job_types

model_files.warm_up()  # importing scikit-learn would flatter the ratio of a large job to a small one
job_types()


def write_abstracts(sets: Path, count: int, labelled: int) -> Path:
    papers = collection.papers(collection.real_records(sets), count)
    return collection.write_set(settings.HOME / f"{labelled} of {count}.jsonl", papers, labelled)


def add(path: Path) -> None:
    call_command("add", str(path), "--topic=Everything")


def train() -> None:
    call_command("train", topic="Everything")


def training() -> None:
    train_model(request_training(Topic.objects.get(pk=1), Recipe.of(), None).pk)


def rescoring() -> None:
    Prediction.objects.filter(topic=1).update(unseen_changes=1)
    rescore(1)


def report() -> None:
    make_report(request_report(Topic.objects.get(pk=1), [Recipe.of()], folds=5, rounds=1).pk)


def export(file_format: str) -> None:
    topic = Topic.objects.get(pk=1)
    deque(FORMATS[file_format].export(topic, seen_by(topic)), maxlen=0)


def look_alikes_found(searches: int = 30, top: int = 24) -> float:
    """The share of a panel's closest panels, by comparison with all, that the search finds."""
    ids = np.fromiter(Panel.objects.values_list("pk", flat=True).iterator(10_000), int)
    embeddings = b"".join(Panel.objects.values_list("embedding", flat=True).iterator(10_000))
    everything, shares = np.frombuffer(embeddings, np.int8).reshape(len(ids), -1).astype(np.float32), []
    for row in np.random.default_rng(0).choice(len(ids), searches):
        panel = Panel.objects.get(pk=ids[row])
        best = ids[np.argpartition(-everything @ everything[row], range(top + 1))[1 : top + 1]]
        found = look_alikes.closest_anywhere(panel)
        shares.append(np.isin(best, list(found.values())[:top]).mean())
    return float(np.mean(shares))
