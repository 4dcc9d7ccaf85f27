import json
from collections import Counter

import numpy as np
import pytest
from scipy import stats
from sklearn.model_selection import StratifiedKFold

from classification.methods.errors import TrainingError
from classification.methods.evaluation import curves
from classification.methods.evaluation.assessment import assess
from classification.methods.evaluation.distinguishing import figure_word_statistics, term_statistics
from classification.methods.evaluation.metrics import measure
from classification.methods.evaluation.protocols import make_folds
from classification.methods.evaluation.significance import compare
from classification.methods.evaluation.simulation import simulate
from classification.methods.evidence import Evidence
from classification.methods.training import train
from tests.classification.methods.generated import TELLING_WORDS, generate, without_pdf

PAPERS, LABELS = generate(100, clarity=0.75)
FOLDS = make_folds("cross_validation", PAPERS, LABELS, folds=3, rounds=2)


@pytest.fixture(scope="module")
def assessment():
    return assess("default", PAPERS, LABELS, FOLDS)


def test_round_r_is_scikit_learns_stratified_split_with_seed_r():
    expected = StratifiedKFold(3, shuffle=True, random_state=1).split(LABELS, LABELS)
    assert [fold.test.tolist() for fold in FOLDS[3:]] == [test.tolist() for _, test in expected]


def test_halves_match_in_class_and_year():
    (fold,) = make_folds("half_and_half", PAPERS, LABELS, rounds=1)
    first, second = (Counter((PAPERS[i].year, LABELS[i]) for i in part) for part in (fold.train, fold.test))
    assert sorted([*fold.train, *fold.test]) == list(range(100))
    assert max(abs(first[key] - second[key]) for key in first | second) <= 1


def test_recent_papers_are_tested_on_earlier_ones_and_undated_ones_sit_out():
    papers = [PAPERS[0].without("year"), *PAPERS[1:]]
    (fold,) = make_folds("past_to_recent", papers, LABELS)
    assert {papers[i].year for i in fold.test} == {2019}
    assert {papers[i].year for i in fold.train} == {2015, 2016, 2017, 2018}


@pytest.mark.parametrize(
    ("protocol", "labels", "message"),
    [
        ("cross_validation", [1, 1, 0, 0], "5 folds need at least 5 relevant"),
        ("half_and_half", [1, 0, 0, 0], "part needs relevant and irrelevant"),
        ("past_to_recent", [1, 1, 0, 0], "two publication years"),
    ],
)
def test_too_little_for_a_protocol_says_why(protocol, labels, message):
    with pytest.raises(TrainingError, match=message):
        make_folds(protocol, [Evidence(title="Limb")] * 4, labels)


def test_metrics_of_a_worked_example():
    measured = measure(
        np.array([1, 0, 1, 0, 1, 0, 1]), np.array([0.9, 0.8, 0.7, 0.6, 0.3, 0.1, np.nan]), 0.3, np.ones(7)
    )
    assert measured == pytest.approx(
        {
            "precision": 2 / 4,
            "recall": 2 / 3,
            "f1": 4 / 7,
            "accuracy": 3 / 6,
            "average_precision": (1 + 2 / 3 + 3 / 5) / 3,
            "roc_auc": 6 / 9,
            "utility_10": 18 / 30,
            "utility_20": 38 / 60,
            "recall_at_cutoff": 1,
            "share_above_cutoff": 5 / 6,
        }
    )


def test_an_assessment_is_plain_data_from_the_very_models_that_training_gives(assessment):
    fold = FOLDS[0]
    model = train("default", [PAPERS[i] for i in fold.train], LABELS[fold.train])
    assert [assessment["scores"][i] for i in fold.test] == model.score([PAPERS[i] for i in fold.test]).tolist()
    assert assessment["folds"][0]["cutoff"] == model.cutoff
    assert json.loads(json.dumps(assessment, allow_nan=False)) == assessment


def test_papers_that_a_method_cannot_score_are_counted():
    assessment = assess("c_img", [*map(without_pdf, PAPERS[:7]), *PAPERS[7:]], LABELS, FOLDS)
    assert (assessment["unscored"], assessment["scores"][:7]) == (7, [None] * 7)


def test_the_corrected_test_is_the_paired_test_with_a_wider_variance(assessment):
    other = assess("c_img", PAPERS, LABELS, FOLDS)
    ours, theirs = ([fold["roc_auc"] for fold in each["folds"]] for each in (assessment, other))
    comparison = compare(assessment, other)["roc_auc"]
    assert comparison["p_two_sample"] == pytest.approx(stats.ttest_ind(ours, theirs).pvalue)
    corrected_t = stats.ttest_rel(ours, theirs).statistic / np.sqrt(1 + 6 / 2)  # six folds, each half its training part
    assert comparison["p_corrected"] == pytest.approx(2 * stats.t.sf(abs(corrected_t), 5), rel=0.01)
    assert compare(other, other)["f1"] == {"difference": 0, "p_two_sample": 1, "p_corrected": 1}


def test_one_fold_gives_no_p_value():
    single = assess("c_img", PAPERS, LABELS, FOLDS[:1])
    assert compare(single, single)["f1"]["p_corrected"] is None


def test_curves_and_errors_of_a_worked_example():
    labels, scores = [1, 0, 1, 0, 1], [0.95, 0.9, 0.2, 0.2, None]
    assert curves.threshold_curve(labels, scores) == {
        "threshold": [0.95, 0.9, 0.2],
        "precision": [1, 0.5, 0.5],
        "recall": [0.5, 0.5, 1],
        "share_read": [0.25, 0.5, 1],
    }
    assert curves.calibration_curve(labels, scores)["papers"] == [2, 2]
    assert curves.errors(labels, scores) == {"missed": [2], "false_alarms": [1]}


def test_combvs_precision_falls_to_23_percent_at_gxds_prevalence():
    labels, scores = [1] * 1000 + [0] * 1000, [1] * 910 + [0] * 90 + [1] * 108 + [0] * 892
    assert curves.at_threshold(labels, scores, 0.5)["precision"] == pytest.approx(0.894, abs=0.001)
    assert curves.at_threshold(labels, scores, 0.5, prevalence=0.035)["precision"] == pytest.approx(0.234, abs=0.001)


def test_relevant_papers_are_grouped_by_the_sources_that_find_them():
    scores = {"abstract": [0.9, 0.1, 0.1, 0.9, 0.9], "figures": [0.9, 0.9, 0.1, None, 0.1]}
    assert curves.found_by([1, 1, 1, 1, 0], scores) == [
        {"sources": [], "papers": [2]},
        {"sources": ["figures"], "papers": [1]},
        {"sources": ["abstract", "figures"], "papers": [0]},
    ]


def test_figure_words_are_counted_among_the_papers_that_have_figures():
    mount, blot = "00000001000", "00000000100"
    papers = [Evidence(figure_words=words) for words in ([mount, mount, blot], [mount], [blot], [])]
    first, second = figure_word_statistics(papers, [1, 1, 0, 0])
    assert (first["name"], first["relevant_papers"], first["relevant_figures"]) == (mount, 2, 3)
    assert first["z"] > 0 > second["z"]
    assert second["irrelevant_share"] == 1
    assert figure_word_statistics(papers, [1, 1, 1, 0]) == []


def test_the_telling_terms_come_first():
    rows = term_statistics(*generate(200), limit=4)
    assert {row["name"] for row in rows if row["z"] > 0} == set(TELLING_WORDS[1])
    assert len(rows) == 8


def test_screening_saves_work_only_where_there_is_something_to_learn():
    telling, labels = generate(150, prevalence=0.14, clarity=1)
    assert simulate(telling, labels)["wss95"] > 0.7
    # All alike, and sorted by label: position must not break the ties.
    assert simulate([Evidence(title="Erratum")] * 150, labels)["wss95"] < 0.15
