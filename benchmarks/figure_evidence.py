"""Measure the methods that read figures: python -m benchmarks.figure_evidence [FOLDER]

No public set has both labels and figures. So this prints ROC AUC on generated papers whose figures alone carry the
label and, given the FOLDER that `extract` wrote for the articles in wet_lab.tsv, on those.
"""

import argparse
import csv
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from classification.methods.catalog import CROSS_VALIDATION
from classification.methods.evaluation.assessment import assess
from classification.methods.evaluation.protocols import make_folds
from classification.methods.evidence import FIGURES, Evidence
from tests.classification.methods.generated import generate

METHODS = ("c_img", "combv", "combc", "default")
# Model-labelled from each article's title and abstract: 1 if it reports its own bench or animal experiments.
WET_LAB = Path(__file__).with_name("wet_lab.tsv")


def extracted(path: Path) -> Evidence:
    document = json.loads(path.read_text(encoding="utf-8"))
    figures = document["figures"]
    return Evidence(
        title=document["title"],
        abstract=document["abstract"],
        captions=[figure["caption"] for figure in figures if figure["caption"]],
        figure_words=[figure["figure_word"] for figure in figures if figure["panels"]],
    )


def report(name: str, papers: Sequence[Evidence], labels: np.ndarray) -> None:
    folds = make_folds(CROSS_VALIDATION, papers, labels, rounds=1)
    areas = (f"{method} {assess(method, papers, labels, folds)['mean']['roc_auc']:.3f}" for method in METHODS)
    print(f"{name} ({labels.sum()} relevant of {len(labels)}):", ", ".join(areas), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    folder = parser.parse_args().folder
    papers, labels = generate(400, signal=[FIGURES])
    report("Generated", papers, labels)
    report("Generated, labels shuffled", papers, np.random.default_rng(0).permutation(labels))
    if folder:
        with WET_LAB.open() as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
        articles = [extracted(folder / f"{row['article']}.json") for row in rows]
        report("Wet-lab articles", articles, np.array([int(row["wet_lab"]) for row in rows]))


if __name__ == "__main__":
    main()
