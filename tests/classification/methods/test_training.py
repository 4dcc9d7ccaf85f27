import sys
from contextlib import nullcontext
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
import skops.io
from scipy.special import expit, logit, ndtr

from classification.methods import storage
from classification.methods.default.model import DefaultModel
from classification.methods.errors import TrainingError
from classification.methods.track_record import TrackRecord
from classification.methods.training import train
from tests.classification.methods.generated import generate, without_pdf

PAPERS, LABELS = generate(20)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"method": "nb", "labels": [1] * 20}, "20 relevant and 0 irrelevant"),
        ({"papers": [], "labels": []}, "needs a description"),
        ({"labels": [0] * 20, "description": "The papers"}, "needs a description"),
        ({"labels": [2] * 20}, "1 or 0"),
        ({"target_recall": 95}, "at most 1"),
        ({"method": "bert"}, "no method “bert”"),
        ({"options": {"trees": 5}}, "no option “trees”"),
        ({"method": "nb", "options": {"text": "body"}}, "must be auto or abstract"),
        ({"method": "nb", "options": {"match_negatives": "no"}}, "true or false"),
    ],
)
def test_what_cannot_be_trained_says_why(changes, message):
    with pytest.raises(TrainingError, match=message):
        train(**{"method": "default", "papers": PAPERS, "labels": LABELS} | changes)


def test_progress_names_each_source():
    steps = []
    train("default", PAPERS, LABELS, progress=lambda share, step: steps.append((round(share, 2), step)))
    assert steps[2:4] == [(0.4, "Learning from captions"), (0.6, "Learning from figures")]


@pytest.mark.parametrize("relevant", [5, 25, 80, 400])
@pytest.mark.parametrize("target", [0.8, 0.95])
def test_new_relevant_papers_reach_the_cutoff_as_often_as_asked(relevant, target):
    random, labels = np.random.default_rng(0), np.repeat([1, 0], [relevant, 5 * relevant])

    def recall():
        scores = expit(random.normal(2 * labels) - 2)  # relevant papers' log-odds are standard normal
        return ndtr(-logit(TrackRecord.of_history(labels).with_unseen(scores).cutoff(target)))

    assert target - 0.005 < np.mean([recall() for _ in range(200)]) < target + 0.07


def test_full_recall_cuts_nothing_off():
    assert train("default", PAPERS, LABELS, target_recall=1).cutoff == 0


def test_an_audit_corrects_a_cutoff_that_the_top_of_the_queue_flattered():
    papers, labels = generate(3000, clarity=0.75)
    papers = list(map(without_pdf, papers))
    scores = train("default", *generate(300, clarity=0.75, seed=1)).score(papers)
    ranked, rest = np.split(np.argsort(-scores), [1200])
    drawn, unread = np.split(np.random.default_rng(0).permutation(rest), [100])
    decided = np.append(ranked, drawn)

    def recall(chance):
        record = replace(TrackRecord.of_history(labels[decided]), chance=np.repeat([1, chance], [1200, 100]))
        undecided = [papers[i] for i in unread]
        model = train("default", [papers[i] for i in decided], labels[decided], record, undecided=undecided)
        return np.mean(model.score(papers)[labels == 1] >= model.cutoff)

    assert recall(1) < 0.9 < 0.92 < recall(100 / len(rest))


@pytest.mark.parametrize("data", [b"", b"PK\x03\x04 cut short", skops.io.dumps([1]), skops.io.dumps(Fraction(1, 2))])
def test_bytes_that_are_not_our_model_are_refused(data):
    with pytest.raises(storage.UnreadableModel):
        storage.loads(data)


def test_a_model_of_another_format_is_refused(monkeypatch):
    data = storage.dumps(train("default", PAPERS, LABELS))
    monkeypatch.setattr(storage, "FORMAT", storage.FORMAT + 1)
    with pytest.raises(storage.UnreadableModel, match="models differ"):
        storage.loads(data)


def test_a_model_still_loads_when_its_class_has_moved(monkeypatch):
    model = train("default", PAPERS, LABELS)
    with monkeypatch.context() as before_the_move:
        before_the_move.setattr(DefaultModel, "__module__", "classification.methods.elsewhere")
        data = storage.dumps(model)
    assert storage.loads(data).score(PAPERS) == pytest.approx(model.score(PAPERS))


@pytest.mark.parametrize(
    ("method", "library", "loads"),
    [("nb", "scikit-learn", False), ("default", "scikit-learn", True), ("default", "PyStemmer", False)],
)
def test_a_model_is_refused_after_a_new_release_of_a_library_that_it_relies_on(method, library, loads):
    model = train(method, PAPERS, LABELS)
    model.versions[library] += "9"
    storage.loads(storage.dumps(model))
    model.versions[library] = "0.1.0"
    with nullcontext() if loads else pytest.raises(storage.UnreadableModel, match=f"{library} 0.1.0, not"):
        storage.loads(storage.dumps(model))


def test_without_gensim_only_the_methods_that_need_it_say_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    assert "gensim" not in train("default", PAPERS, LABELS).versions
    with pytest.raises(TrainingError, match="gensim, which is not installed"):
        train("c_ta", PAPERS, LABELS)
