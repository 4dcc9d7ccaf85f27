"""The page of numbers for whoever leads the groups, with its charts and its download."""

from collections import Counter
from datetime import date, timedelta
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from classification.views.downloads import download
from curation.periods import DAY_PICKER, PeriodForm, end_of, start_of
from curation.routing.numbers import GroupWork, Numbers, Work
from curation.visibility import open_topics, sighted

DEFAULT_PERIOD = timedelta(weeks=4)
LONGEST_IN_WEEKS = timedelta(weeks=30)  # a longer period is charted by month
DONE = ("read", "accepted", "curated")
COLOURS = {"arrived": "#777777", "read": "#33bbee", "set_aside": "#ee7733", "accepted": "#009988", "curated": "#aa4499"}


class NumbersForm(PeriodForm):
    start = forms.DateField(label="From", widget=DAY_PICKER)
    end = forms.DateField(label="To", widget=DAY_PICKER)


def row_of(kind: str, name: str, work: Work) -> dict[str, Any]:
    group = work if isinstance(work, GroupWork) else None
    lowest, likeliest, highest = group.recall.percents if group and group.recall else (None, None, None)
    return {
        "kind": kind,
        "name": name,
        "arrived": group and group.arrived,
        "read": len(work.read),
        "set_aside": group and group.set_aside,
        "accepted": len(work.accepted),
        "curated": len(work.curated),
        "median_days_to_decision": work.median_days,
        "recall_percent": likeliest if group and group.recall and group.recall.is_telling else None,
        "recall_lowest": lowest,
        "recall_highest": highest,
    }


def bars(labels: list[str], series: dict[str, list[int]], title: str = "") -> dict[str, Any]:
    data = [
        {
            "type": "bar",
            "name": name.replace("_", " ").capitalize(),
            "x": labels,
            "y": y,
            "marker": {"color": COLOURS[name]},
        }
        for name, y in series.items()
    ]
    return {"data": data, "layout": {"xaxis": {"type": "category", "title": {"text": title}}}}


def over_time(days: dict[date, Work]) -> dict[str, Any]:
    first, last = min(days), max(days)
    by_month = last - first > LONGEST_IN_WEEKS

    def label(day: date) -> str:
        return f"{day:%b %Y}" if by_month else f"{day - timedelta(day.weekday()):%d %b}"

    counts = Counter[tuple[str, str]]()
    for day, work in days.items():
        counts.update({(label(day), name): len(getattr(work, name)) for name in DONE})
    labels = list(dict.fromkeys(label(first + timedelta(n)) for n in range((last - first).days + 1)))
    series = {name: [counts[one, name] for one in labels] for name in DONE}
    return bars(labels, series, "Month" if by_month else "Week beginning")


@require_safe
def numbers(request: HttpRequest) -> HttpResponse:
    today = timezone.localdate()
    usual = {"start": today - DEFAULT_PERIOD + timedelta(days=1), "end": today}
    form = NumbersForm({name: request.GET.get(name) or day.isoformat() for name, day in usual.items()})
    if not form.is_valid():
        return render(request, "routing/numbers.html", {"form": form})
    start, end = form.cleaned_data["start"], form.cleaned_data["end"]
    topics = list(open_topics(request.user))
    counted = Numbers(sighted(topics, request.user), start_of(start), end_of(end))
    groups = [row_of("group", topic.name, work) for topic, work in counted.groups.items()]
    curators = [row_of("curator", name, counted.curators[name]) for name in sorted(counted.curators, key=str.casefold)]
    if "download" in request.GET:
        return download(f"numbers-{start}-to-{end}", [*groups, *curators])
    context = {
        "form": form,
        "groups": groups,
        "curators": curators,
        "omits_blind": len(groups) < len(topics),
        "by_group": bars([row["name"] for row in groups], {name: [row[name] for row in groups] for name in COLOURS}),
        "over_time": over_time(counted.days) if counted.days else None,
    }
    return render(request, "routing/numbers.html", context)
