from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.db import OperationalError, connection
from django.urls import reverse
from django.utils import timezone

from documents.fetching.models import Lookup
from documents.models import Figure, Paper, PaperFile
from documents.pipeline import process
from documents.storage import LOST, store
from jobs.models import SCHEDULER, Job, Queue, Worker
from jobs.processes import report_alive
from jobs.running import give_up, work_off
from jobs.scheduler import clear_up_after_the_dead
from tests.browsing import serious_axe_findings
from tests.factories import add_figure

NO_WORKER = "No worker is running"


@pytest.fixture
def waiting_file(db):
    file = PaperFile.objects.create(paper=Paper.objects.create(), name="<b>smith</b>.pdf", content=store(b"x", ".pdf"))
    process(file)
    return file


def test_an_admin_sees_a_failure_retries_it_and_cancels_it(page_for, waiting_file):
    report_alive(Queue.PDF)
    give_up(Job.objects.all(), "No space left on device")
    page = page_for("admin")
    page.goto(reverse("system"))
    assert "Alive" in page.get_by_role("row", name="PDF").first.inner_text()
    assert "None is running" in page.get_by_role("row", name="Training").inner_text()
    assert "No space left on device" in page.get_by_role("row", name="<b>smith</b>.pdf").inner_text()
    assert serious_axe_findings(page) == []
    page.get_by_role("button", name="Retry").click()
    page.get_by_role("link", name="Waiting 1").click()
    page.get_by_role("button", name="Cancel").click()
    page.get_by_text("1 job cancelled.").wait_for()
    assert "Cancelled by an admin." in Paper.objects.get().problem


def test_the_page_counts_each_queue_with_a_fixed_number_of_queries(client_for, django_assert_max_num_queries):
    admin, oldest = client_for("admin"), timezone.now() - timedelta(hours=3)
    Job.objects.bulk_create(Job(name="a.b", queue=Queue.PDF, state=state) for state in Job.State.values * 40)
    Job.objects.create(name="a.b", queue=Queue.PDF, created_at=oldest)
    with django_assert_max_num_queries(9):
        reply = admin.get(reverse("system"))
    [pdf] = [queue for queue in reply.context["queues"] if queue["label"] == "PDF"]
    assert (pdf["waiting"], pdf["running"], pdf["failed"], pdf["oldest"]) == (41, 40, 40, oldest)


def test_a_missing_worker_shows_when_it_was_last_seen_and_how_to_start_one(client_for):
    for minutes in (20, 10):
        seen = timezone.now() - timedelta(minutes=minutes)
        Worker.objects.create(process=f"far:{minutes}:a", queue=Queue.PANELS, heartbeat_at=seen)
    report_alive(Queue.PDF, Worker.State.ON_CALL)
    clear_up_after_the_dead()
    page = client_for("admin").get(reverse("system")).text
    assert "Last seen 10\xa0minutes ago" in page and "figtriage worker panels" in page
    assert "On call" in page and "figtriage worker pdf" not in page
    assert Worker.objects.filter(queue=Queue.PANELS).count() == 1


def test_failing_lookups_are_listed_by_reason_and_can_be_asked_again(client_for):
    admin, tomorrow = client_for("admin"), timezone.now() + timedelta(days=1)
    for state, reason in [("failed", "PubMed is away."), ("failed", "PubMed is away."), ("absent", "No record.")]:
        Lookup.objects.create(paper=Paper.objects.create(), want="record", state=state, reason=reason, due_at=tomorrow)
    [row] = admin.get(reverse("system")).context["lookups"]
    assert (row["papers"], row["reason"]) == (2, "PubMed is away.")
    admin.post(reverse("retry-lookups"))
    assert list(Lookup.objects.filter(due_at=tomorrow).values_list("state", flat=True)) == ["absent"]


def test_a_lost_pdf_is_told_without_a_path_and_its_figures_still_zoom(client_for, waiting_file):
    figure = add_figure(waiting_file.paper)
    Figure.objects.update(box=[0, 0, 100, 100])
    for file in (waiting_file, figure.file):
        default_storage.delete(file.content)
    work_off([Queue.PDF])
    assert [problem["message"] for problem in PaperFile.objects.get(pk=waiting_file.pk).problems] == [LOST]
    assert client_for("viewer").get(reverse("figure-zoom", args=[figure.pk])).status_code == 200


def test_retrying_all_touches_only_the_state_shown(client_for):
    Job.objects.bulk_create(Job(name="a.b", queue=Queue.PDF, state=state) for state in ["failed", "cancelled"] * 2)
    client_for("admin").post(reverse("change-jobs"), {"action": "retry", "state": "failed"})
    assert list(Job.objects.order_by("pk").values_list("state", flat=True)) == ["waiting", "cancelled"] * 2


def test_only_admins_change_jobs_and_only_with_a_whole_request(client_for, waiting_file):
    cancelling = {"action": "cancel", "state": "waiting"}
    assert client_for("curator").post(reverse("change-jobs"), cancelling).status_code == 403
    assert client_for("admin").post(reverse("change-jobs"), cancelling | {"job": "x"}).status_code == 400
    assert Job.objects.get().state == "waiting"


def test_curators_are_told_while_no_worker_is_alive(client_for):
    curator = client_for("curator")
    report_alive(SCHEDULER)
    assert NO_WORKER in curator.get("/").text
    report_alive(Queue.PDF)
    assert NO_WORKER not in curator.get("/").text
    Worker.objects.filter(queue=SCHEDULER).delete()
    assert NO_WORKER in curator.get("/").text
    report_alive(SCHEDULER)
    Worker.objects.update(heartbeat_at=timezone.now() - timedelta(minutes=5))
    assert NO_WORKER in curator.get("/").text


def test_health_needs_no_login_and_fails_only_with_the_database(client, db):
    def refuse(*_):
        raise OperationalError

    assert client.get("/health/").json() == {"database": True, "workers": False, "scheduler": False}
    for queue in [*Queue, SCHEDULER]:
        report_alive(queue)
    assert all(client.get("/health/").json().values())
    with connection.execute_wrapper(refuse):
        assert client.get("/health/").status_code == 503
