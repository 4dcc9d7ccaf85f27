"""The table of means and deviations that both papers print, and what it says in words."""

from typing import Any

from classification.reports.tables import MEASURES, Results

SIGNIFICANT = 0.05
DECIDING_MEASURE = "average_precision"  # a queue is a ranking, so no single threshold should settle it


def comparison(results: Results) -> dict[str, Any]:
    methods = results["methods"]
    return {
        "measures": MEASURES.values(),
        "rows": [
            {"method": method, "cells": [_cell(method, name, methods) for name in MEASURES]} for method in methods
        ],
        "verdicts": [verdict(method, methods[0]) for method in methods[1:]],
    }


def verdict(method: Results, first: Results) -> str:
    test = method["against_first"][DECIDING_MEASURE]
    lead, p = test["difference"], test["p_corrected"]
    figures = f"average precision {method['mean'][DECIDING_MEASURE]:.3f} against {first['mean'][DECIDING_MEASURE]:.3f}"
    if method["unscored"] != first["unscored"]:
        return f"{method['title']} and {first['title']} cannot score the same papers, so their figures do not compare."
    if p is None:
        return f"{method['title']} against {first['title']}: {figures}. One test part cannot tell that from chance."
    judgement = "no differently from" if p >= SIGNIFICANT else "better than" if lead > 0 else "worse than"
    hedge = ", as far as these decisions can tell" if p >= SIGNIFICANT else ""
    return f"{method['title']} ranks {judgement} {first['title']}{hedge}: {figures}, {p_value(p)}."


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def _cell(method: Results, name: str, methods: list[Results]) -> dict[str, Any]:
    best = (max if MEASURES[name].more_is_better else min)(other["mean"][name] for other in methods)
    test = method["against_first"] and method["against_first"][name]
    cell = {
        "mean": method["mean"][name],
        "deviation": method["deviation"][name] if len(method["folds"]) > 1 else None,
        "is_best": len(methods) > 1 and method["mean"][name] == best,
    }
    if test and test["p_corrected"] is not None:
        cell["differs"] = test["p_corrected"] < SIGNIFICANT
        cell["test"] = {
            "difference": f"{test['difference']:+.3f}",
            "corrected": p_value(test["p_corrected"]),
            "two_sample": p_value(test["p_two_sample"]),
        }
    return cell
