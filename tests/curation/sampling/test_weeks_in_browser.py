import pytest
from playwright.sync_api import expect

from documents.models import Paper
from jobs.running import work_off
from tests.curation.sampling.reading import arrive

pytestmark = pytest.mark.django_db(transaction=True)


def test_three_weekly_batches_are_worked_to_their_end(stream, page_for):
    page, read = page_for("curator"), 0
    for _ in range(3):
        arrive(stream, relevant=3, irrelevant=57)
        work_off()
        page.goto(f"/topics/{stream.pk}/review/")
        expect(page.locator("#left")).to_contain_text("to read")
        for _ in range(int(page.locator("#left").inner_text().split()[0])):
            paper = Paper.objects.get(pk=page.locator("article.paper:visible").get_attribute("data-paper"))
            page.keyboard.press(paper.journal[0])
            expect(page.locator(f'article[data-paper="{paper.pk}"]')).to_be_hidden()
            read += 1
        expect(page.get_by_role("heading", name="This batch is done")).to_be_visible()
        page.get_by_role("button", name="aside").click()
        expect(page.locator("#advice")).to_have_text("Nothing is left to read until more papers arrive.")
    expect(page.get_by_text(f"{180 - read} of 180 papers")).to_be_visible()
    expect(page.get_by_text("Recall, with 95% confidence")).to_be_visible()
    assert read < 60 and stream.current_memberships.filter(decision="relevant").count() >= 25 + 8
