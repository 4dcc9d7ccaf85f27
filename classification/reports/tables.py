"""A report's results as rows, for its pages and for downloading."""

from collections.abc import Callable, Iterator
from typing import Any

from classification.methods.evaluation.measures import MEASURES
from classification.methods.evidence import SOURCE_NAMES
from documents.extraction.panel_types import TYPE_NAMES, types_in

Results = dict[str, Any]
Rows = Iterator[dict[str, Any]]

RULES = {"cutoff": "At the cut-off", "likely": "At a score of 0.5"}


def finders(region: Results) -> str:
    names = [SOURCE_NAMES[source] for source in region["sources"]]
    return (f"Only {names[0]}" if len(names) == 1 else " + ".join(names) or "no source").capitalize()


def comparable(results: Results) -> list[Results]:
    """The first method, and those that scored the same papers as it."""
    first, *others = results["methods"]
    return [first, *(other for other in others if other["against_first"] and other["unscored"] == first["unscored"])]


def measures(results: Results) -> Rows:
    for method in results["methods"]:
        figures = {f"{name}_{kind}": method[kind][name] for name in MEASURES for kind in ("mean", "deviation")}
        yield {"method": method["title"], **figures, "cutoff": method["cutoff"], "unscored": method["unscored"]}


def folds(results: Results) -> Rows:
    columns = ("round", "fold", "train_size", "test_size", "cutoff", *MEASURES)
    for method in results["methods"]:
        for fold in method["folds"]:
            yield {"method": method["title"], **{name: fold[name] for name in columns}}


def significance(results: Results) -> Rows:
    first, *others = comparable(results)
    for method in others:
        for name in MEASURES:
            yield {
                "method": method["title"],
                "against": first["title"],
                "measure": name,
                **method["against_first"][name],
            }


def _points(curve: str) -> Callable[[Results], Rows]:
    def rows(results: Results) -> Rows:
        for method in results["methods"]:
            for point in zip(*method[curve].values(), strict=True):
                yield {"method": method["title"], **dict(zip(method[curve], point, strict=True))}

    return rows


def expected(results: Results) -> Rows:
    for method in results["methods"]:
        for point in method["expected"]:
            yield {"method": method["title"], **point, "rule": RULES[point["rule"]]}


def errors(results: Results) -> Rows:
    for method in results["methods"]:
        for kind, decision in (("missed", "relevant"), ("false_alarms", "irrelevant")):
            for error in method["errors"][kind]:
                yield {"method": method["title"], "decision": decision, **error}


def sources(results: Results) -> Rows:
    for method in results["methods"]:
        for region in method["found_by"]:
            for paper in region["papers"]:
                yield {"method": method["title"], "found_by": finders(region), "paper": paper}


def figure_words(results: Results) -> Rows:
    for word in results["figure_words"]:
        # The types are spelled out, because a spreadsheet drops the bits' leading zeros.
        types = "; ".join(TYPE_NAMES[name] for name in types_in(word["name"]))
        yield {"figure_word": word["name"], "panel_types": types, **_without(word, "name", "examples")}


def terms(results: Results) -> Rows:
    for source, statistics in results["terms"].items():
        for term in statistics:
            yield {"source": source, "term": term["name"], **_without(term, "name")}


def _without(row: Results, *names: str) -> Results:
    return {name: value for name, value in row.items() if name not in names}


TABLES: dict[str, Callable[[Results], Rows]] = {
    "measures": measures,
    "folds": folds,
    "significance": significance,
    "curves": _points("curve"),
    "calibration": _points("calibration"),
    "expected": expected,
    "errors": errors,
    "sources": sources,
    "figure-words": figure_words,
    "terms": terms,
}
