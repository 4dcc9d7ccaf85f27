"""What every method must do."""

import subprocess
import sys

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_score

from classification.methods import storage
from classification.methods.building import build
from classification.methods.catalog import METHODS, resolve_options
from classification.methods.errors import TrainingError
from classification.methods.evidence import FIGURES, SOURCE_FIELDS, Evidence
from classification.methods.published.forest import Forest
from classification.methods.training import train
from tests.classification.methods.generated import generate, needs_gensim, runnable, without_pdf

PAPERS, LABELS = generate(160)
NEW_PAPERS, NEW_LABELS = generate(300, seed=1)


@pytest.fixture(scope="module", autouse=True)
def small_forests():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("classification.methods.building.Forest", lambda: Forest(trees=100))
        yield


@pytest.fixture(scope="module", params=runnable(METHODS))
def trained(request):
    return train(request.param, PAPERS, LABELS)


def test_it_finds_the_label_and_its_cutoff_keeps_most_relevant_papers(trained):
    scores = trained.score(NEW_PAPERS)
    assert roc_auc_score(NEW_LABELS, scores) > 0.9
    assert np.mean(scores[NEW_LABELS == 1] >= trained.cutoff) > 0.85
    assert scores.mean() == pytest.approx(0.5, abs=0.1)


def test_a_stored_model_scores_and_explains_as_before(trained):
    loaded = storage.loads(storage.dumps(trained))
    assert loaded.score(NEW_PAPERS[:20]) == pytest.approx(trained.score(NEW_PAPERS[:20]))
    assert loaded.explain(NEW_PAPERS[0]) == trained.explain(NEW_PAPERS[0])
    assert (loaded.cutoff, loaded.metrics) == (trained.cutoff, trained.metrics)


def test_a_score_does_not_depend_on_the_papers_scored_with_it(trained):
    papers = [NEW_PAPERS[0], Evidence(), without_pdf(NEW_PAPERS[-1]), Evidence(title="β", captions=["?"])]
    alone = [trained.score([paper])[0] for paper in papers]
    assert trained.score(papers) == pytest.approx(alone, abs=1e-5, nan_ok=True)


def test_a_paper_with_nothing_to_go_on_has_no_score(trained):
    assert np.isnan(trained.score([Evidence(), Evidence(title=" - ", captions=[""], year=2020)])).all()
    assert len(trained.score([])) == 0
    explanation = trained.explain(Evidence())
    assert (explanation.missing, explanation.contributions, explanation.source_scores) == (trained.sources, [], {})


@pytest.mark.parametrize("method", runnable(METHODS))
def test_shuffled_labels_teach_nothing(method):
    shuffled = np.random.default_rng(0).permutation(LABELS)
    unrelated = np.random.default_rng(1).permutation(NEW_LABELS)
    model = train(method, PAPERS, shuffled)
    assert model.metrics["roc_auc"] == pytest.approx(0.5, abs=0.15)
    assert roc_auc_score(unrelated, model.score(NEW_PAPERS)) == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("method", runnable(METHODS))
def test_two_labels_are_enough(method):
    model = train(method, [PAPERS[0], PAPERS[-1]], [1, 0])
    assert not np.isnan(model.score(NEW_PAPERS[:5])).any()
    assert (model.cutoff, model.metrics) == (0, {})


@pytest.mark.parametrize("method", runnable(METHODS))
def test_an_absent_source_gets_a_plain_message(method):
    fields = [name for source in METHODS[method].sources for name in SOURCE_FIELDS[source]]
    with pytest.raises(TrainingError, match="needs"):
        train(method, [paper.without(*fields) for paper in PAPERS], LABELS)


@pytest.mark.parametrize("method", runnable(["c_img", "combv", "combc", "default"]))
def test_a_label_that_only_figures_carry_is_found(method):
    model = train(method, *generate(200, signal=[FIGURES]))
    papers, labels = generate(200, signal=[FIGURES], seed=1)
    assert roc_auc_score(labels, model.score(papers)) > 0.9
    assert roc_auc_score(labels, model.score_by_source(papers)[FIGURES]) > 0.9


@pytest.mark.parametrize("method", runnable(["combv", "combc", "default"]))
def test_holding_pdfs_mostly_for_kept_papers_is_no_shortcut(method):
    papers, labels = generate(400, signal=())
    held = [paper if labels[i] or i % 5 == 0 else without_pdf(paper) for i, paper in enumerate(papers)]
    model = train(method, held, labels)
    new, _ = generate(200, signal=(), seed=1)
    assert model.score(new).mean() == pytest.approx(model.score(list(map(without_pdf, new))).mean(), abs=0.1)
    assert model.metrics["roc_auc"] < 0.7  # the shortcut would give 0.9


def test_a_method_is_a_scikit_learn_classifier():
    estimator = build("nb", resolve_options("nb"), PAPERS, LABELS)
    assert cross_val_score(estimator, PAPERS, LABELS, scoring="f1", cv=3).min() > 0.85


@needs_gensim
def test_web_processes_load_and_explain_without_torch_or_gensim(tmp_path):
    (tmp_path / "model").write_bytes(storage.dumps(train("hrnn", PAPERS[::8], LABELS[::8])))
    script = """if True:
        import sys
        import classification.methods.catalog, classification.methods.libraries
        assert not {"numpy", "sklearn"} & set(sys.modules)
        from classification.methods import evidence, storage
        storage.loads(open(sys.argv[1], "rb").read()).explain(evidence.Evidence(title="Limb"))
        assert not {"torch", "gensim"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", script, tmp_path / "model"], check=True)
