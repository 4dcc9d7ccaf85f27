"""The Figure-words and terms that tell relevant papers from irrelevant ones (Li's table 5)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypedDict

import numpy as np

from classification.methods.evidence import ABSTRACT, Evidence
from classification.methods.published.z_score import unigrams_and_bigrams, worth_testing, z_scores


class Statistic(TypedDict):
    name: str
    z: float  # positive where relevant papers hold it more often
    relevant_papers: int
    irrelevant_papers: int
    relevant_share: float  # of the relevant papers that have this source
    irrelevant_share: float


class FigureWordStatistic(Statistic):
    relevant_figures: int
    irrelevant_figures: int


def figure_word_statistics(papers: Sequence[Evidence], labels: Sequence[int]) -> list[FigureWordStatistic]:
    """Strongest first, over papers that have figures; empty unless those are of both classes."""
    illustrated = [(paper, label) for paper, label in zip(papers, labels, strict=True) if paper.figure_words]
    figures = Counter((word, label) for paper, label in illustrated for word in paper.figure_words)
    return [
        FigureWordStatistic(**row, relevant_figures=figures[row["name"], 1], irrelevant_figures=figures[row["name"], 0])
        for row in _ranked((set(paper.figure_words), label) for paper, label in illustrated)
    ]


def term_statistics(
    papers: Sequence[Evidence], labels: Sequence[int], source: str = ABSTRACT, limit: int = 200
) -> list[Statistic]:
    """The same for words and pairs of words, less rare and very common ones: up to `limit` for each class."""
    texts = ((paper.text(source), label) for paper, label in zip(papers, labels, strict=True) if paper.has(source))
    return _ranked(((unigrams_and_bigrams(text), label) for text, label in texts), limit, screened=True)


def _ranked(
    papers: Iterable[tuple[set[str], int]], limit: int | None = None, screened: bool = False
) -> list[Statistic]:
    holders: Counter[str] = Counter()
    relevant_holders: Counter[str] = Counter()
    sizes = [0, 0]
    for names, label in papers:
        sizes[label] += 1
        holders.update(names)
        relevant_holders.update(names if label else ())
    irrelevant, relevant = sizes
    if not relevant or not irrelevant:
        return []
    all_names = sorted(holders)
    in_relevant = np.array([relevant_holders[name] for name in all_names])
    in_irrelevant = np.array([holders[name] for name in all_names]) - in_relevant
    z = z_scores(in_relevant, in_irrelevant, relevant, irrelevant)
    order = np.argsort(-abs(z), kind="stable")
    if screened:
        order = order[worth_testing(in_relevant + in_irrelevant, sum(sizes))[order]]
    strongest = np.union1d(order[z[order] >= 0][:limit], order[z[order] < 0][:limit])
    return [
        Statistic(
            name=all_names[i],
            z=float(z[i]),
            relevant_papers=int(in_relevant[i]),
            irrelevant_papers=int(in_irrelevant[i]),
            relevant_share=float(in_relevant[i] / relevant),
            irrelevant_share=float(in_irrelevant[i] / irrelevant),
        )
        for i in order[np.isin(order, strongest)]
    ]
