import csv
import io
import json
import re

import pytest
from django.utils.html import strip_tags

from classification.models import Topic
from classification.topics.deciding import decide
from jobs.running import work_off
from tests.factories import add_body, add_figure, add_paper, add_papers

BODY = {
    "Introduction": "Others have measured the outcome in adults. Little else is known about any of it.",
    "Results": "The somite and the limb bud of each mouse embryo were small (Fig. 1A). Nothing else was seen there.",
    "Methods > Stocks": "The Shh^{tm1Amc} line came from <b>Bloomington</b> long ago. Food was made every week.",
}


@pytest.fixture
def paper(topic):
    fields = {"entities": [["mice", "Species"], ["Sox9", "Gene"]], "mesh": ["Limb Buds", "Mice, Knockout"]}
    paper = add_paper(topic, title="Of 10⁶ cells", abstract="A study.", **fields).paper
    add_figure(paper)
    add_body(paper, BODY)
    Topic.objects.update(highlight_words="blooming*")
    return paper


def passages_on(page):
    section = re.search(r'(?s)<section class="passages.*?</section>', page)[0]
    return [" ".join(strip_tags(item).split()) for item in re.findall(r"(?s)<li>(.*?)</li>", section)]


def test_passages_are_the_teams_and_unless_blind_the_models(topic, paper, client_for):
    client, url = client_for("curator"), f"/topics/{topic.pk}/papers/{paper.pk}/"
    for relevant, verdict in ((True, "relevant"), (False, "irrelevant")):
        decide(topic, {one.pk: verdict for one in add_papers(topic, 12, relevant)}, None)
    work_off()
    by_team = "The Shhtm1Amc line came from &lt;b&gt;Bloomington&lt;/b&gt; long ago. Methods › Stocks page&nbsp;3"
    by_model = "The somite and the limb bud of each mouse embryo were small (Fig. 1A). Results page&nbsp;2"
    assert passages_on(client.get(url).text) == [by_model, by_team]
    Topic.objects.update(blind=True)
    page = client.get(url).text
    assert passages_on(page) == [by_team]
    assert "Shh<sup>tm1Amc</sup>" in page and "Cited in 1 sentence" in page and 'class="for"' not in page


def test_the_list_shows_the_passage_that_matched(topic, paper, client_for):
    client, url = client_for("viewer"), f"/topics/{topic.pk}/queue/"
    page = client.get(url, {"q": "food", "part": "methods"}).text
    assert "Methods › Stocks:</span> <mark>Food</mark> was made every week." in page
    assert "Of 10<sup>6</sup> cells" in page
    assert "No paper matches" in client.get(url, {"q": "somite", "part": "methods"}).text
    assert "never closed" in client.get(url, {"q": "(food"}).text


def test_subjects_are_chips_and_filters_and_are_exported(topic, paper, client_for):
    client, queue = client_for("viewer"), f"/topics/{topic.pk}/queue/"
    add_paper(topic, title="Of rats", is_review=True)
    page = client.get(f"/topics/{topic.pk}/papers/{paper.pk}/").text
    assert f"{queue}?species=mouse" in page and f"{queue}?genes=Sox9" in page
    for filters in ("species=Mus+musculus", "genes=pax6,sox9", "not_kind=review"):
        [row] = csv.DictReader(io.StringIO(client.get(f"{queue}export/csv/?{filters}").getvalue().decode("utf-8-sig")))
        assert (row["species"], row["genes"], row["mesh"]) == ("mouse", "Sox9", "Limb Buds; Mice, Knockout")
    line = json.loads(client.get(f"{queue}export/jsonl/?species=mouse").getvalue())
    answer = client.get(f"/api/papers/{paper.pk}/").json()
    ranked = client.get(f"/api/topics/{topic.pk}/papers/{paper.pk}/").json()
    assert line["mesh"] == answer["mesh"] == ranked["mesh"] == ["Limb Buds", "Mice, Knockout"]
    assert b"KW  - Sox9\r\nKW  - Limb Buds" in client.get(f"{queue}export/ris/?species=mouse").getvalue()
    assert [section["heading"] for section in answer["sections"]] == list(BODY)


def test_the_whole_text_is_read_and_searched_without_deciding_anything(topic, paper, page_for):
    page = page_for("curator")
    page.goto(f"/topics/{topic.pk}/review/")
    page.get_by_role("button", name="Methods › Stocks").click()
    assert "Food was made" in page.locator("#reader p[aria-current]").inner_text()
    page.keyboard.press("Escape")
    page.keyboard.press("f")
    page.keyboard.type("else OR rim")
    page.get_by_text("1 of 2").wait_for()
    page.keyboard.press("Enter")
    assert page.locator("#reader p:has(mark[aria-current])").inner_text().endswith("was seen there.")
    page.get_by_role("document", name="Text").press("r")
    page.keyboard.press("Escape")
    page.keyboard.press("w")
    assert page.locator(".citing li").is_visible()
    assert topic.current_memberships.get().decision == ""
