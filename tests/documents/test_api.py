import pytest
from django.test import Client

from documents.models import Figure, Paper, PaperFile
from tests.factories import add_figure
from triage_site.accounts.models import ApiToken


@pytest.fixture
def paper(db):
    paper = Paper.objects.create(title="Hedgehog in the limb", pmid="11", pmcid="PMC22", doi="10.5555/abc")
    add_figure(paper, "Embryos.", ["whole_mount", "gel_blot"])
    return paper


@pytest.mark.parametrize("query", ["pmid=11", "pmcid=pmc22", "doi=10.5555/ABC", "q=limbs", "q=embryo"])
def test_papers_are_found_by_identifier_or_words(paper, client_for, query):
    Paper.objects.create(title="Insulin", pmid="12")
    assert [found["id"] for found in client_for("viewer").get(f"/api/papers/?{query}").json()["results"]] == [paper.pk]


def test_pages_of_papers_hold_each_once(client_for):
    papers, viewer = Paper.objects.bulk_create(Paper() for _ in range(60)), client_for("viewer")
    first = viewer.get("/api/papers/").json()
    second = viewer.get(first["next"]).json()
    assert [found["id"] for found in first["results"] + second["results"]] == [paper.pk for paper in papers[::-1]]
    assert second["next"] is None


def test_a_paper_comes_with_its_shown_figures_and_the_supplement_last(paper, client_for, django_assert_max_num_queries):
    supplement = PaperFile.objects.create(paper=paper, kind=PaperFile.Kind.SUPPLEMENT)
    Figure.objects.create(paper=paper, file=supplement, position=0, label="Figure S1")
    Figure.objects.create(paper=paper, position=0, label="Imported", shown=False)
    for _ in range(5):
        add_figure(paper)
    viewer = client_for("viewer")
    with django_assert_max_num_queries(5):
        figures = viewer.get(f"/api/papers/{paper.pk}/").json()["figures"]
    assert [figure["label"] for figure in figures] == [f"Figure {n}" for n in (1, 4, 5, 6, 7, 8, "S1")]
    assert [(panel["type"], panel["box"]) for panel in figures[0]["panels"]] == [
        ("whole_mount", [0, 0, 100, 100]),
        ("gel_blot", [100, 0, 200, 100]),
    ]
    assert figures[-1]["image"] is None


def test_a_token_reads_a_figure_and_its_image(paper, person):
    script = Client(headers={"Authorization": f"Token {ApiToken.issue(person('viewer'), 'script')}"})
    image_url = script.get(f"/api/figures/{paper.figures.get().pk}/").json()["image"]
    assert script.get(image_url, headers={"Accept": "image/jpeg"}).getvalue().startswith(b"\xff\xd8")
    assert Client().get(image_url).status_code == 401


def test_papers_cannot_be_changed(paper, client_for):
    assert client_for("admin").delete(f"/api/papers/{paper.pk}/").status_code == 405


def test_a_cursor_that_holds_no_id_is_refused(client_for):
    assert client_for("viewer").get("/api/papers/?cursor=cD14").status_code == 404
