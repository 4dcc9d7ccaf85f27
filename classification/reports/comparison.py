"""The table of means and deviations that both papers print, and what it says in words."""

from typing import Any

from classification.methods.evaluation.measures import MEASURES
from classification.reports.tables import Results, comparable

SIGNIFICANT = 0.05
DECIDING_MEASURE = "average_precision"  # a queue is a ranking, so no single threshold should settle it


def comparison(results: Results) -> dict[str, Any]:
    methods, rivals = results["methods"], comparable(results)
    return {
        "measures": MEASURES.values(),
        "rows": [{"method": method, "cells": [_cell(method, name, rivals) for name in MEASURES]} for method in methods],
        "verdicts": [verdict(method, rivals) for method in methods[1:]],
        "has_rivals": len(rivals) > 1,
    }


def verdict(method: Results, rivals: list[Results]) -> str:
    first = rivals[0]
    if method not in rivals:
        return f"{method['title']} and {first['title']} cannot score the same papers, so their figures do not compare."
    ours, theirs = (f"{each['mean'][DECIDING_MEASURE]:.3f}" for each in (method, first))
    if ours == theirs:
        return f"{method['title']} ranks as well as {first['title']}: average precision {ours}."
    p = method["against_first"][DECIDING_MEASURE]["p_corrected"]
    if p is None:
        chance = ". One test part cannot tell that from chance"
    else:
        chance = f" ({p_value(p)})" if p < SIGNIFICANT else f". The gap could be chance ({p_value(p)})"
    direction = "better" if ours > theirs else "worse"
    return (
        f"{method['title']} ranks {direction} than {first['title']}: average precision {ours} against {theirs}{chance}."
    )


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def _cell(method: Results, name: str, rivals: list[Results]) -> dict[str, Any]:
    best = (max if MEASURES[name].more_is_better else min)(rival["mean"][name] for rival in rivals)
    test = method in rivals[1:] and method["against_first"][name]
    cell = {
        "mean": method["mean"][name],
        "deviation": method["deviation"][name] if len(method["folds"]) > 1 else None,
        "is_best": len(rivals) > 1 and method in rivals and method["mean"][name] == best,
    }
    if test and test["p_corrected"] is not None:
        cell["differs"] = test["p_corrected"] < SIGNIFICANT
        cell["test"] = {
            "difference": f"{test['difference']:+.3f}",
            "corrected": p_value(test["p_corrected"]),
            "two_sample": p_value(test["p_two_sample"]),
        }
    return cell
