"""Asking for a report, and the job that makes it."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.db import transaction

from classification.lifecycle.examples import count_decisions, require_both_kinds
from classification.lifecycle.recipe import Recipe
from classification.methods.catalog import CROSS_VALIDATION
from classification.methods.errors import TrainingError
from classification.methods.evaluation.sizes import require_papers_for
from classification.models import Report, Topic
from jobs.models import Priority, Queue
from jobs.registry import JobFailed, job
from jobs.running import cancel

MOST_RECIPES = 20  # the tables of both papers together have 15 rows


@transaction.atomic
def request_report(topic: Topic, recipes: Sequence[Recipe], **settings: Any) -> Report:
    """The other recipes are compared with the first. The settings are fields of the report."""
    require_both_kinds(topic)
    distinct = {recipe.title: recipe for recipe in recipes}.values()
    if not 0 < len(distinct) <= MOST_RECIPES:
        raise TrainingError(f"A report compares 1 to {MOST_RECIPES} methods.")
    report = topic.reports.create(methods=[asdict(recipe) for recipe in distinct], **settings)
    if report.protocol == CROSS_VALIDATION:
        require_papers_for(report.folds, *count_decisions(topic))
    make_report.enqueue(report.pk, priority=Priority.NORMAL)
    return report


@transaction.atomic
def delete_report(report: Report) -> None:
    cancel(make_report.jobs(report.pk))
    report.delete()


def record_failure(message: str, report_id: int) -> None:
    Report.objects.filter(pk=report_id, state=Report.State.WORKING).update(state=Report.State.FAILED, problem=message)


def report_name(report_id: int) -> str:
    report = Report.objects.defer("results").filter(pk=report_id).first()
    return f"{report.title} for {report.topic}" if report else "A deleted report"


@job(Queue.TRAINING, on_failure=record_failure, subject=report_name)
def make_report(report_id: int) -> None:
    from classification.reports.measuring import measure

    unfinished = Report.objects.filter(pk=report_id).exclude(state=Report.State.READY)
    if not unfinished.update(state=Report.State.WORKING, problem=""):
        return
    try:
        results = measure(unfinished.get())
    except TrainingError as error:
        raise JobFailed(str(error)) from error
    unfinished.update(state=Report.State.READY, results=results)
