"""Which experts the default method has, given the decided papers."""

from collections.abc import Sequence

import numpy as np

from classification.methods.default.figures import FigureClassifier, FigureReader
from classification.methods.default.nearby import NearbyReader
from classification.methods.default.svm import BayesWeightedSVM
from classification.methods.default.text import TITLE, BareTitleReader, FullAbstractReader, TextReader
from classification.methods.evidence import ABSTRACT, CAPTIONS, Evidence
from classification.methods.expert import ENOUGH_OF_EACH_CLASS, Expert, rarer_class_size, usable_experts

FIGURE_C = 0.15
ENOUGH_FOR_PAIRS = 300  # papers of each class; with fewer, pairs of nearby words only add noise
FEW_BARE_TITLES = 0.02  # of the decided papers: too few to teach what a paper without an abstract is worth
LOPSIDED = 0.75  # a gap this wide between the classes' shares of abstracts comes from how they were collected


def default_experts(papers: Sequence[Evidence], labels: np.ndarray) -> list[Expert]:
    experts = [
        *(Expert(reader, BayesWeightedSVM()) for reader in _abstract_readers(papers, labels)),
        Expert(TextReader(CAPTIONS), BayesWeightedSVM()),
        Expert(FigureReader(), FigureClassifier(C=FIGURE_C, class_weight="balanced", max_iter=500)),
    ]
    nearby = Expert(NearbyReader(), BayesWeightedSVM())
    if rarer_class_size(labels[nearby.choose(papers, labels)]) >= ENOUGH_FOR_PAIRS:
        experts.append(nearby)
    return usable_experts(experts, papers, labels)


def _abstract_readers(papers: Sequence[Evidence], labels: np.ndarray) -> list[TextReader]:
    titled = np.array([bool(paper.title) for paper in papers])
    if rarer_class_size(labels[titled]) < ENOUGH_OF_EACH_CLASS:
        return [TextReader(ABSTRACT)]
    bare = titled & np.array([not paper.abstract for paper in papers])
    # As when rejected papers are known by title alone, and the abstracts of kept ones came with their PDFs.
    if abs(bare[labels == 1].mean() - bare[labels == 0].mean()) > LOPSIDED:
        return [TextReader(TITLE)]
    # A model of whole abstracts would take a bare title's few words for a lack of relevance.
    if bare.mean() < FEW_BARE_TITLES:
        return [FullAbstractReader(ABSTRACT), BareTitleReader(TITLE)]
    return [TextReader(ABSTRACT)]
