"""Follow the links of a site in use, and check one page of each kind in a browser."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest

from classification.lifecycle.recipe import Recipe
from classification.lifecycle.training import request_training
from classification.topics.deciding import decide
from curation.intake.imports.importing import Intake
from jobs.running import work_off
from tests.browsing import serious_axe_findings
from tests.factories import add_figure, add_papers

pytestmark = pytest.mark.django_db(transaction=True)

NOT_PAGES = re.compile(r"^/files/|/export/|\.csv$|\.jpg$|^/api/.")
VIEWS_OF_A_PAGE = {"with", "like", "sample", "side"}


@pytest.fixture
def site_in_use(topic, person):
    relevant, irrelevant = add_papers(topic, 10, relevant=True), add_papers(topic, 10, relevant=False)
    for membership in relevant + irrelevant:
        add_figure(membership.paper, membership.paper.title, ["whole_mount" if membership in relevant else "plate"])
    ann, bo = person("curator", "ann"), person("curator", "bo")
    decide(topic, {paper.pk: "relevant" for paper in relevant[:8]}, ann.pk)
    decide(topic, {paper.pk: "irrelevant" for paper in [*irrelevant[:8], relevant[0]]}, bo.pk, "sampled")
    Intake(topic.imports.create(name="Pasted")).add_text("not an identifier", name="Pasted")
    request_training(topic, Recipe.of("default", {}), None)
    request_training(topic, Recipe.of("nb", {}), None)
    work_off()


def kind_of(url):
    parts = urlsplit(url)
    return re.sub(r"\d+", "N", parts.path), frozenset(parse_qs(parts.query).keys() & VIEWS_OF_A_PAGE)


@pytest.mark.parametrize(("scheme", "width"), [("light", 1440), ("dark", 820)])
def test_no_console_errors_or_serious_axe_findings(site_in_use, page_for, live_server, scheme, width):
    page = page_for("admin")
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 900})
    waiting, seen, findings = ["/", "/login/"], set(), {}
    while waiting:
        if (kind := kind_of(url := waiting.pop())) in seen or NOT_PAGES.search(urlsplit(url).path):
            continue
        seen.add(kind)
        assert page.goto(url, wait_until="networkidle").ok, url
        if faults := serious_axe_findings(page):
            findings[url] = faults
        links = page.eval_on_selector_all("a[href]", "links => links.map(link => link.href)")
        waiting += [link for link in links if link.startswith(live_server.url)]
    assert not findings, "\n".join(map(str, findings.items()))
    assert len(seen) > 25
