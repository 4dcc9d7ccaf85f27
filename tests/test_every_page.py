"""One page of each kind, in a browser: every URL that gives a page, and whatever those link to."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from django.db.models import F, Value
from django.db.models.functions import Concat

from classification.lifecycle.recipe import Recipe
from classification.lifecycle.training import request_training
from classification.models import Topic
from classification.topics.deciding import decide
from curation.intake.imports.importing import Intake
from curation.intake.models import Pair
from curation.intake.removing import remove_from_topic
from documents.models import Paper
from jobs.models import Job
from jobs.running import work_off
from tests.browsing import PHONE, faults_on_a_phone, serious_axe_findings
from tests.factories import add_figure, add_paper, add_papers
from tests.triage_site.test_permissions import topic, urls  # noqa: F401 - a topic with one of everything

pytestmark = pytest.mark.django_db(transaction=True)

NOT_PAGES = re.compile(r"^/files/|/export/|\.(csv|jpg|zip)$|^/api/.")
VIEWS_OF_A_PAGE = {"with", "like", "side"}
LONG = " with Gt(ROSA)26Sor<tm14(CAG-tdTomato)Hze>/Tg(Prrx1-cre)1Cjt and phosphatidylinositol-3,4,5-trisphosphate" * 2


@pytest.fixture
def site_in_use(topic, urls, person):  # noqa: F811
    """Gives each URL by its name. No list is empty, and names and titles are long."""
    relevant, irrelevant = add_papers(topic, 10, relevant=True), add_papers(topic, 10, relevant=False)
    for membership in relevant + irrelevant:
        add_figure(membership.paper, membership.paper.title, ["whole_mount" if membership in relevant else "plate"])
    ann, bo = person("curator", "ann.with-a-long-name@an-institute.example.org"), person("curator", "bo")
    decide(topic, {paper.pk: "relevant" for paper in relevant[:8]}, ann.pk)
    decide(topic, {paper.pk: "irrelevant" for paper in [*irrelevant[:8], relevant[0]]}, bo.pk, "sampled")
    Intake(topic.imports.create(name=LONG)).add_text("not an identifier", name=LONG)
    Pair.objects.create(first=relevant[0].paper, second=relevant[1].paper)
    remove_from_topic(topic, [add_paper(topic).paper_id], ann.pk)
    request_training(topic, Recipe.of("default", {}), ann.pk)
    work_off()
    add_paper(topic, state=Paper.State.ATTENTION, problem=LONG, pmid="7")
    Job.objects.create(name="failing", queue="pdf", state="failed", error=LONG)
    Paper.objects.update(title=Concat(F("title"), Value(LONG)), journal=LONG)
    Topic.objects.filter(pk=topic.pk).update(name=LONG[:200].strip())
    return urls


def kind_of(url):
    parts = urlsplit(url)
    return re.sub(r"\d+", "N", parts.path), frozenset(parse_qs(parts.query).keys() & VIEWS_OF_A_PAGE)


def is_a_page(reply):
    return reply.status_code == 200 and not reply.streaming and b"<html" in reply.content


def faults_of_access(page):
    faults = []
    for scheme, width in [("dark", 820), ("light", 1440)]:
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 900})
        faults += serious_axe_findings(page)
    return faults


@pytest.mark.slow
@pytest.mark.parametrize("faults_of", [faults_on_a_phone, faults_of_access])
def test_no_page_has_faults_or_console_errors(site_in_use, page_for, client, live_server, faults_of):
    page = page_for("admin")
    client.force_login(page.user)
    waiting = [url for url in site_in_use.values() if not NOT_PAGES.search(url) and is_a_page(client.get(url))]
    seen, findings = set(), {}
    while waiting:
        if (kind := kind_of(url := waiting.pop())) in seen or NOT_PAGES.search(urlsplit(url).path):
            continue
        seen.add(kind)
        page.set_viewport_size(PHONE)
        assert page.goto(url, wait_until="networkidle").ok, url
        if faults := faults_of(page):
            findings[url] = faults
        links = page.eval_on_selector_all("a[href]", "links => links.map(link => link.href)")
        waiting += [link for link in links if link.startswith(live_server.url)]
    assert not findings, "\n".join(f"{url}: {fault}" for url, faults in findings.items() for fault in faults)
    assert len(seen) > 35


@pytest.mark.parametrize(
    ("html", "fault"),
    [
        ('<p style="width: 500px">Wide</p>', "The page is"),
        ('<p style="width: 40px">A title that has no room at all</p>', "Squeezed"),
        ('<button style="position: fixed; left: 380px">Next</button>', "Off the screen"),
        ('<button>Next</button><p style="position: fixed; inset: 0; margin: 0">Saved</p>', "Covered"),
    ],
)
def test_the_phone_check_can_fail(browser, html, fault):
    page = browser.new_page()
    page.set_content(f"<!DOCTYPE html>{html}")
    [found] = faults_on_a_phone(page)
    assert found.startswith(fault)
