import math

from classification.methods.evidence import Evidence
from classification.methods.likeness import likeness

DESCRIPTION = "Papers that report gene expression in the mouse embryo"
PAPERS = [
    Evidence("Gene expression in mouse embryos", "We map expression in the limb."),
    Evidence("Limb growth", "Genes expressed by the mouse embryo shape the limb."),
    Evidence("Feeding of the adult mouse", "Diet changes weight."),
    Evidence("A report on other papers", "Hospital costs rose."),
]


def test_closer_papers_score_higher():
    first, second, third, unrelated = likeness(DESCRIPTION, PAPERS)
    assert 1 > first > second > third > unrelated == 0


def test_a_score_does_not_depend_on_the_other_papers():
    assert likeness(DESCRIPTION, PAPERS) == [likeness(DESCRIPTION, [paper])[0] for paper in PAPERS]


def test_captions_only_stand_in_for_an_abstract():
    with_pdf = Evidence(PAPERS[2].title, PAPERS[2].abstract, captions=["A mouse embryo."])
    assert likeness(DESCRIPTION, [with_pdf]) == likeness(DESCRIPTION, [PAPERS[2]])
    assert likeness(DESCRIPTION, [with_pdf.only("captions")])[0] > 0


def test_without_words_there_is_no_score():
    assert math.isnan(likeness(DESCRIPTION, [Evidence()])[0])
    assert math.isnan(likeness("The papers", PAPERS)[0])
