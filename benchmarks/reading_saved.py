"""Measure the reading that is saved, and the recall that is kept: python -m benchmarks.reading_saved SETS

Every replay calls the site's own functions for drawing, cutting off and stopping.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.tables import print_head, print_row
from classification.methods.evaluation.labelled_set import LabelledSet, read_labelled_set
from classification.methods.evaluation.simulation import simulate
from classification.methods.learner import Learner
from curation.sampling.replay import TARGET, Stream, may_stop, replay_streams

STREAMS = {"gxd2000": "", "ohsumed_c20": "", "biodata_inventory": "", "bannach_brown": "", "elife_curated": "mgi"}
BATCHES, HISTORY = 20, 0.2
STREAM_FIGURES = {
    "recall": "Recall",
    "share_read": "Share read",
    "least_share": "Least share",
    "interval_held": "Interval held",
    "unread_score_sum": "Unread: sum of scores",
    "unread_relevant": "relevant",
    "set_aside_score_sum": "Set aside: sum of scores",
    "set_aside_relevant": "relevant",
}
# The MeSH heading that makes a paper relevant, and an unrelated one whose papers join it half-way.
SHIFTS = (("Heart Failure", "Schizophrenia"), ("Diabetes Mellitus, Type 2", "Morphine"), ("Hypertension", "Pregnancy"))


def read(folder: Path, name: str, label: str = "") -> LabelledSet:
    return read_labelled_set(folder / f"{name}.jsonl.gz", label=label)


def cohen_sets(folder: Path) -> list[str]:
    return sorted(path.name.partition(".")[0] for path in folder.glob("cohen_*"))


def streams(folder: Path, seeds: Sequence[int]) -> None:
    print_head("Set", *STREAM_FIGURES.values())
    rows = []
    for name, label in STREAMS.items():
        labelled = read(folder, name, label)
        figures = replay_streams(Learner(labelled.papers), labelled.labels, BATCHES, HISTORY, seeds)
        rows.append([figures[figure] for figure in STREAM_FIGURES])
        print_row(f"{name} {label}".strip(), *rows[-1])
    print_row("Mean", *np.mean(rows, axis=0))


def shifts(folder: Path, seeds: Sequence[int]) -> None:
    """On the Cohen sets' papers together. Each row starts with the batch before the new kind arrives."""
    papers = list({paper.title: paper for name in cohen_sets(folder) for paper in read(folder, name).papers}.values())
    learner, half = Learner([paper.without("mesh") for paper in papers]), BATCHES // 2
    print_head("Kinds", "Seed", "Recall so far, batch by batch", "Share of the batch read", "Relevant draws so far")
    for kinds in SHIFTS:
        is_old, has_new = (np.array([heading in paper.mesh for paper in papers]) for heading in kinds)
        is_new, labels = has_new & ~is_old, (is_old | has_new).astype(int)
        for seed in seeds:
            old, new = (np.random.default_rng(seed).permutation(np.flatnonzero(kind)) for kind in (~is_new, is_new))
            history, later = np.split(old, [int(HISTORY * len(old))])
            batches = np.array_split(later, BATCHES)
            batches[half:] = map(np.append, batches[half:], np.array_split(new, half))
            stream = Stream(learner, labels, history, seed)
            steps = [(stream.work(batch), stream.read[batch].mean()) for batch in batches][half - 1 :]
            print_row(
                f"{kinds[0]} ({is_old.sum()}), then {kinds[1]} ({is_new.sum()})",
                str(seed),
                " ".join(f"{week.recall:.2f}" for week, _ in steps),
                " ".join(f"{share:.2f}" for _, share in steps),
                " ".join(str(week.relevant_draws) for week, _ in steps),
            )


def reviews(folder: Path, seeds: Sequence[int]) -> None:
    print_head("Set", "Saved at the stop", "Recall", "Runs that met the target", "WSS95")
    rows = []
    for name in ["bannach_brown", *cohen_sets(folder)]:
        labelled = read(folder, name)
        runs = simulate(labelled.papers, labelled.labels, seeds=seeds, may_stop=may_stop)
        recall = np.array(runs["recall_at_stop"])
        rows.append([1 - np.mean(runs["share_read_at_stop"]), recall.mean(), np.mean(recall >= TARGET), runs["wss95"]])
        print_row(name, *rows[-1])
    print_row("Mean", *np.mean(rows, axis=0))


PARTS = {"streams": streams, "shifts": shifts, "reviews": reviews}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--seeds", type=int, default=10)
    options = parser.parse_args()
    for part in options.parts:
        PARTS[part](options.sets, range(options.seeds))
