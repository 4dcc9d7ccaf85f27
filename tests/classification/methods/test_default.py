from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.special import logit
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score

from classification.methods.default import ridge
from classification.methods.evaluation.curves import calibration_curve
from classification.methods.evidence import ABSTRACT, CAPTIONS, FIGURES, Evidence
from classification.methods.expert import balanced_weights
from classification.methods.training import train
from tests.classification.methods.generated import TELLING_WORDS, generate, without_pdf


@pytest.fixture(scope="module")
def model():
    return train("default", *generate(600, clarity=0.7))


def test_two_decisions_already_rank_the_topic():
    papers, labels = generate(200, clarity=1)
    model = train("default", [papers[0], papers[-1]], [1, 0], undecided=papers[1:-1])
    assert roc_auc_score(labels, model.score(papers)) > 0.85


def test_one_relevant_paper_in_two_hundred():
    model = train("default", *generate(2000, prevalence=0.005))
    papers, labels = generate(2000, prevalence=0.005, seed=1)
    scores = model.score(papers)
    assert roc_auc_score(labels, scores) > 0.98
    assert scores.mean() == pytest.approx(0.005, abs=0.004)


def test_scores_are_calibrated_with_and_without_a_pdf(model):
    papers, labels = generate(1500, clarity=0.7, seed=1)
    for known in (papers, list(map(without_pdf, papers))):
        curve = calibration_curve(labels, model.score(known))
        gaps = abs(np.subtract(curve["mean_score"], curve["share_relevant"]))
        assert np.average(gaps, weights=curve["papers"]) < 0.06


def test_the_blend_beats_each_source(model):
    papers, labels = generate(800, clarity=0.7, seed=2)
    alone = [roc_auc_score(labels, scores) for scores in model.score_by_source(papers).values()]
    assert len(alone) == 3
    assert roc_auc_score(labels, model.score(papers)) > max(alone) + 0.02


def test_pdfs_for_kept_papers_only_change_nothing():
    papers, labels = generate(clarity=0.7)
    held = [paper if label else without_pdf(paper) for paper, label in zip(papers, labels, strict=True)]
    model, plain = train("default", held, labels), train("default", list(map(without_pdf, papers)), labels)
    assert model.sources == [ABSTRACT]
    assert model.score(papers) == pytest.approx(plain.score(papers))


def test_abstracts_for_kept_papers_only_are_no_shortcut():
    papers, labels = generate(signal=())
    held = [paper if label else Evidence(title=paper.title) for paper, label in zip(papers, labels, strict=True)]
    model = train("default", held, labels)
    assert model.score([Evidence(title=paper.title) for paper in papers]) == pytest.approx(model.score(papers))


def test_a_bare_title_is_not_marked_down_by_a_model_of_whole_abstracts():
    model = train("default", *generate(400, prevalence=0.1))
    papers, labels = generate(200, prevalence=0.1, seed=1)
    scores = model.score([Evidence(title=paper.title) for paper in papers])  # these titles tell nothing
    assert scores.mean() == pytest.approx(0.1, abs=0.03)
    assert np.ptp(model.score(papers)) > 0.9 > np.ptp(scores)
    assert roc_auc_score(labels, scores) < 0.7


def test_the_parts_of_an_explanation_add_up_to_the_score(model):
    papers, _ = generate(6, seed=3)
    parts = [sum(part.weight for part in model.estimator.contributions(paper)) for paper in papers]
    unexplained = logit(model.score(papers)) - parts
    assert np.ptp(parts) > 3
    assert np.ptp(unexplained) < 1e-3  # the intercept


def test_a_topic_that_asks_for_two_words_together_is_learned():
    def crossed(seed):  # relevant: limb with growth, or heart with repair; never side by side
        papers, labels = generate(700, signal=(), seed=seed)
        organs = np.arange(700) % 2
        abstracts = [
            f"{('limb', 'heart')[organ]} {paper.title} {('repair', 'growth')[organ ^ label]} {paper.abstract}"
            for paper, label, organ in zip(papers, labels, organs, strict=True)
        ]
        return [Evidence(abstract=abstract) for abstract in abstracts], labels

    model, (papers, labels) = train("default", *crossed(0)), crossed(1)
    assert roc_auc_score(labels, model.score(papers)) > 0.9
    assert {part.name for part in model.explain(papers[0]).contributions[:2]} == {"limb", "growth"}


def test_an_explanation_names_what_counted_and_what_is_missing(model):
    paper = replace(generate(2, clarity=1)[0][0], captions=())
    explanation = model.explain(paper)
    assert (set(explanation.source_scores), explanation.missing) == ({ABSTRACT, FIGURES}, [CAPTIONS])
    strongest = {part.kind: part for part in reversed(explanation.contributions)}
    assert strongest["term"].name in TELLING_WORDS[1]
    assert strongest["term"].weight > 0
    assert strongest["figure_word"].name in paper.figure_words


def test_ligatures_and_letter_case_do_not_change_a_score(model):
    plain, typeset = model.score(
        [Evidence(title="Limb field of the embryo"), Evidence(title="LIMB ﬁeld of the\nEmbryo")]
    )
    assert plain == typeset


def test_identical_papers_get_the_topics_own_odds():
    model = train("default", [Evidence(title="Erratum")] * 40, [1] * 10 + [0] * 30)
    assert model.score([Evidence(title="Erratum")])[0] == pytest.approx(0.25, abs=0.1)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.text(), st.text(), st.lists(st.text(), max_size=2), st.dictionaries(st.text(), st.integers(0, 10**6)))
def test_any_paper_gets_a_probability_or_no_score(model, title, abstract, captions, counts):
    paper = Evidence(title, abstract, captions, panel_counts=counts)
    (score,) = model.score([paper])
    assert 0 <= score <= 1 if any(map(paper.has, model.sources)) else np.isnan(score)
    assert all(np.isfinite(part.weight) for part in model.explain(paper).contributions)


def test_without_bayes_weights_the_solver_agrees_with_scikit_learns(monkeypatch):
    for name, value in {"FULL_BAYES_SHARE": 0, "COSTS": np.ones(2), "TOLERANCE": 1e-5}.items():
        monkeypatch.setattr(ridge, name, value)
    rows = np.random.default_rng(0).random((90, 20), np.float32)
    labels = (rows[:, 0] + rows[:, 1] > 1.2).astype(int)
    theirs = Ridge(fit_intercept=False).fit(np.c_[rows, np.ones(90)], 2 * labels - 1, balanced_weights(labels))
    assert ridge.fit_ridge(csr_array(rows), labels, np.zeros(90))[0] == pytest.approx(theirs.coef_[:-1], abs=0.01)


def test_a_refit_that_goes_on_from_the_last_agrees_with_a_fresh_fit():
    papers, labels = generate(300, clarity=0.7)
    new, _ = generate(200, clarity=0.7, seed=1)
    last = train("default", papers[5:-5], labels[5:-5], undecided=new)
    refitted, fresh = (train("default", papers, labels, undecided=new, last=start) for start in (last, None))
    assert refitted.estimator.experts_[0].changed_ == 10
    assert np.abs(refitted.score(new) - fresh.score(new)).mean() < 0.03
    assert refitted.metrics["roc_auc"] == pytest.approx(fresh.metrics["roc_auc"], abs=0.02)


def test_a_refit_stays_calibrated_when_the_undecided_papers_are_of_another_mix():
    papers, labels = generate(300, clarity=0.7)
    backlog, _ = generate(1500, clarity=0.7, prevalence=0.02, seed=1)
    last = train("default", papers[1:], labels[1:])
    refitted, fresh = (train("default", papers, labels, undecided=backlog, last=start) for start in (last, None))
    assert refitted.score(backlog) == pytest.approx(fresh.score(backlog), abs=0.1)


@pytest.mark.parametrize("field", ["sections", "mesh"])
def test_a_body_or_headings_teach_but_having_them_is_no_evidence(field):
    def held(papers, has):
        def source(text):
            return [("Methods", text)] if field == "sections" else text.split()

        return [
            replace(without_pdf(paper), **{field: source(" ".join(paper.captions)) if has_it else ()})
            for paper, has_it in zip(papers, has, strict=True)
        ]

    def scores(signal):
        (papers, labels), (new, truth) = generate(400, signal), generate(200, signal, seed=1)
        model = train("default", held(papers, labels | (np.arange(400) % 5 == 0)), labels)
        return truth, *(model.score(held(new, [has] * 200)) for has in (True, False))

    truth, with_it, _ = scores([CAPTIONS])
    assert roc_auc_score(truth, with_it) > 0.9
    _, with_it, without = scores([])
    assert with_it.mean() == pytest.approx(without.mean(), abs=0.1)
