"""The default method's estimator. It starts as likeness, which gives way to the classifiers as decisions grow."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from classification.methods.blend import Progress, Weighing, calibrate, no_progress, prior_log_odds
from classification.methods.default.choosing import classifying_experts, likeness_expert
from classification.methods.default.corpus import Corpus
from classification.methods.default.experts import TITLES, Lesson
from classification.methods.default.likeness import telling_words
from classification.methods.default.reading import Reading
from classification.methods.errors import TrainingError
from classification.methods.evidence import SOURCE_NAMES, Evidence
from classification.methods.expert import Contribution, rarer_class_size, summed

# Likeness has half the say when relevant times irrelevant papers make this many: 17 and 17, or 4 and 75.
PAIRS_FOR_HALF = 300
LEAST_LIKENESS = 0.05  # a share below this changes no ranking
PAPERS_AT_A_TIME = 2000  # bounds the memory that scoring takes
ORDER_SLOPE = 0.7  # spreads scores that are only an order between 0 and 1


class DefaultModel:
    def __init__(self, description: str = "", last: "DefaultModel | None" = None) -> None:
        """Given the `last` model of the same topic, fitting goes on from there."""
        self.description = description
        self._last = {repr(expert): expert for expert in last.experts_} if last else {}

    def fit(
        self,
        papers: Sequence[Evidence],
        labels: Sequence[int] | np.ndarray,
        undecided: Sequence[Evidence] = (),
        progress: Progress = no_progress,
    ) -> "DefaultModel":
        positions = np.split(np.arange(len(papers) + len(undecided)), [len(papers)])
        lesson = Lesson(Reading([*papers, *undecided]), positions[0], np.asarray(labels, int), positions[1])
        return self.learn(lesson, progress)

    def learn(self, lesson: Lesson, progress: Progress = no_progress) -> "DefaultModel":
        labels, decided = lesson.labels, lesson.reading.corpus[lesson.positions]
        self.is_only_an_order = not rarer_class_size(labels)
        self.experts_ = [] if self.is_only_an_order else classifying_experts(decided, labels)
        classifiers, likeness = len(self.experts_), likeness_expert(self.description)
        self.likeness_share_ = PAIRS_FOR_HALF / (PAIRS_FOR_HALF + labels.sum() * (1 - labels).sum())
        has_start = telling_words(self.description) or labels[likeness.learns_from(decided)].any()
        # Where abstracts give the class away, likeness would be judged by that shortcut.
        has_start = has_start and not any(expert.papers == TITLES for expert in self.experts_)
        if has_start and self.likeness_share_ >= LEAST_LIKENESS and (classifiers or self.is_only_an_order):
            self.experts_.append(likeness)
        if not self.experts_:
            raise TrainingError(
                "Ranking needs a description that says what is relevant, or a relevant paper with a title or abstract."
                if self.is_only_an_order
                else "Training needs a relevant and an irrelevant paper that both have text, captions or figures."
            )
        held_out = np.empty((len(labels), len(self.experts_)))
        for column, expert in enumerate(self.experts_):
            progress(column / len(self.experts_), f"Learning from {SOURCE_NAMES[expert.reader.source]}")
            held_out[:, column] = expert.fit(lesson, self._last.get(repr(expert)))
        self._last = {}
        self.prior_ = 0.0 if self.is_only_an_order else prior_log_odds(labels[self._speakers(decided).any(axis=1)])
        self.slopes_, self.offsets_ = np.transpose([_to_evidence(margins, labels) for margins in held_out.T])
        worth = np.array([expert.trust * expert.rarer_class_ for expert in self.experts_[:classifiers]])
        self.weighing_ = Weighing((held_out * self.slopes_ + self.offsets_)[:, :classifiers], labels, worth)
        self.out_of_fold_ = self._scores(np.where(self._speakers(decided), held_out, np.nan))
        return self

    @property
    def sources(self) -> set[str]:
        return {expert.reader.source for expert in self.experts_}

    def score_papers(self, papers: Sequence[Evidence], source: str = "") -> np.ndarray:
        """The probability that each paper is relevant, by all sources or one; NaN where no expert can read it."""
        scores = np.empty(len(papers))
        for start in range(0, len(papers), PAPERS_AT_A_TIME):
            some = papers[start : start + PAPERS_AT_A_TIME]
            scores[start : start + len(some)] = self.score_positions(Reading(some), np.arange(len(some)), source)
        return scores

    def score_positions(self, reading: Reading, positions: np.ndarray, source: str = "") -> np.ndarray:
        speakers = self._speakers(reading.corpus[positions])
        margins = np.full(speakers.shape, np.nan)
        for column, (expert, speaks) in enumerate(zip(self.experts_, speakers.T, strict=True)):
            if speaks.any() and source in ("", expert.reader.source):
                margins[speaks, column] = expert.margins(reading, positions[speaks])
        return self._scores(margins)

    def contributions(self, paper: Evidence) -> list[Contribution]:
        """What each term, Figure-word and panel type adds to the paper's log-odds."""
        factors = self._shares(self._speakers(Reading([paper]).corpus))[0, :-1] * self.slopes_
        return summed((self.experts_[i].contributions(paper), factors[i]) for i in np.flatnonzero(factors))

    def _speakers(self, corpus: Corpus) -> np.ndarray:
        return np.column_stack([expert.speaks_for(corpus) for expert in self.experts_])

    def _shares(self, present: np.ndarray) -> np.ndarray:
        """For each paper: each expert's share, and then an intercept."""
        classifiers = len(self.weighing_.worth)
        shares = self.weighing_.shares(present[:, :classifiers])
        if classifiers == len(self.experts_):
            return shares
        likeness = present[:, -1] * np.where(present[:, :-1].any(axis=1), self.likeness_share_, 1)
        return np.insert(shares * (1 - likeness[:, None]), classifiers, likeness, axis=1)

    def _scores(self, margins: np.ndarray) -> np.ndarray:
        present = ~np.isnan(margins)
        shares = self._shares(present)
        evidence = np.nansum((margins * self.slopes_ + self.offsets_) * shares[:, :-1], axis=1)
        return np.where(present.any(axis=1), expit(self.prior_ + evidence + shares[:, -1]), np.nan)


def _to_evidence(held_out: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
    return (ORDER_SLOPE, 0) if np.isnan(held_out).all() else calibrate(held_out, labels, unit=1)
