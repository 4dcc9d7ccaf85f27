"""Asking for reports, and reading them."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from classification.forms import ReportForm
from classification.lifecycle.examples import count_decisions
from classification.methods.errors import TrainingError
from classification.methods.evidence import SOURCE_NAMES
from classification.models import Report, Topic, Verdict
from classification.reports import charts
from classification.reports.comparison import comparison
from classification.reports.running import delete_report, make_report, request_report
from classification.reports.tables import TABLES, Results, finders
from classification.topics.access import topic_view
from classification.views.downloads import download
from documents.models import Figure, Paper
from jobs.progress import progress_of

ROWS_A_PAGE = 25
PAPERS_OF_A_SOURCE = 10  # the download has them all

Context = dict[str, Any]


@topic_view("admin")
def reports(request: HttpRequest, topic: Topic) -> HttpResponse:
    form = ReportForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        # The recipe in use is the one to beat.
        recipes = sorted(form.recipes(), key=lambda recipe: not topic.model or recipe != topic.model.recipe)
        try:
            return redirect("report", topic.pk, request_report(topic, recipes, **form.settings()).pk)
        except TrainingError as error:
            form.add_error(None, str(error))
    page = Paginator(topic.reports.defer("results").order_by("-pk"), ROWS_A_PAGE).get_page(request.GET.get("page"))
    context = {"topic": topic, "page": page, "form": form, "decided": count_decisions(topic)}
    return render(request, "classification/reports.html", context)


def _measures(request: HttpRequest, results: Results) -> Context:
    return {
        "comparison": comparison(results),
        "expected": [
            (method, [point for point in method["expected"] if point["prevalence"] == results["prevalence"]])
            for method in results["methods"]
        ],
        "precision_recall": charts.precision_recall(results),
        "recall_against_reading": charts.recall_against_reading(results),
        "calibration": charts.calibration(results),
        "expected_precision": charts.expected_precision(results),
    }


def _errors(request: HttpRequest, results: Results) -> Context:
    method = _chosen(request, results["methods"])
    kind = "false_alarms" if request.GET.get("kind") == "false_alarms" else "missed"
    page = Paginator(method["errors"][kind], ROWS_A_PAGE).get_page(request.GET.get("page"))
    papers = _papers([error["paper"] for error in page])
    errors = [(papers[error["paper"]], error) for error in page]
    return {"methods": results["methods"], "method": method, "kind": kind, "page": page, "errors": errors}


def _sources(request: HttpRequest, results: Results) -> Context:
    methods = [method for method in results["methods"] if method["found_by"]]
    if not methods:
        return {}
    method = _chosen(request, methods)
    alone = [
        (finders(region), len(region["papers"]), _papers(region["papers"][:PAPERS_OF_A_SOURCE]).values())
        for region in method["found_by"]
        if len(region["sources"]) == 1
    ]
    return {"methods": methods, "method": method, "found_by": charts.found_by(method), "alone": alone}


def _figure_words(request: HttpRequest, results: Results) -> Context:
    page = Paginator(results["figure_words"], ROWS_A_PAGE).get_page(request.GET.get("page"))
    # Reading a paper again replaces its figures.
    figures = Figure.objects.only("paper", "label").in_bulk([pk for word in page for pk in word["examples"]])
    return {"page": page, "words": [(word, [figures[pk] for pk in word["examples"] if pk in figures]) for word in page]}


def _terms(request: HttpRequest, results: Results) -> Context:
    sides = [
        (source, name, decision, [term for term in terms if term["z"] * sign > 0][:ROWS_A_PAGE])
        for source, name in SOURCE_NAMES.items()
        if (terms := results["terms"].get(source))
        for decision, sign in ((Verdict.RELEVANT, 1), (Verdict.IRRELEVANT, -1))
    ]
    return {"sides": sides}


SECTIONS: dict[str, tuple[str, Callable[[HttpRequest, Results], Context]]] = {
    "measures": ("Measures", _measures),
    "errors": ("Errors", _errors),
    "sources": ("Sources", _sources),
    "figure-words": ("Figure-words", _figure_words),
    "terms": ("Terms", _terms),
}


@require_safe
@topic_view("admin")
def report(request: HttpRequest, topic: Topic, report_id: int, section: str = "measures") -> HttpResponse:
    shown = get_object_or_404(topic.reports, pk=report_id)
    if section not in SECTIONS:
        raise Http404
    context = {"topic": topic, "report": shown, "results": shown.results, "section": section}
    if shown.state != Report.State.READY:
        context["progress"] = progress_of(make_report.jobs(shown.pk))
        return render(request, "classification/report/unfinished.html", context)
    context["sections"] = {name: title for name, (title, _) in SECTIONS.items()}
    context |= SECTIONS[section][1](request, shown.results)
    return render(request, f"classification/report/{section}.html", context)


@require_safe
@topic_view("admin")
def table(request: HttpRequest, topic: Topic, report_id: int, name: str) -> HttpResponse:
    ready = get_object_or_404(topic.reports, pk=report_id, state=Report.State.READY)
    if name not in TABLES:
        raise Http404
    return download(f"report-{ready.pk}-{name}", TABLES[name](ready.results))


@require_POST
@topic_view("admin")
def delete(request: HttpRequest, topic: Topic, report_id: int) -> HttpResponse:
    delete_report(get_object_or_404(topic.reports.defer("results"), pk=report_id))
    messages.success(request, "The report is deleted.")
    return redirect("reports", topic.pk)


def _chosen(request: HttpRequest, methods: list[Results]) -> Results:
    return next((method for method in methods if method["title"] == request.GET.get("method")), methods[0])


def _papers(ids: list[int]) -> dict[int, Paper]:
    return Paper.objects.defer(*Paper.LONG_TEXTS).in_bulk(ids)
