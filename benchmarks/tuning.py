"""Choose the default method's constants by leaving sets out: python -m benchmarks.tuning SETS

Each review is replayed under each candidate. Its figure is then that of the candidate that did best on the others.
"""

import argparse
from itertools import product
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.tables import print_head, print_row
from classification.methods.default import model, ridge
from classification.methods.evaluation.labelled_set import LabelledSet, read_labelled_set
from classification.methods.evaluation.simulation import simulate

REVIEWS = ("cohen_", "bannach_brown")
SEEDS = range(10)
# What an error on a relevant paper costs, and how soon likeness fades.
CANDIDATES = list(product((0.6, 2.0), (30, 300)))


def work_saved(review: LabelledSet, cost: float, pairs: int) -> float:
    with patch.object(ridge, "COSTS", np.array([ridge.COSTS[0], cost])), patch.object(model, "PAIRS_FOR_HALF", pairs):
        return simulate(review.papers, review.labels, seeds=SEEDS)["wss95"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path)
    paths = sorted(path for path in parser.parse_args().sets.glob("*.jsonl*") if path.name.startswith(REVIEWS))
    reviews = map(read_labelled_set, paths)
    saved = np.array([[work_saved(review, *candidate) for candidate in CANDIDATES] for review in reviews])
    chosen = (saved.sum(axis=0) - saved).argmax(axis=1)
    table = np.column_stack([saved, saved[np.arange(len(saved)), chosen]])
    print_head("WSS95", *(f"Cost {cost}, pairs {pairs}" for cost, pairs in CANDIDATES), "Chosen without it")
    for path, row in zip(paths, table, strict=True):
        print_row(path.name.split(".")[0], *row.tolist())
    print_row("Mean", *table.mean(axis=0).tolist())


if __name__ == "__main__":
    main()
