"""A report's results as plotly figures."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from classification.reports.tables import finders

Results = dict[str, Any]
Chart = dict[str, Any]

SHARE_RANGE = [-0.01, 1.02]  # so that a line along the edge is drawn whole
DASHES, COLOURS = ("solid", "dash", "dot"), 7  # lines are told apart by their dashes once the colours run out
CHANCE = {"type": "line", "x0": 0, "y0": 0, "x1": 1, "y1": 1, "line": {"color": "#888", "width": 1, "dash": "dot"}}


def precision_recall(results: Results) -> Chart:
    lines = ((method["curve"]["recall"], method["curve"]["precision"]) for method in results["methods"])
    return _lines(results, lines, "Recall", "Precision")


def recall_against_reading(results: Results) -> Chart:
    lines = (([0, *method["curve"]["share_read"]], [0, *method["curve"]["recall"]]) for method in results["methods"])
    return _lines(results, lines, "Papers read", "Recall", shapes=[CHANCE])


def calibration(results: Results) -> Chart:
    bins = [method["calibration"] for method in results["methods"]]
    lines = ((points["mean_score"], points["share_relevant"]) for points in bins)
    chart = _lines(results, lines, "Score", "Relevant", shapes=[CHANCE])
    for line, points in zip(chart["data"], bins, strict=True):
        line |= {"mode": "lines+markers", "text": points["papers"]}
        line["hovertemplate"] += "<br>Papers: %{text:,}"
    return chart


def expected_precision(results: Results) -> Chart:
    points = [[point for point in method["expected"] if point["rule"] == "cutoff"] for method in results["methods"]]
    lines = (([point["prevalence"] for point in line], [point["precision"] for point in line]) for line in points)
    chart = _lines(results, lines, "Prevalence", "Precision")
    ticks = [0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5]
    chart["layout"]["xaxis"] |= {
        "type": "log",
        "range": [math.log10(points[0][0]["prevalence"]) - 0.02, 0],
        "tickvals": ticks,
        "tickformat": ".1~%",
    }
    return chart


def found_by(method: Results) -> Chart:
    regions = method["found_by"][::-1]
    counts = [len(region["papers"]) for region in regions]
    bars = {"type": "bar", "orientation": "h", "x": counts, "y": [finders(region) for region in regions]}
    return {
        "data": [bars | {"text": counts, "textposition": "outside", "cliponaxis": False, "hoverinfo": "skip"}],
        "layout": {"xaxis": {"title": {"text": "Relevant papers"}}, "yaxis": {"ticksuffix": "  "}, "bargap": 0.45},
    }


def _lines(results: Results, lines: Iterable[tuple[Sequence, Sequence]], x: str, y: str, **layout: Any) -> Chart:
    data = [
        {
            "name": method["title"],
            "x": xs,
            "y": ys,
            "mode": "lines",
            "line": {"dash": DASHES[number // COLOURS]},
            "hovertemplate": f"{x}: %{{x:.1%}}<br>{y}: %{{y:.1%}}",
        }
        for number, (method, (xs, ys)) in enumerate(zip(results["methods"], lines, strict=True))
    ]
    height = 320 + 12 * len(data)  # room for the legend
    return {"data": data, "layout": {"xaxis": _share_axis(x), "yaxis": _share_axis(y), "height": height, **layout}}


def _share_axis(title: str) -> dict[str, Any]:
    return {"title": {"text": title}, "range": SHARE_RANGE, "tickformat": ".0%"}
