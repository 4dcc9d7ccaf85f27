"""Measure the default method beside ASReview: python -m benchmarks.accuracy FOLDER [SET ...]

FOLDER holds sets as NAME.jsonl.gz, and asreview.tsv with the columns set, average_precision and wss95. As for
ASReview, each set gets one round of five folds, and screening is replayed where it has a wss95.
"""

import argparse
import csv
from pathlib import Path
from statistics import mean

from classification.methods.catalog import CROSS_VALIDATION, DEFAULT_METHOD
from classification.methods.evaluation.assessment import assess
from classification.methods.evaluation.labelled_set import read_labelled_set
from classification.methods.evaluation.protocols import make_folds
from classification.methods.evaluation.simulation import simulate

COLUMNS = ("AP", "ASReview AP", "WSS95", "ASReview WSS95", "Recall at cut-off", "Share above it")


def measure(path: Path, peer: dict[str, str]) -> tuple[str, list[float | None]]:
    labelled = read_labelled_set(path)
    papers, labels = labelled.papers, labelled.labels
    means = assess(DEFAULT_METHOD, papers, labels, make_folds(CROSS_VALIDATION, papers, labels, rounds=1))["mean"]
    screening = (simulate(papers, labels)["wss95"], float(peer["wss95"])) if peer["wss95"] else (None, None)
    return f"{labels.sum():,} of {len(labels):,}", [
        means["average_precision"],
        float(peer["average_precision"]),
        *screening,
        means["recall_at_cutoff"],
        means["share_above_cutoff"],
    ]


def print_row(*cells: str | float | None) -> None:
    print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else cell or "" for cell in cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sets", nargs="*", help="all, unless named")
    arguments = parser.parse_args()
    with (arguments.folder / "asreview.tsv").open() as file:
        peers = {row["set"]: row for row in csv.DictReader(file, delimiter="\t")}
    print_row("Set", "Relevant", *COLUMNS)
    print_row(*["---"] * (2 + len(COLUMNS)))
    rows = []
    for name in arguments.sets or peers:
        size, figures = measure(arguments.folder / f"{name}.jsonl.gz", peers[name])
        print_row(name, size, *figures)
        rows.append(figures)
    columns = ([figure for figure in column if figure is not None] for column in zip(*rows, strict=True))
    print_row("Mean", "", *(mean(column) if column else None for column in columns))


if __name__ == "__main__":
    main()
