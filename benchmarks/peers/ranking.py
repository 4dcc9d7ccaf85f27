"""The default method beside ASReview's: how well each ranks, and how long it takes."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean

import numpy as np
from sklearn.metrics import average_precision_score

from benchmarks.peers.asreview_model import ASReview
from benchmarks.tables import print_head, print_row
from classification.methods.catalog import CROSS_VALIDATION, DEFAULT_METHOD
from classification.methods.evaluation.assessment import assess
from classification.methods.evaluation.labelled_set import LabelledSet, read_labelled_set
from classification.methods.evaluation.protocols import make_folds
from classification.methods.evaluation.simulation import replay, simulate
from classification.methods.training import train

REPLAYED = ("cohen_", "bannach_brown")  # the sets of systematic reviews, which is what screening replays
TIMED = ("cohen_estrogens", "gxd2000", "ohsumed_c20")  # small, usual and large
DECIDED_ONE_IN = 10


def _sets(data: Path) -> Iterator[tuple[str, LabelledSet]]:
    for path in sorted((data / "sets").glob("*.jsonl*")):
        yield path.name.split(".")[0], read_labelled_set(path)


def _accuracy(labelled: LabelledSet, replayed: bool) -> list[float | None]:
    papers, labels = labelled.papers, labelled.labels
    folds, peer = make_folds(CROSS_VALIDATION, papers, labels, rounds=1), ASReview(papers)
    ours = assess(DEFAULT_METHOD, papers, labels, folds)["mean"]
    theirs = mean(average_precision_score(labels[f.test], peer(f.train, labels[f.train], f.test)) for f in folds)
    saved = (simulate(papers, labels)["wss95"], replay(peer, labels)["wss95"]) if replayed else (None, None)
    return [ours["average_precision"], float(theirs), *saved, ours["recall_at_cutoff"], ours["share_above_cutoff"]]


def compare_accuracy(data: Path) -> None:
    print_head("Set", "Relevant", "AP", "ASReview AP", "WSS95", "ASReview WSS95", "Recall at cut-off", "Share above it")
    rows = []
    for name, labelled in _sets(data):
        rows.append(_accuracy(labelled, name.startswith(REPLAYED)))
        print_row(name, f"{labelled.labels.sum():,} of {len(labelled.labels):,}", *rows[-1])
    columns = ([figure for figure in column if figure is not None] for column in zip(*rows, strict=True))
    print_row("Mean", "", *(mean(column) if column else None for column in columns))


def _cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def _speed(labelled: LabelledSet) -> list[float]:
    """From raw text to a first ranking, and then to the next, with the text already read."""
    papers, peers = labelled.papers, []
    read, unread = np.split(np.random.default_rng(0).permutation(len(papers)), [len(papers) // DECIDED_ONE_IN])
    labels, decided, queue = labelled.labels[read], [papers[i] for i in read], [papers[i] for i in unread]

    def ours() -> None:
        train(DEFAULT_METHOD, decided, labels, undecided=queue).score(queue)

    def theirs() -> None:
        peers[:] = peers or [ASReview(papers)]
        peers[0](read, labels, unread)

    return [_cpu_seconds(work) for work in (ours, theirs, ours, theirs)]


def compare_speed(data: Path) -> None:
    print_head("Set", "Papers", "First ranking", "ASReview", "Next ranking", "ASReview")
    for name, labelled in _sets(data):
        if name in TIMED:
            print_row(name, f"{len(labelled.labels):,}", *(f"{seconds:.2f} s" for seconds in _speed(labelled)))
