"""Working out a report's results. They are stored as JSON, so that showing them needs no learning library."""

import random
from collections import Counter
from typing import Any

import numpy as np

from classification.lifecycle.cutoffs import track_record
from classification.lifecycle.examples import Examples, examples_from, firm_decisions
from classification.lifecycle.recipe import Recipe
from classification.methods.blend import LIKELY
from classification.methods.catalog import ALL_SOURCES
from classification.methods.errors import TrainingError
from classification.methods.evaluation import curves
from classification.methods.evaluation.assessment import Assessment, assess
from classification.methods.evaluation.distinguishing import figure_word_statistics, term_statistics
from classification.methods.evaluation.protocols import Fold, make_folds
from classification.methods.evaluation.significance import compare
from classification.methods.evidence import ABSTRACT, CAPTIONS
from classification.methods.track_record import TrackRecord
from classification.models import Report, Topic
from classification.ranking.second_guessing import unseen_scores
from documents.models import Figure
from jobs.registry import report_progress

PREVALENCES = (0.005, 0.01, 0.02, 0.035, 0.05, 0.1, 0.2, 0.35, 0.5)
MOST_PAPERS_FOR_TERMS = 3000  # of each kind: every pair of words is counted, in memory
TERMS_EACH_WAY = 100
ILLUSTRATED_WORDS, EXAMPLES_OF_A_WORD = 25, 3
PAPERS_SEARCHED_FOR_EXAMPLES = 50


def measure(report: Report) -> dict[str, Any]:
    topic = report.topic
    examples = examples_from(topic, firm_decisions(topic))
    folds = make_folds(report.protocol, examples.papers, examples.labels, report.folds, report.rounds)
    records = {recipe.method: track_record(topic, recipe.method, examples.decisions) for recipe in report.recipes}
    weights = 1 / records[report.recipes[0].method].chance
    prevalence, basis = _prevalence(report, examples, weights)
    assessed, refused = [], []
    for recipe in report.recipes:
        try:
            assessed.append((recipe, _assess(recipe, examples, folds, records[recipe.method])))
        except TrainingError as error:
            refused.append({"title": recipe.title, "problem": str(error)})
    if not assessed:
        raise TrainingError(" ".join(f"{method['title']}: {method['problem']}" for method in refused))
    _, baseline = assessed[0]
    report_progress("Counting Figure-words and terms")
    return {
        "relevant": examples.labels.count(1),
        "irrelevant": examples.labels.count(0),
        "origins": Counter(examples.origins),
        "test_parts": len(folds),
        "target_recall": topic.target_recall,
        "in_use": _in_use(topic, assessed, examples, prevalence, weights),
        "prevalence": prevalence,
        "prevalence_basis": basis,
        "methods": [
            {"title": recipe.title, "against_first": _against(found, baseline)}
            | _summary(found, examples, folds, prevalence, weights)
            for recipe, found in assessed
        ],
        "refused": refused,
        "figure_words": _figure_words(examples),
        "terms": _terms(examples),
    }


def _assess(recipe: Recipe, examples: Examples, folds: list[Fold], record: TrackRecord) -> Assessment:
    return assess(
        recipe.method,
        examples.papers,
        examples.labels,
        folds,
        record,
        examples.topic.target_recall,
        recipe.all_options,
        progress=lambda _share, step: report_progress(f"{recipe.title}: {step}"),
        description=examples.topic.description,
    )


def _against(found: Assessment, baseline: Assessment) -> dict[str, Any] | None:
    ours, theirs = ([score is None for score in each["scores"]] for each in (found, baseline))
    return compare(found, baseline) if found is not baseline and ours == theirs else None


def _prevalence(report: Report, examples: Examples, weights: np.ndarray) -> tuple[float, str]:
    if report.prevalence is not None:
        return report.prevalence, "as given"
    basis = "as among the decided papers" + (" and those that the audit stands for" if weights.max() > 1 else "")
    return float(np.average(examples.labels, weights=weights)), basis


def _in_use(
    topic: Topic, assessed: list[tuple[Recipe, Assessment]], examples: Examples, prevalence: float, weights: np.ndarray
) -> dict[str, Any] | None:
    """The very cut-off that sorts the topic's papers now, laid on the held-out scores that Disagreements goes by."""
    model = topic.model
    found = next((found for recipe, found in assessed if model and recipe == model.recipe), None)
    if not model or not found or (own_cutoff := model.own_score(model.cutoff)) is None:
        return None
    unseen = unseen_scores(model)
    scores = [unseen.get(pk, in_report) for pk, in_report in zip(examples.paper_ids, found["scores"], strict=True)]
    point = curves.at_threshold(examples.labels, scores, own_cutoff, prevalence, weights)
    return {"model": str(model), "cutoff": model.cutoff, "provisional": model.cutoff_is_provisional, **point}


def _summary(
    found: Assessment, examples: Examples, folds: list[Fold], prevalence: float, weights: np.ndarray
) -> dict[str, Any]:
    labels, scores, ids = examples.labels, found["scores"], examples.paper_ids
    over_cutoff = _over_cutoff(found, folds)
    # Only papers with every source are counted, and many lack a body or MeSH headings.
    by_source = {source: alone for source, alone in found["source_scores"].items() if source in ALL_SOURCES}
    regions = curves.found_by(labels, by_source) if len(by_source) > 1 else []
    return {
        "mean": found["mean"],
        "deviation": found["deviation"],
        "folds": found["folds"],
        "cutoff": found["cutoff"],
        "unscored": found["unscored"],
        "curve": curves.threshold_curve(labels, scores, prevalence, weights),
        "calibration": curves.calibration_curve(labels, scores),
        "expected": [
            {"prevalence": share, "rule": rule, **curves.at_threshold(labels, values, threshold, share, weights)}
            for share in sorted({prevalence, *PREVALENCES})
            for rule, values, threshold in (("cutoff", over_cutoff, 0), ("likely", scores, LIKELY))
        ],
        "errors": {
            kind: [{"paper": ids[i], "score": scores[i], "below_cutoff": bool(over_cutoff[i] < 0)} for i in positions]
            for kind, positions in curves.errors(labels, scores).items()
        },
        "found_by": [
            {"sources": region["sources"], "papers": [ids[i] for i in region["papers"]]} for region in regions
        ],
    }


def _over_cutoff(found: Assessment, folds: list[Fold]) -> np.ndarray:
    """Each score less the cut-off of the model that gave it: another fold's cut-off has seen the paper."""
    cutoffs = np.full(len(found["scores"]), found["cutoff"])
    for measured in found["folds"]:
        if measured["round"] == 0:
            cutoffs[folds[int(measured["fold"])].test] = measured["cutoff"]
    return np.array(found["scores"], float) - cutoffs


def _figure_words(examples: Examples) -> list[dict[str, Any]]:
    words = figure_word_statistics(examples.papers, examples.labels)
    return [
        {
            **word,
            "examples": _example_figures(word["name"], word["z"] > 0, examples) if rank < ILLUSTRATED_WORDS else [],
        }
        for rank, word in enumerate(words)
    ]


def _example_figures(word: str, relevant: bool, examples: Examples) -> list[int]:
    """Each from another paper of the class that the Figure-word speaks for."""
    holders = [
        paper_id
        for paper_id, paper, label in zip(examples.paper_ids, examples.papers, examples.labels, strict=True)
        if label == relevant and word in paper.figure_words
    ]
    pictured = Figure.objects.filter(paper__in=holders[-PAPERS_SEARCHED_FOR_EXAMPLES:], figure_word=word, shown=True)
    one_a_paper = dict(pictured.exclude(thumbnail="").order_by("pk").values_list("paper", "pk"))
    return list(one_a_paper.values())[:EXAMPLES_OF_A_WORD]


def _terms(examples: Examples) -> dict[str, list]:
    papers, labels = [], []
    for kind in (0, 1):
        alike = [paper for paper, label in zip(examples.papers, examples.labels, strict=True) if label == kind]
        chosen = random.Random(0).sample(alike, min(len(alike), MOST_PAPERS_FOR_TERMS))
        papers += chosen
        labels += [kind] * len(chosen)
    return {source: term_statistics(papers, labels, source, TERMS_EACH_WAY) for source in (ABSTRACT, CAPTIONS)}
