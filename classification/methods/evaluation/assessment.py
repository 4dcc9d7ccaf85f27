"""Trains a method on each fold, just as it would be trained for use, and measures it on the rest."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

import numpy as np

from classification.methods.blend import Progress, no_progress
from classification.methods.catalog import DEFAULT_TARGET_RECALL
from classification.methods.errors import TrainingError
from classification.methods.evaluation.measures import MEASURES
from classification.methods.evaluation.metrics import measure
from classification.methods.evaluation.protocols import Fold
from classification.methods.evidence import Evidence
from classification.methods.track_record import TrackRecord
from classification.methods.training import Trained, checked_labels, train

Scores = list[float | None]  # one for each paper; None where it was not tested or could not be scored


class Assessment(TypedDict):
    method: str
    folds: list[dict[str, float]]  # the metrics, with fold, round, cutoff, train_size and test_size
    mean: dict[str, float]
    deviation: dict[str, float]
    cutoff: float  # the mean over folds
    unscored: int  # test papers that the method had nothing to go on for, which the metrics leave out
    # From the first round only: a mean over rounds would be the score of an ensemble that nobody gets to use.
    scores: Scores
    source_scores: dict[str, Scores]


def assess(
    method: str,
    papers: Sequence[Evidence],
    labels: Sequence[int] | np.ndarray,
    folds: Sequence[Fold],
    record: TrackRecord | None = None,
    target_recall: float = DEFAULT_TARGET_RECALL,
    options: Mapping[str, Any] | None = None,
    progress: Progress = no_progress,
    description: str = "",
) -> Assessment:
    labels = checked_labels(papers, labels)
    record = record or TrackRecord.of_history(labels)
    scores = np.full(len(papers), np.nan)
    source_scores: dict[str, np.ndarray] = {}
    measured, unscored = [], set()
    for number, fold in enumerate(folds):
        progress(number / len(folds), f"Fold {number + 1} of {len(folds)}")
        learned, came_up = [papers[i] for i in fold.train], record[fold.train]
        trained = train(method, learned, labels[fold.train], came_up, target_recall, options, description=description)
        tested = [papers[i] for i in fold.test]
        fold_scores = trained.score(tested)
        unscored.update(fold.test[np.isnan(fold_scores)])
        if metrics := measure(labels[fold.test], fold_scores, trained.cutoff, record.chance[fold.test]):
            sizes = {"train_size": len(fold.train), "test_size": len(fold.test)}
            measured.append(metrics | sizes | {"fold": number, "round": fold.round, "cutoff": trained.cutoff})
        if fold.round == 0:
            scores[fold.test] = fold_scores
            for source, alone in _by_source(trained, tested, fold_scores).items():
                source_scores.setdefault(source, np.full(len(papers), np.nan))[fold.test] = alone
    if not measured:
        raise TrainingError("No test part has both relevant and irrelevant papers that this method can score.")
    columns = {name: [fold[name] for fold in measured] for name in MEASURES}
    return Assessment(
        method=method,
        folds=measured,
        mean={name: float(np.mean(values)) for name, values in columns.items()},
        deviation={name: float(np.std(values, ddof=len(values) > 1)) for name, values in columns.items()},
        cutoff=float(np.mean([fold["cutoff"] for fold in measured])),
        unscored=len(unscored),
        scores=_plain(scores),
        source_scores={source: _plain(alone) for source, alone in source_scores.items()},
    )


def _by_source(trained: Trained, papers: Sequence[Evidence], scores: np.ndarray) -> dict[str, np.ndarray]:
    return {trained.sources[0]: scores} if len(trained.sources) == 1 else trained.score_by_source(papers)


def _plain(scores: np.ndarray) -> Scores:
    return [None if np.isnan(score) else score for score in scores.tolist()]
