"""The default method before there are many decisions."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from classification.methods.evidence import Evidence
from classification.methods.learner import Learner
from classification.methods.training import train
from tests.classification.methods.generated import generate

DESCRIPTION = "Papers that report gene expression in the mouse embryo"
PAPERS = [
    Evidence("Gene expression in mouse embryos", "We map expression in the limb."),
    Evidence("Feeding of the adult mouse", "Diet changes weight."),
    Evidence("A report on other papers", "Hospital costs rose."),
]
MANY, LABELS = generate(300, signal=["abstract"], prevalence=0.2, clarity=1)


def test_a_description_alone_gives_an_order():
    model = train("default", [], [], undecided=PAPERS, description=DESCRIPTION)
    first, second, unrelated = model.score(PAPERS)
    assert first > second > unrelated
    assert (model.is_only_an_order, model.metrics) == (True, {})


def test_captions_only_stand_in_for_an_abstract():
    model = train("default", [], [], undecided=PAPERS, description=DESCRIPTION)
    with_pdf = Evidence(PAPERS[2].title, PAPERS[2].abstract, captions=["Gene expression in a mouse embryo."])
    plain, illustrated, captions_only = model.score([PAPERS[2], with_pdf, with_pdf.without("abstract")])
    assert plain == illustrated < captions_only


def test_the_undecided_papers_teach_words_that_the_description_lacks():
    scores = train("default", [], [], undecided=MANY, description="somites").score(MANY)
    without_the_word = ["somite" not in paper.abstract for paper in MANY]
    assert roc_auc_score(LABELS[without_the_word], scores[without_the_word]) > 0.9


def test_relevant_examples_alone_rank_the_rest():
    model = train("default", MANY[:5], LABELS[:5], undecided=MANY[5:])
    assert model.is_only_an_order
    assert roc_auc_score(LABELS[5:], model.score(MANY[5:])) > 0.9


def test_the_description_outlasts_the_first_decisions_and_then_fades():
    def area(decided, description):
        return roc_auc_score(LABELS, Learner(MANY, description).fit(decided, LABELS[decided]).score(np.arange(300)))

    assert area([0, 299], "embryo somite limb") > 0.95
    many, misleading = np.arange(0, 300, 2), "tumour patient dose"
    assert area([0, 299], misleading) < 0.7
    assert area(many, misleading) == pytest.approx(1, abs=0.02)
