import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import escape, strip_tags
from hypothesis import given, settings
from hypothesis import strategies as st

from classification.models import Membership, Topic
from curation.figure_browser import finding
from curation.figure_browser.marking import marked
from documents.models import Figure, Paper
from tests.factories import add_figure, add_paper


@pytest.fixture
def figures(topic):
    relevant, undecided, removed = (add_paper(topic) for _ in range(3))
    Membership.objects.filter(pk=relevant.pk).update(decision="relevant")
    Membership.objects.filter(pk=removed.pk).update(removed=True)
    return {
        "embryo": add_figure(relevant.paper, "Shh in the limb buds.", ["whole_mount", "histogram"]),
        "blot": add_figure(relevant.paper, "Shh protein in a bud of the limb.", ["gel_blot"]),
        "fish": add_figure(undecided.paper, "Zebrafish larvae.", ["whole_mount"]),
        "removed": add_figure(removed.paper, "Growth.", ["line_chart"]),
    }


def found_ids(client, query):
    return [figure["id"] for figure in client.get(f"/api/figures/?{query}").json()["results"]]


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("", "removed fish blot embryo"),
        ("q=SHH", "blot embryo"),
        ('q="limb bud"', "embryo"),
        ("type=whole_mount", "fish embryo"),
        ("type=whole_mount&q=Shh", "embryo"),
        ("word=00000001000", "fish"),
        ("topic={topic}", "fish blot embryo"),
        ("topic={topic}&decision=relevant&type=gel_blot", "blot"),
        ("topic={topic}&decision=undecided", "fish"),
    ],
)
def test_the_page_and_the_api_filter_alike(figures, topic, client_for, query, names):
    viewer, query = client_for("viewer"), query.format(topic=topic.pk)
    expected = [figures[name] for name in names.split()]
    assert found_ids(viewer, query) == [figure.pk for figure in expected]
    assert viewer.get(f"/figures/?{query}").context["found"].figures == expected


def test_hidden_figures_are_not_found(figures, client_for):
    Figure.objects.filter(pk=figures["embryo"].pk).update(shown=False)
    viewer = client_for("viewer")
    assert found_ids(viewer, "q=Shh") == [figures["blot"].pk]
    assert figures["embryo"].pk not in found_ids(viewer, f"like={figures['fish'].panels.get().pk}")


def test_another_teams_topic_cannot_be_searched_or_seen(figures, client_for):
    secret, curator = Topic.objects.create(name="Kept secret"), client_for("curator")
    assert "not on its team" in curator.get(f"/api/figures/?topic={secret.pk}").json()["topic"][0]
    assert secret.name not in curator.get(f"/figures/?topic={secret.pk}").text
    assert found_ids(client_for("admin"), f"topic={secret.pk}") == []


def test_a_blind_topics_decisions_are_for_admins(figures, topic, client_for):
    Topic.objects.update(blind=True)
    curator, query = client_for("curator"), f"topic={topic.pk}&decision="
    assert len(found_ids(curator, query)) == 3
    for decision in "relevant", "undecided":
        assert "hides its decisions" in curator.get(f"/api/figures/?{query}{decision}").json()["decision"][0]
    assert len(found_ids(client_for("admin"), f"{query}relevant")) == 2


@pytest.mark.parametrize(
    "query",
    [
        "word=101",
        "type=photo",
        "decision=relevant",
        "like=0",
        "like=x",
        f"like={10**30}",
        "cursor=-1",
        "q=a%00",
        "q=*(",
    ],
)
def test_a_bad_filter_is_named_and_not_ignored(figures, client_for, query):
    viewer, name = client_for("viewer"), query.split("=")[0]
    page, [message] = viewer.get(f"/figures/?{query}"), viewer.get(f"/api/figures/?{query}").json()[name]
    assert page.status_code == 400
    assert escape(message) in page.text


@pytest.mark.parametrize("few_figures", [2, 1000], ids=["filtered last", "filtered first"])
def test_look_alikes_come_closest_first_within_the_filters(figures, client_for, monkeypatch, few_figures):
    monkeypatch.setattr(finding, "FEW_FIGURES", few_figures)
    viewer, query = client_for("viewer"), f"like={figures['fish'].panels.get().pk}"
    reply = viewer.get(f"/api/figures/?{query}").json()
    assert reply["results"][0]["id"] == figures["embryo"].pk
    assert {panel.pk in reply["sought_panels"]: panel.type for panel in figures["embryo"].panels.all()} == {
        True: "whole_mount",
        False: "histogram",
    }
    assert figures["embryo"].pk not in found_ids(viewer, f"{query}&q=protein")


@pytest.mark.parametrize("alike", [False, True])
def test_pages_hold_every_figure_once(client_for, monkeypatch, alike):
    monkeypatch.setattr(finding, "PAGE_SIZE", 2)
    paper, viewer = Paper.objects.create(), client_for("viewer")
    first, *others = (add_figure(paper) for _ in range(6))
    url, seen = f"/api/figures/?like={first.panels.get().pk if alike else ''}", []
    while url:
        page = viewer.get(url).json()
        url, seen = page["next"], seen + [figure["id"] for figure in page["results"]]
    assert sorted(seen) == [figure.pk for figure in (others if alike else [first, *others])]


def test_the_count_is_capped(figures, client_for, monkeypatch):
    monkeypatch.setattr(finding, "MAX_COUNTED", 3)
    viewer = client_for("viewer")
    assert "More than 3 figures" in viewer.get("/figures/").text
    assert ">2 figures" in viewer.get("/figures/?q=Shh").text


@pytest.mark.parametrize("url", ["/figures/?q=figure", "/figures/?like={panel}", "/api/figures/"])
def test_more_figures_take_no_more_queries(topic, client_for, url):
    viewer, counts = client_for("viewer"), []
    panel = add_figure(add_paper(topic).paper).panels.get()
    for more in 1, 8:
        for _ in range(more):
            add_figure(add_paper(topic).paper)
        with CaptureQueriesContext(connection) as queries:
            assert viewer.get(url.format(panel=panel.pk)).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_found_words_are_marked_with_their_endings():
    assert marked("<b>Buds</b> express Shh, not Shha.", ["bud expression SHH"]) == (
        "&lt;b&gt;<mark>Buds</mark>&lt;/b&gt; <mark>express</mark> <mark>Shh</mark>, not Shha."
    )


@settings(derandomize=True, max_examples=100)
@given(st.text("ab s<>&\\(é", max_size=150), st.sampled_from(["", "a", "abs* é", '"a b" OR s']))
def test_marking_keeps_the_caption(caption, query):
    assert strip_tags(marked(caption, [query])) == escape(caption)


@pytest.mark.parametrize(
    ("query", "letters"),
    [
        ("own=Shh", "AC"),
        ("own=Shh&type=whole_mount", "A"),
        ("own=Gli1&type=gel_blot", ""),
        ("own=embryos NOT Shh", "B"),
        ("own=Gli1 OR NOT embryos", "BC"),
        ("own=limbs", ""),
        ("own=Gli1&q=limbs", "B"),
    ],
)
def test_panels_are_found_by_their_own_captions(topic, client_for, query, letters):
    caption = "Limbs. (A) Shh in embryos. (B) Gli1 in an embryo. (C) Shh protein."
    figure = add_figure(add_paper(topic).paper, caption, ["whole_mount", "whole_mount", "gel_blot"], "ABC")
    found = client_for("viewer").get(f"/api/figures/?{query}").json()
    assert "".join(panel.letter for panel in figure.panels.filter(pk__in=found["sought_panels"])) == letters
    assert len(found["results"]) == bool(letters)


def test_pages_of_own_captions_miss_no_figure(topic, client_for, monkeypatch):
    monkeypatch.setattr(finding, "PAGE_SIZE", 1)
    monkeypatch.setattr(finding, "MAX_COUNTED", 3)
    paper, client, address, found = add_paper(topic).paper, client_for("viewer"), "/api/figures/?own=Shh", []
    figures = [add_figure(paper, "(A) Shh. (B) Actin.", letters=letter) for letter in "ABBBBBBAAB"]
    while address:
        page = client.get(address).json()
        address, found = page["next"], found + [figure["id"] for figure in page["results"]]
    assert found == [figures[n].pk for n in (8, 7, 0)]
