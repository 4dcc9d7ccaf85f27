"""Which experts the default method has, given the decided papers."""

import numpy as np

from classification.methods.default.corpus import Corpus
from classification.methods.default.experts import BARE_TITLES, TITLES, WHOLE_ABSTRACTS, LikenessExpert, LinearExpert
from classification.methods.default.figures import FigureRows
from classification.methods.default.likeness import LikenessRows
from classification.methods.default.nearby import NearbyRows
from classification.methods.default.terms import RUNNING_WORDS, STAND_IN
from classification.methods.default.text import TermRows
from classification.methods.evidence import ABSTRACT, BODY, CAPTIONS, FIGURES, MESH
from classification.methods.expert import ENOUGH_OF_EACH_CLASS, enough_to_learn_from, rarer_class_size

SHORT_TEXT = 55  # distinct stems: about 80 words
ABSTRACT_SHARES = (0.3, 0.3, 0.3, 0.1)  # stems, pairs, fragments, and the title's fragments
ABSTRACT_ROWS = TermRows(ABSTRACT, ABSTRACT, ABSTRACT_SHARES, SHORT_TEXT, length_weight=0.15)
TITLE_ROWS = TermRows(ABSTRACT, ABSTRACT, (0, 0, 0, 0.3))
CAPTION_ROWS = TermRows(CAPTIONS, CAPTIONS, (1.8, 1.2), SHORT_TEXT)
BODY_ROWS = TermRows(BODY, BODY, (1.5, 1.5), SHORT_TEXT, rarity=0.5)
MESH_ROWS = TermRows(MESH, MESH, (1,), rarity=0.5)
FIGURE_ROWS = FigureRows(FIGURES, FIGURES, (0.06,))
NEARBY_ROWS = NearbyRows(ABSTRACT, RUNNING_WORDS, (0.25,))

MESH_TRUST = 0.1  # headings mostly repeat the abstract
ENOUGH_FOR_PAIRS = 300  # papers of each class; with fewer, pairs of nearby words only add noise
FEW_BARE_TITLES = 0.02  # of the decided papers: too few to teach what a paper without an abstract is worth
LOPSIDED = 0.75  # a gap this wide between the classes' shares of abstracts comes from how they were collected


def likeness_expert(description: str) -> LikenessExpert:
    return LikenessExpert(LikenessRows(ABSTRACT, STAND_IN, ABSTRACT_SHARES, SHORT_TEXT, description=description))


def classifying_experts(decided: Corpus, labels: np.ndarray) -> list[LinearExpert]:
    def rarer_class(expert: LinearExpert) -> int:
        return rarer_class_size(labels[expert.learns_from(decided)])

    experts = [
        *_abstract_experts(decided, labels),
        LinearExpert(CAPTION_ROWS),
        LinearExpert(BODY_ROWS),
        LinearExpert(FIGURE_ROWS),
        LinearExpert(MESH_ROWS, trust=MESH_TRUST),
    ]
    if rarer_class(nearby := LinearExpert(NEARBY_ROWS)) >= ENOUGH_FOR_PAIRS:
        experts.append(nearby)
    enough = enough_to_learn_from([rarer_class(expert) for expert in experts])
    return [expert for expert in experts if rarer_class(expert) >= enough]


def _abstract_experts(decided: Corpus, labels: np.ndarray) -> list[LinearExpert]:
    titles = LinearExpert(TITLE_ROWS, TITLES)
    titled = titles.learns_from(decided)
    if rarer_class_size(labels[titled]) < ENOUGH_OF_EACH_CLASS:
        return [LinearExpert(ABSTRACT_ROWS)]
    bare = titled & ~decided.has(RUNNING_WORDS)
    # As when rejected papers are known by title alone, and the abstracts of kept ones came with their PDFs.
    if abs(bare[labels == 1].mean() - bare[labels == 0].mean()) > LOPSIDED:
        return [titles]
    # A model of whole abstracts would take a bare title's few words for a lack of relevance.
    if bare.mean() < FEW_BARE_TITLES:
        return [LinearExpert(ABSTRACT_ROWS, WHOLE_ABSTRACTS), LinearExpert(TITLE_ROWS, BARE_TITLES)]
    return [LinearExpert(ABSTRACT_ROWS)]
