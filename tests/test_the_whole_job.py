"""From an empty installation to a re-ranked queue, in a browser, against real workers."""

import csv
import io

import pytest
from playwright.sync_api import expect

from tests.browsing import watched_page
from tests.factories import PASSWORD, some_text
from tests.installation import Installation
from tests.pdfs import make_pdf

pytestmark = pytest.mark.processes

PAPERS_EACH_WAY = 14
DECISIONS = 20


def write_pdf(folder, number, relevant):
    panels = ["fluorescence_microscopy"] * 2 if relevant else ["histogram", "line_chart"]
    path = folder / f"paper {relevant} {number}.pdf"
    path.write_bytes(
        make_pdf(
            title=f"{'Alpha' if relevant else 'Beta'} {some_text(relevant, -number - 1, 9).lower()}",
            abstract=f"{some_text(relevant, number, 80)}.",
            figures=[(f"{some_text(relevant, number + 100, 25)}.", panels)],
        )
    )
    return path


def test_the_whole_job(tmp_path, browser):
    pdfs = [write_pdf(tmp_path, number, relevant) for relevant in (True, False) for number in range(PAPERS_EACH_WAY)]
    (broken := tmp_path / "broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    with Installation(tmp_path) as site:
        site.serve()
        page = watched_page(browser, site.address)
        page.goto(site.first_admin_link())
        page.get_by_label("Username").fill("ada")
        for box in page.locator("[type=password]").all():
            box.fill(PASSWORD)
        page.get_by_role("button", name="Create admin").click()

        page.get_by_role("link", name="New topic").click()
        page.get_by_label("Name").fill("Embryos")
        # It points at the irrelevant papers, so only learning from decisions can put the relevant ones first.
        page.get_by_label("What is relevant").fill("Insulin therapy trial in adults")
        page.get_by_role("button", name="Create topic").click()
        page.get_by_role("main").get_by_role("link", name="Add papers").click()
        page.locator("input[type=file]").first.set_input_files([*pdfs, broken])
        site.wait_until(lambda: site.count("documents_paper WHERE state = 'ready'") == len(pdfs), "the PDFs to be read")
        site.wait_until(lambda: site.count("classification_prediction WHERE score >= 0") == len(pdfs), "a ranking")

        page.get_by_role("link", name="Queue", exact=True).click()
        expect(page.locator(".about > a").first).to_contain_text("Beta")
        expect(page.get_by_text("1 paper needs attention")).to_be_visible()
        page.get_by_role("link", name="Start review").click()
        card = page.locator("article.paper:visible")
        while site.count("classification_decision") < DECISIONS:
            title, left = card.locator("h1").inner_text(), card.get_attribute("data-paper")
            page.keyboard.press({"Alpha": "r", "Beta": "i"}.get(title.split()[0], "n"))
            expect(page.locator(f'article[data-paper="{left}"]')).to_be_hidden()
            if title.split()[0] in ("Alpha", "Beta"):
                expect(page.locator("#status")).to_contain_text(title)

        page.get_by_role("link", name="Models").click()
        page.get_by_role("button", name="Train", exact=True).click()
        expect(page.get_by_text("In use").first).to_be_visible()
        site.wait_until(lambda: not site.count("jobs_job WHERE queue = 'ranking' AND finished_at IS NULL"), "scores")
        page.goto("/topics/1/queue/")
        page.locator(".about > a").first.click()
        expect(page.locator(".figure .panel[data-type=fluorescence_microscopy]").first).to_be_visible()
        expect(page.locator(".sources")).to_contain_text("Captions")
        assert page.errors == []

        rows = list(csv.DictReader(io.StringIO(site.run("export", "--topic", "embryos").stdout)))
    expected = ["Alpha"] * PAPERS_EACH_WAY + ["Beta"] * PAPERS_EACH_WAY + ["broken.pdf"]
    assert [row["title"].split()[0] for row in rows] == expected
    assert (rows[0]["figures"], rows[-1]["score"]) == ("1", "")
