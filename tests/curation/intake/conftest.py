import io

import pytest
from django.utils import timezone

from curation.intake.imports.importing import Intake
from documents.fetching import services
from documents.fetching.models import Lookup
from documents.fetching.tasks import start_lookups
from jobs.models import Job, Queue
from jobs.running import work_off
from tests.literature import serving_literature


@pytest.fixture(autouse=True)
def literature(settings, monkeypatch):
    with serving_literature() as server:
        settings.SERVICE_URLS = {name: f"{server.url}/{name.lower()}/" for name in settings.SERVICE_URLS}
        monkeypatch.setattr(services, "RATE_MARGIN", 1000)
        monkeypatch.setattr("documents.sources.services.transport.LONGEST_BACKOFF_SECONDS", 0)
        monkeypatch.setattr("documents.sources.services.transport.REST_SECONDS", 0)
        services.services.cache_clear()
        yield server
    services.services.cache_clear()


@pytest.fixture
def work():
    """Runs every job of intake, none of which may crash."""

    def run():
        work_off([Queue.PDF, Queue.PANELS, Queue.FETCH])
        assert not list(Job.objects.exclude(error="").values_list("error"))

    return run


@pytest.fixture
def add(topic, work):
    """add("pasted text") or add(b"a file's bytes", name=...) imports it to the end, and gives the import."""

    def run(given, name="papers.csv", to=topic, label="", **options):
        intake = Intake(to.imports.create(name=name, label=label), **options)
        if isinstance(given, str):
            intake.add_text(given)
        else:
            intake.add_file(name, io.BytesIO(given))
        work()
        return intake.this_import

    return run


@pytest.fixture
def later(work):
    """Lets the time come at which every lookup is asked again."""

    def run():
        Lookup.objects.exclude(due_at=None).update(due_at=timezone.now())
        start_lookups()
        work()

    return run


@pytest.fixture
def admin(person):
    return person("admin")
