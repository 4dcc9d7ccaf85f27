"""Made-up papers in which chosen sources carry the label."""

from importlib.util import find_spec

import numpy as np
import pytest

from classification.methods.catalog import METHODS, WORD_VECTORS
from classification.methods.evidence import ABSTRACT, CAPTIONS, FIGURES, Evidence
from documents.extraction.panel_types import figure_word

COMMON_WORDS = [first + second + third for first in "bcdfglmnp" for second in ("ar", "ol", "um") for third in "adkotx"]
TELLING_WORDS = {1: ["embryo", "somite", "limb", "anterior"], 0: ["tumour", "patient", "dose", "survival"]}
COMMON_TYPES = ["histogram", "line_chart", "other_diagram"]
TELLING_TYPES = {1: "whole_mount", 0: "gel_blot"}

needs_gensim = pytest.mark.skipif(not find_spec("gensim"), reason="gensim has no build for this Python")


def runnable(methods):
    return [pytest.param(name, marks=[needs_gensim] * (WORD_VECTORS in METHODS[name].options)) for name in methods]


def generate(count=120, signal=(ABSTRACT, CAPTIONS, FIGURES), prevalence=0.5, clarity=0.95, seed=0):
    """Each telling word or panel is of the paper's own class with probability `clarity`, if its source has signal."""
    random = np.random.default_rng(seed)
    labels = (np.arange(count) < round(count * prevalence)).astype(int)

    def side(label, source):
        return label if random.random() < (clarity if source in signal else 0.5) else 1 - label

    def text(label, source, length):
        telling = [random.choice(TELLING_WORDS[side(label, source)]) for _ in range(3)]
        return " ".join(random.permutation([*random.choice(COMMON_WORDS, length), *telling]))

    def paper(label):
        return Evidence(
            title=" ".join(random.choice(COMMON_WORDS, 4)),
            abstract=text(label, ABSTRACT, 12),
            captions=[text(label, CAPTIONS, 6) for _ in range(2)],
            figure_words=[
                figure_word([random.choice(COMMON_TYPES), TELLING_TYPES[side(label, FIGURES)]]) for _ in range(3)
            ],
            journal=str(random.choice(["Development", "Cell"])),
            year=int(random.integers(2015, 2020)),
        )

    return [paper(label) for label in labels], labels


def without_pdf(paper):
    return paper.without("captions", "figure_words")
