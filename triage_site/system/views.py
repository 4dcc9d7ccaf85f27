"""The admin's view of workers and jobs, and the health check."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db import Error
from django.db.models import Count, Min, Q, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from documents.fetching.models import Lookup
from documents.fetching.tasks import start_lookups
from jobs.models import SCHEDULER, Job, Queue, Worker
from jobs.registry import job_types
from jobs.running import cancel, retry
from triage_site.accounts.views import admins_only

JOBS_A_PAGE = 25
REASONS_SHOWN = 10  # an outage gives one or two
LISTED_STATES = [Job.State.FAILED, Job.State.RUNNING, Job.State.WAITING, Job.State.CANCELLED]


class JobsForm(forms.Form):
    """An action on one job, or on all those in a state."""

    action = forms.ChoiceField(choices=[("retry", "Retry"), ("cancel", "Cancel")])
    state = forms.ChoiceField(choices=[(state.value, state.label) for state in LISTED_STATES])
    job = forms.IntegerField(required=False)


@login_not_required
@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """Only the database decides the status: without workers, curators can still read and decide."""
    try:
        beating = set(Worker.objects.beating().values_list("queue", flat=True))
    except Error:
        return JsonResponse({"database": False}, status=503)
    return JsonResponse({"database": True, "workers": beating >= set(Queue), "scheduler": SCHEDULER in beating})


def staffing(workers: list[Worker], queue: str) -> dict[str, Any]:
    own = [worker for worker in workers if worker.queue == queue]
    states = [(worker, worker.state) for worker in own if worker.is_beating]
    return {
        "workers": [worker for worker, state in states if state == Worker.State.SERVING],
        "is_on_call": any(state == Worker.State.ON_CALL for _, state in states),
        "last_seen": max((worker.heartbeat_at for worker in own), default=None),
        "service": queue,
        "command": queue if queue == SCHEDULER else f"worker {queue}",
    }


def failing_lookups() -> QuerySet[Lookup]:
    return Lookup.objects.filter(state=Lookup.State.FAILED)


def queue_rows(workers: list[Worker]) -> list[dict[str, Any]]:
    counts = (
        Job.objects.filter(state__in=LISTED_STATES)
        .values("queue")
        .annotate(
            **{state.value: Count("pk", filter=Q(state=state)) for state in LISTED_STATES},
            oldest=Min("created_at", filter=Q(state=Job.State.WAITING)),
        )
    )
    by_queue: dict[str, Any] = {row["queue"]: row for row in counts}
    return [
        {
            **(by_queue.get(queue) or dict.fromkeys(LISTED_STATES, 0)),
            "label": queue.label,
            **staffing(workers, queue),
        }
        for queue in Queue
    ]


def subject_of(job: Job) -> object:
    job_type = job_types().get(job.name)
    return job_type.subject(*job.args) if job_type and job_type.subject else ", ".join(map(str, job.args))


@admins_only
@require_safe
def system(request: HttpRequest) -> HttpResponse:
    state = next((state for state in LISTED_STATES if state == request.GET.get("state")), Job.State.FAILED)
    order = ["priority", "pk"] if state == Job.State.WAITING else ["-pk"]
    page = Paginator(Job.objects.filter(state=state).order_by(*order), JOBS_A_PAGE).get_page(request.GET.get("page"))
    workers = list(Worker.objects.order_by("process"))
    queues = queue_rows(workers)
    by_reason = failing_lookups().values("want", "reason").annotate(papers=Count("pk"), due_at=Min("due_at"))
    lookups = by_reason.order_by("-papers", "want")
    context = {
        "queues": queues,
        "scheduler": staffing(workers, SCHEDULER),
        "lookups": [row | {"want": Lookup.Want(row["want"]).label} for row in lookups[:REASONS_SHOWN]],
        "tabs": [(tab, sum(queue[tab] for queue in queues)) for tab in LISTED_STATES],
        "state": state,
        "page": page,
        "jobs": [(job, subject_of(job)) for job in page],
        "now": timezone.now(),
    }
    return render(request, "system/system.html", context)


@admins_only
@require_POST
def change_jobs(request: HttpRequest) -> HttpResponse:
    form = JobsForm(request.POST)
    if not form.is_valid():
        raise BadRequest(form.errors.as_text())
    jobs = Job.objects.filter(state=form.cleaned_data["state"])
    if form.cleaned_data["job"] is not None:
        jobs = jobs.filter(pk=form.cleaned_data["job"])
    action, outcome = (retry, "queued again") if form.cleaned_data["action"] == "retry" else (cancel, "cancelled")
    count = action(jobs)
    messages.success(request, f"{count:,} job{pluralize(count)} {outcome}.")
    return redirect(reverse("system", query={"state": form.cleaned_data["state"]}))


@admins_only
@require_POST
def retry_lookups(request: HttpRequest) -> HttpResponse:
    count = failing_lookups().update(due_at=timezone.now())
    start_lookups.enqueue()
    messages.success(request, f"{count:,} lookup{pluralize(count)} will be asked again now.")
    return redirect("system")
