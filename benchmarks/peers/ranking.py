"""The default method beside ASReview's: how well each ranks, and how long it takes."""

import json
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.metrics import average_precision_score

from benchmarks.peers.asreview_model import ASReview
from benchmarks.peers.heading_tasks import heading_tasks
from benchmarks.scale.sites import call, installation
from benchmarks.tables import print_head, print_row
from classification.methods.catalog import CROSS_VALIDATION, DEFAULT_METHOD
from classification.methods.evaluation.assessment import assess
from classification.methods.evaluation.labelled_set import LabelledSet, read_labelled_set
from classification.methods.evaluation.protocols import make_folds
from classification.methods.evaluation.simulation import replay, simulate
from classification.methods.learner import Learner

REPLAYED = ("cohen_", "bannach_brown")  # the sets of systematic reviews, which is what screening replays
LABELS = {"elife_curated": ["mgi", "go"]}  # of the sets that have several
TIMED = ("cohen_estrogens", "gxd2000", "ohsumed_c20")  # small, usual and large
DECIDED_ONE_IN = 10
NEXT_RANKINGS = 9
SEEDS = range(10)


def _sets(data: Path) -> Iterator[tuple[str, LabelledSet]]:
    for path in sorted((data / "sets").glob("*.jsonl*")):
        name = path.name.split(".")[0]
        for label in LABELS.get(name, [""]):
            yield f"{name} {label}".strip(), read_labelled_set(path, label=label)


def _accuracy(labelled: LabelledSet, replayed: bool) -> list[float | None]:
    papers, labels = labelled.papers, labelled.labels
    folds, peer = make_folds(CROSS_VALIDATION, papers, labels, rounds=1), ASReview(papers)
    ours = assess(DEFAULT_METHOD, papers, labels, folds)["mean"]
    theirs = mean(average_precision_score(labels[f.test], peer(f.train, labels[f.train], f.test)) for f in folds)
    runs = (simulate(papers, labels, seeds=SEEDS), replay(lambda: peer, labels, seeds=SEEDS)) if replayed else ({}, {})
    saved = [run.get("wss95") for run in runs]
    return [ours["average_precision"], float(theirs), *saved, ours["recall_at_cutoff"], ours["share_above_cutoff"]]


def compare_accuracy(data: Path) -> None:
    _compare(_sets(data))


def compare_held_out(data: Path) -> None:
    _compare(heading_tasks(data / "sets"))


def _compare(sets: Iterator[tuple[str, LabelledSet]]) -> None:
    print_head("Set", "Relevant", "AP", "ASReview AP", "WSS95", "ASReview WSS95", "Recall at cut-off", "Share above it")
    rows = []
    for name, labelled in sets:
        rows.append(_accuracy(labelled, name.startswith(REPLAYED)))
        print_row(name, f"{labelled.labels.sum():,} of {len(labelled.labels):,}", *rows[-1])
    columns = ([figure for figure in column if figure is not None] for column in zip(*rows, strict=True))
    print_row("Mean", "", *(mean(column) if column else None for column in columns))


def _cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def _train(labelled: LabelledSet, read: np.ndarray) -> tuple[float, float]:
    """The CPU seconds of `add`, which tokenises the papers, and then of `train`."""
    decided = set(read.tolist())
    lines = (
        json.dumps({"title": paper.title, "abstract": paper.abstract, "label": int(label) if n in decided else None})
        for n, (paper, label) in enumerate(zip(labelled.papers, labelled.labels, strict=True))
    )
    with TemporaryDirectory() as folder, installation(Path(folder, "site")) as site:
        (path := Path(folder, "set.jsonl")).write_text("\n".join(lines))
        return call(site, "work:add", path).cpu_seconds, call(site, "work:train").cpu_seconds


def _speed(labelled: LabelledSet) -> list[float]:
    """To a first ranking, and then to the next after one more decision, with both tools' rows in memory."""
    papers, labels, peers = labelled.papers, labelled.labels, []
    order, first = np.random.default_rng(0).permutation(len(papers)), len(papers) // DECIDED_ONE_IN
    learner = Learner(papers).fit(order[:first], labels[order[:first]])

    def ours(count: int) -> None:
        learner.fit(order[:count], labels[order[:count]]).score(order[count:])

    def theirs(count: int) -> None:
        peers[:] = peers or [ASReview(papers)]
        peers[0](order[:count], labels[order[:count]], order[count:])

    firsts = [*_train(labelled, order[:first]), _cpu_seconds(partial(theirs, first))]
    counts = range(first + 1, first + 1 + NEXT_RANKINGS)
    return firsts + [median(_cpu_seconds(partial(rank, count)) for count in counts) for rank in (ours, theirs)]


def compare_speed(data: Path) -> None:
    print_head("Set", "Papers", "`add`", "`train`", "ASReview's first ranking", "Next ranking", "ASReview's")
    for name in TIMED:
        labelled = read_labelled_set(next((data / "sets").glob(f"{name}.jsonl*")))
        print_row(name, f"{len(labelled.labels):,}", *(f"{seconds:.3f} s" for seconds in _speed(labelled)))
