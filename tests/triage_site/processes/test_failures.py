"""One installation for each mode goes through every failure in turn, with a decision made during each."""

import hashlib
import json
import signal
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from redis import Redis

from jobs.running import MAX_ATTEMPTS
from tests.installation import Installation, kill_family
from tests.servers import is_listening
from tests.triage_site.processes.team import Team

pytestmark = pytest.mark.processes

MID_PAPER = ("pdf", "os.rename", ".jpg")  # it has read the PDF and is storing a figure
MID_PANELS = ("panels", "open", ".jpg")
MID_TRAINING = ("training", "os.rename", ".skops")  # it has fitted a model and is storing it


@pytest.fixture(scope="module")
def team(mode, tmp_path_factory):
    folder = tmp_path_factory.mktemp("failures")
    faults = {"PYTHONPATH": str(Path(__file__).with_name("faults")), "FAULT_FILE": str(folder / "fault")}
    with Installation(folder, **mode.settings, **faults) as site:
        site.serve()
        yield Team(site)


@pytest.fixture
def site(team):
    return team.site


@contextmanager
def fault(site, action, queue, event, suffix):
    """Gives a function that waits until some processes are struck, and gives their ids."""

    def struck():
        return [int(mark.name.removeprefix("struck-")) for mark in site.folder.glob("struck-*")]

    for mark in site.folder.glob("struck-*"):
        mark.unlink()
    (site.folder / "next-fault").write_text(json.dumps({"action": action, "where": [queue, event], "suffix": suffix}))
    path = (site.folder / "next-fault").rename(site.folder / "fault")
    try:
        yield lambda count=1: site.wait_until(lambda: len(struck()) >= count and struck(), f"a worker to {action}")
    finally:
        path.unlink()


def family(site):
    return psutil.Process(site.processes[-1].pid).children(recursive=True)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("place", [MID_PAPER, MID_PANELS], ids=["reading", "typing"])
def test_a_worker_killed_in_mid_paper(team, site, place):
    with fault(site, "stall", *place) as struck:
        team.upload_pdf()
        psutil.Process(struck()[0]).kill()
    team.decide()
    team.assert_nothing_lost_or_doubled()


def test_a_worker_and_its_parent_killed_in_mid_training(team, site):
    with fault(site, "stall", *MID_TRAINING) as struck:
        model = team.call("POST", "/api/topics/1/models/", json={"method": "default"}).json()["id"]
        worker = psutil.Process(struck()[0])
        team.decide()
        for process in (worker.parent(), worker):
            if not has_ended(process):
                process.kill()
    team.assert_nothing_lost_or_doubled()
    trained = team.call("GET", f"/api/topics/1/models/{model}/").json()
    assert (trained["state"], trained["in_use"]) == ("ready", True)


def test_every_job_delivered_twice(team, site):
    with fault(site, "stall", *MID_PAPER) as struck:
        team.upload_pdf()
        struck()
        site.query("UPDATE jobs_job SET state = 'waiting' WHERE state = 'running' AND queue = 'pdf'")
        struck(2)  # two workers now have the same paper
    team.decide()
    team.assert_nothing_lost_or_doubled()
    counted = ("classification_decision", "documents_paper", "documents_panel", "intake_row")
    before = [site.count(table) for table in counted]
    site.query("UPDATE jobs_job SET state = 'waiting', attempts = 0 WHERE state = 'done'")
    team.assert_nothing_lost_or_doubled()
    assert [site.count(table) for table in counted] == before


def assert_failed_visibly_until_retried(team, reason):
    [paper] = [paper for paper in team.call("GET", "/api/topics/1/papers/").json()["results"] if paper["problem"]]
    assert (paper["state"], paper["score"]) == ("attention", None)
    assert reason in paper["problem"]
    assert team.site.query("SELECT attempts FROM jobs_job WHERE state = 'failed'") == [(MAX_ATTEMPTS,)]
    team.retry_failed_jobs()
    team.assert_nothing_lost_or_doubled()


def test_a_full_disk(team, site):
    with fault(site, "fill the disk", *MID_PAPER):
        team.upload_pdf()
        team.decide()
        team.wait_for_the_work()
    assert_failed_visibly_until_retried(team, "No space left on device")


def test_a_pdf_that_always_kills_its_worker(team, site):
    poison = team.new_pdf()
    with fault(site, "die", "pdf", "open", f"{hashlib.sha256(poison).hexdigest()}.pdf"):
        team.upload("poison.pdf", poison)
        team.upload_pdf()
        team.decide()
        team.wait_for_the_work()
    assert_failed_visibly_until_retried(team, "Its worker died")


def test_redis_restarted_and_flushed(team, site, mode):
    if not mode.redis:
        pytest.skip("The embedded mode has no Redis.")
    mode.redis.stop()
    team.upload_pdf()
    team.decide()
    mode.redis.start()
    team.assert_nothing_lost_or_doubled()
    with fault(site, "stall", *MID_PAPER) as struck:
        team.upload_pdf()
        struck()
        Redis.from_url(mode.redis.url).flushall()
    team.assert_nothing_lost_or_doubled()


def test_postgresql_crashed_and_restarted(team, site, mode):
    if not mode.postgres:
        pytest.skip("The embedded mode has no PostgreSQL.")
    crashes = site.log().count("read_file) crashed")
    with fault(site, "stall", *MID_PAPER) as struck:
        team.upload_pdf()
        struck()
        team.decide()
        mode.postgres.stop()
    assert site.health() == {"database": False}
    site.wait_until(lambda: site.log().count("read_file) crashed") > crashes, "the job to notice")
    mode.postgres.start()
    team.decide()
    team.assert_nothing_lost_or_doubled()


def test_only_the_panels_worker_keeps_torch_loaded(team, site):
    team.upload_pdf()
    team.assert_nothing_lost_or_doubled()
    team.call("GET", "/api/papers/")
    with_torch = [one for one in family(site) if any("libtorch" in part.path for part in one.memory_maps())]
    assert [one.environ().get("FIGTRIAGE_WORKER_QUEUE") for one in with_torch] == ["panels"]


@pytest.mark.parametrize(
    "stop",
    [kill_family, lambda serve: serve.kill(), lambda serve: serve.send_signal(signal.SIGINT)],
    ids=["all killed", "serve alone killed", "Ctrl-C"],
)
def test_serve_stopped_in_mid_paper_leaves_nothing_running_and_resumes(team, site, stop):
    with fault(site, "stall", *MID_PAPER) as struck:
        team.upload_pdf()
        struck()
        team.decide()
        children = family(site)
        stop(site.processes[-1])
        site.wait_until(lambda: all(map(has_ended, children)), "every process to end")
        site.wait_until(lambda: not is_listening(site.port), "the port to be free")
    site.serve()
    team.assert_nothing_lost_or_doubled()
    assert site.query("SELECT attempts FROM jobs_job WHERE name = 'read_file' ORDER BY id")[-1] == (1,)
    assert "0 missing, 0 damaged" in site.run("verify").stderr
