import math
import re

import pytest
from django.core.files.storage import default_storage

from classification.lifecycle import model_files
from classification.lifecycle.recipe import Recipe
from classification.lifecycle.training import request_training
from classification.ranking.explaining import explain
from classification.ranking.spellings import Spellings
from documents.models import Paper
from tests.classification.labelling import add_decided, score_of, settle
from tests.classification.methods.generated import runnable
from tests.factories import add_figure, add_paper


def test_the_likeness_ranking_shows_the_matching_words_as_they_are_written(topic):
    paper = add_paper(topic, title="Mouse EMBRYOS", abstract="Two genes in the embryo of a fish.").paper
    settle(topic)
    explanation = explain(topic, paper)
    assert explanation.by_likeness
    spellings = {spelling for term in explanation.terms if term.weight > 0 for spelling in term.spellings}
    assert {"Mouse", "EMBRYOS", "embryo", "genes"} <= spellings


def test_terms_are_found_again_and_pull_the_right_way(topic):
    add_decided(topic, 8, 8)
    membership = add_paper(topic, title="The Limb-Bud", abstract="ＳＨＨ in the neural tube, not placebo, of a somite.")
    settle(topic)
    explanation, paper = explain(topic, membership.paper), membership.paper
    weights = {spelling: term.weight for term in explanation.terms for spelling in term.spellings}
    assert weights["ＳＨＨ"] > 0 > weights["placebo"]
    assert all(term.spellings for term in explanation.terms)
    assert all(re.search(rf"\b{re.escape(spelling)}\b", f"{paper.title}\n{paper.abstract}") for spelling in weights)
    assert explanation.source_scores == {"title and abstract": pytest.approx(score_of(membership))}


def test_figure_words_count_and_missing_evidence_is_named(topic):
    kept, rejected = add_decided(topic, 12, 12)
    for membership in kept:
        add_figure(membership.paper, "Sections of the limb bud.", ["fluorescence_microscopy"])
    for membership in rejected:
        add_figure(membership.paper, "Survival of the cohort.", ["line_chart"])
    bare = add_paper(topic, abstract="Mouse embryo")
    settle(topic)
    illustrated = Paper.objects.get(pk=kept[0].paper_id)
    explanation = explain(topic, illustrated)
    (word,) = explanation.figure_words
    assert word.name == illustrated.figure_words[0]
    assert word.weight > 0
    assert all(map(math.isfinite, explanation.source_scores.values()))
    assert len(explanation.source_scores) == 3
    assert explain(topic, bare.paper).missing == ["captions", "figures"]


def test_there_is_no_explanation_without_a_model_a_text_or_a_file(topic):
    kept, _ = add_decided(topic, 2, 2)
    assert explain(topic, kept[0].paper) is None
    model = settle(topic)
    assert explain(topic, Paper(title="scan", state=Paper.State.ATTENTION)) is None
    default_storage.delete(model.content)
    model_files.load.cache_clear()
    assert explain(topic, kept[0].paper) is None


@pytest.mark.parametrize("method", runnable(["nb", "c_ta"]))
def test_the_terms_of_published_methods_are_found_again(topic, method):
    kept, _ = add_decided(topic, 10, 10)
    request_training(topic, Recipe.of(method), None, promote=True)
    assert settle(topic).method == method
    terms = explain(topic, kept[0].paper).terms
    assert len(terms) > 3
    assert all(term.spellings for term in terms)


def test_a_pair_is_found_across_punctuation_and_stop_words():
    spellings = Spellings("The ﬂoor-plate, and the Floor of the mouth")
    assert spellings.of_term("floor plate") == ("ﬂoor-plate",)
    assert spellings.of_term("floor mouth") == ("Floor of the mouth",)
