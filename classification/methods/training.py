"""Training any method, and using what it gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from classification.methods.blend import Progress, no_progress
from classification.methods.building import Estimator, build
from classification.methods.catalog import DEFAULT_METHOD, DEFAULT_TARGET_RECALL, METHODS, resolve_options
from classification.methods.errors import TrainingError
from classification.methods.evaluation.metrics import measure
from classification.methods.evidence import SOURCE_NAMES, Evidence
from classification.methods.expert import Contribution, rarer_class_size, spread_sample
from classification.methods.libraries import versions_for
from classification.methods.track_record import TrackRecord
from classification.methods.words import STOP_WORDS

EXPLAINED_EACH_WAY = 10  # parts for and against, of each kind and source


@dataclass(frozen=True)
class Explanation:
    source_scores: dict[str, float]  # the score that each source would give alone
    contributions: list[Contribution]  # strongest first; empty for a method that has no weights to show
    missing: list[str]  # sources that the model reads and the paper lacks


@dataclass
class Trained:
    method: str
    options: dict[str, Any]
    estimator: Estimator
    target_recall: float
    cutoff: float  # a paper is above the cut-off if its score is at least this
    metrics: dict[str, float]  # of the out-of-fold scores; empty while a class has one paper
    versions: dict[str, str]
    calibration: tuple[float, ...] = ()  # from its own scores to those shown; older files lack it

    @property
    def is_only_an_order(self) -> bool:
        """Until papers of both kinds are decided, scores are no probabilities and the cut-off means nothing."""
        return self.estimator.is_only_an_order

    @property
    def out_of_fold(self) -> np.ndarray:
        """Each training paper's score by classifiers that had not seen it, or NaN."""
        return self.estimator.out_of_fold_

    @property
    def sources(self) -> list[str]:
        return [source for source in SOURCE_NAMES if source in self.estimator.sources]

    def score(self, papers: Sequence[Evidence]) -> np.ndarray:
        """The probability that each paper is relevant; NaN where the method has nothing to go on."""
        return self.estimator.score_papers(papers)

    def score_by_source(self, papers: Sequence[Evidence]) -> dict[str, np.ndarray]:
        return {source: self.estimator.score_papers(papers, source) for source in self.sources}

    def explain(self, paper: Evidence) -> Explanation:
        missing = [source for source in self.sources if not paper.has(source)]
        if METHODS[self.method].uses_torch:  # web processes call this
            return Explanation({}, [], missing)
        scores = {source: float(score) for source, (score,) in self.score_by_source([paper]).items() if score >= 0}
        return Explanation(scores, _strongest(self.estimator.contributions(paper)), missing)


def train(
    method: str,
    papers: Sequence[Evidence],
    labels: Sequence[int] | np.ndarray,
    record: TrackRecord | None = None,
    target_recall: float = DEFAULT_TARGET_RECALL,
    options: Mapping[str, Any] | None = None,
    progress: Progress = no_progress,
    undecided: Sequence[Evidence] = (),
    description: str = "",
    last: Trained | None = None,
) -> Trained:
    """Labels are 1 or 0, and the `record` says how each paper came up for its decision (imported, unless given).

    The topic's `undecided` papers show how common each word is. A refit is quicker for knowing its `last` model.
    """
    options = resolve_options(method, options)
    labels = checked_labels(papers, labels, both_kinds=method != DEFAULT_METHOD)
    if not 0 < target_recall <= 1:
        raise TrainingError("The target recall must be above 0 and at most 1.")
    estimator = build(method, options, papers, labels, description, last.estimator if last else None)
    estimator.fit(papers, labels, spread_sample(undecided), progress)
    record = (record or TrackRecord.of_history(labels)).with_unseen(estimator.out_of_fold_)
    cutoff = record.cutoff(target_recall)
    return Trained(
        method=method,
        options=options,
        estimator=estimator,
        target_recall=target_recall,
        cutoff=cutoff,
        metrics=measure(labels, record.unseen, cutoff, record.chance),
        versions=versions_for(method),
        calibration=tuple(record.calibration),
    )


def checked_labels(
    papers: Sequence[Evidence], labels: Sequence[int] | np.ndarray, both_kinds: bool = True
) -> np.ndarray:
    if len(labels) != len(papers) or not np.isin(labels, (0, 1)).all():
        raise TrainingError("Each paper needs one label, 1 or 0.")
    labels = np.asarray(labels, dtype=int)
    if both_kinds and not rarer_class_size(labels):
        raise TrainingError(
            "Training needs at least one relevant and one irrelevant paper. "
            f"There are {labels.sum()} relevant and {len(labels) - labels.sum()} irrelevant."
        )
    return labels


def _strongest(parts: list[Contribution]) -> list[Contribution]:
    groups: dict[tuple[str, str, bool], list[Contribution]] = {}
    for part in sorted(parts, key=lambda part: -abs(part.weight)):
        if part.weight and not STOP_WORDS.issuperset(part.name.split()):
            groups.setdefault((part.source, part.kind, part.weight > 0), []).append(part)
    kept = [part for group in groups.values() for part in group[:EXPLAINED_EACH_WAY]]
    return sorted(kept, key=lambda part: -abs(part.weight))
