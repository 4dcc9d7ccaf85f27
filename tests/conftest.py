import os
import shutil

import pytest
from django.test import Client

from classification.models import Topic
from tests.factories import PASSWORD
from triage_site.accounts.models import User


@pytest.fixture(autouse=True)
def own_files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "stored"


@pytest.fixture
def topic(db):
    return Topic.objects.create(name="Mouse development", description="Gene expression in the mouse embryo")


@pytest.fixture
def person(topic):
    """person("curator") makes someone on the topic's team."""

    def make(role, name=None):
        user = User(username=name or role, role=role)
        user.set_password(PASSWORD)
        user.save()
        topic.team.add(user)
        return user

    return make


@pytest.fixture
def client_for(person):
    """client_for("curator") is a logged-in test client, with its `user`."""

    def make(role, name=None):
        client = Client()
        client.user = person(role, name)
        client.force_login(client.user)
        return client

    return make


@pytest.fixture(scope="session")
def chromium_path():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Browser tests need Chromium on the PATH.")
    return path


@pytest.fixture(scope="module")
def chromium(chromium_path):
    from tests.browsing import launched

    with pytest.MonkeyPatch.context() as patch, launched(chromium_path) as browser:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright runs an event loop in this thread
        yield browser


@pytest.fixture
def browser(chromium):
    yield chromium
    for context in chromium.contexts:
        context.close()


@pytest.fixture
def page_for(live_server, browser, person):
    """page_for("curator") is a logged-in Playwright page. An error in its console fails the test."""
    from tests.browsing import log_in, watched_page

    pages = []

    def make(role, name=None):
        page = watched_page(browser, live_server.url)
        page.user = person(role, name)
        log_in(page, page.user.username)
        pages.append(page)
        return page

    yield make
    assert [error for page in pages for error in page.errors] == []


def pytest_make_parametrize_id(val, argname):
    """A gzip or zip holds the time when it was made, and parallel workers must all give a test the same name."""
    return argname if isinstance(val, bytes) else None
