import csv
import io
from zipfile import ZipFile

import pymupdf
import pytest
from PIL import Image

from curation.intake.merging.merges import merge, undo_merge
from curation.stars import crops
from documents.models import Panel, PaperFile
from documents.pipeline import process
from documents.storage import store
from jobs.running import work_off
from tests.factories import add_figure, add_paper
from tests.pdfs import make_pdf

CAPTION = "Limbs. (A) Growth. (B) Shh protein."


@pytest.fixture
def ann(client_for):
    return client_for("curator", "ann")


def illustrated(topic, **fields):
    """Gives the paper's second figure, whose panel B is a blot."""
    paper = add_paper(topic, **fields).paper
    add_figure(paper, "A model.", ["other_diagram"])
    return add_figure(paper, CAPTION, ["histogram", "gel_blot"], "AB")


def address(topic, paper_id):
    return f"/api/topics/{topic.pk}/papers/{paper_id}/stars/"


def star(client, topic, figure, letter=None):
    what = {"panel": figure.panels.filter(letter=letter)[0].pk} if letter else {"figure": figure.pk}
    return client.post(address(topic, figure.paper_id), what).json()


def exported(client, topic):
    text = b"".join(client.get(f"/api/topics/{topic.pk}/export/csv/").streaming_content).decode("utf-8-sig")
    return [row["starred"] for row in csv.DictReader(io.StringIO(text)) if row["starred"]]


def downloaded(client, topic):
    archive = ZipFile(io.BytesIO(b"".join(client.get(f"/api/topics/{topic.pk}/starred.zip").streaming_content)))
    return archive, list(csv.DictReader(io.StringIO(archive.read("starred.csv").decode("utf-8-sig"))))


def shown_first(client, topic, paper_id):
    return client.get(f"/topics/{topic.pk}/papers/{paper_id}/").context["figures"][0].label


def test_a_star_reaches_the_api_the_list_the_export_and_the_feed_once(topic, ann, client_for):
    figure = illustrated(topic)
    made = star(ann, topic, figure, "B")
    assert star(ann, topic, figure, "B") == made
    star(ann, topic, figure.paper.figures.get(label="Figure 1"))
    bo = client_for("curator", "bo")
    assert bo.get(f"/api/topics/{topic.pk}/papers/{figure.paper_id}/").json()["starred"] == ["Figure 1", "Figure 2B"]
    assert "★ Figure 1, Figure 2B" in bo.get(f"/topics/{topic.pk}/queue/").text
    bo.delete(f"{address(topic, figure.paper_id)}{made['id']}/")
    assert exported(bo, topic) == ["Figure 1; Figure 2B"]

    for _ in range(2):
        assert ann.delete(f"{address(topic, figure.paper_id)}{made['id']}/").status_code == 204
    changes = next(value for value in bo.get("/api/changes/").json().values() if isinstance(value, list))
    assert [(one["kind"], one["value"]) for one in changes] == [
        ("star", "Figure 2B"),
        ("star", "Figure 1"),
        ("unstar", "Figure 2B"),
    ]
    assert changes[0]["now"]["starred"] == ["Figure 1"]


def test_only_the_papers_own_figures_can_be_starred(topic, ann):
    figure, other = illustrated(topic), illustrated(topic)
    for what in {"figure": other.pk}, {"panel": other.panels.first().pk}, {}, {"figure": 10**30}:
        assert ann.post(address(topic, figure.paper_id), what).status_code == 400


def test_stars_teach_the_order_but_not_to_a_blind_colleague(topic, ann, client_for):
    first, other, bo = illustrated(topic), illustrated(topic), client_for("curator", "bo")
    work_off()
    assert shown_first(bo, topic, other.paper_id) == "Figure 1"
    star(ann, topic, first, "B")
    assert shown_first(bo, topic, other.paper_id) == "Figure 2"
    assert 'data-letters="B" data-open' in bo.get(f"/topics/{topic.pk}/papers/{other.paper_id}/").text

    topic.blind = True
    topic.save()
    assert shown_first(ann, topic, other.paper_id) == "Figure 2"
    assert [shown_first(bo, topic, figure.paper_id) for figure in (first, other)] == ["Figure 1", "Figure 1"]
    assert bo.get(address(topic, first.paper_id)).json() == exported(bo, topic) == downloaded(bo, topic)[1] == []
    for page in "/api/changes/", f"/api/topics/{topic.pk}/papers/", f"/topics/{topic.pk}/queue/":
        assert "Figure 2B" not in bo.get(page).text
        assert "Figure 2B" in ann.get(page).text


def test_a_star_follows_a_merge_and_its_undoing(topic, ann):
    kept, absorbed = illustrated(topic), illustrated(topic)
    star(ann, topic, absorbed, "B")
    step = merge(kept.paper_id, absorbed.paper_id)
    [moved] = ann.get(address(topic, kept.paper_id)).json()
    panel = Panel.objects.get(pk=moved["panel"])
    assert (panel.letter, panel.figure.shown, panel.figure.paper_id) == ("B", True, kept.paper_id)
    undo_merge(step, None)
    assert [len(ann.get(address(topic, one.paper_id)).json()) for one in (kept, absorbed)] == [0, 1]


def test_a_star_outlasts_reading_again_and_is_downloaded_with_its_words(topic, ann):
    pdf = pymupdf.open(stream=make_pdf())
    pdf[0].insert_text((50, 790), "Made up. Shared under a Creative Commons Attribution licence. More.", fontsize=6)
    paper = add_paper(topic, pmid="12", authors="Doe J", journal="Limbs", year=2020, title="Sox9").paper
    file = PaperFile.objects.create(paper=paper, name="a.pdf", content=store(pdf.tobytes(), ".pdf"))
    process(file)
    work_off()
    before = star(ann, topic, paper.figures.get(label="Figure 2"), "B")
    process(file)
    work_off()
    [after] = ann.get(address(topic, paper.pk)).json()
    panel = Panel.objects.get(pk=after["panel"])
    assert (after["panel"] != before["panel"], panel.letter, panel.figure.label) == (True, "B", "Figure 2")

    archive, [line] = downloaded(ann, topic)
    assert (line["starred"], line["caption"]) == ("Figure 2B", "(B) Transcript levels.")
    assert line["citation"].startswith("Doe J. Sox9. Limbs 2020")
    assert line["licence"] == "Shared under a Creative Commons Attribution licence"
    x0, y0, x1, y1 = panel.box
    assert Image.open(archive.open(line["image"])).size == (x1 - x0, y1 - y0)


def test_a_star_whose_figure_is_gone_is_still_listed_and_too_many_are_refused(topic, ann, monkeypatch):
    figure = illustrated(topic)
    work_off()
    star(ann, topic, figure, "B")
    figure.delete()
    [line] = downloaded(ann, topic)[1]
    assert (line["image"], line["caption"], line["licence"]) == ("", "(B) Shh protein.", crops.UNKNOWN_LICENCE)
    assert "Figure 2B, which is gone" in ann.get(f"/topics/{topic.pk}/papers/{figure.paper_id}/").text
    monkeypatch.setattr(crops, "MOST_STARS", 0)
    for page in f"/topics/{topic.pk}/queue/starred.zip", f"/api/topics/{topic.pk}/starred.zip":
        assert "Narrow the list" in ann.get(page, follow=True).text


def test_two_unlabelled_figures_on_one_page_have_their_own_stars(topic, ann):
    second = illustrated(topic)
    second.paper.figures.update(label="", page=3)
    figures = list(second.paper.figures.all())
    assert [star(ann, topic, figure)["figure"] for figure in figures] == [figure.pk for figure in figures]
    assert star(ann, topic, second, "B")["panel"] == second.panels.get(letter="B").pk


def test_uncaptioned_twins_keep_their_own_stars_through_retyping(topic, ann):
    paper = add_paper(topic).paper
    figures = [add_figure(paper, "", ["gel_blot"]) for _ in range(2)]
    paper.figures.update(label="", page=3)
    assert star(ann, topic, figures[1])["figure"] == figures[1].pk
    paper.figures.filter(pk=figures[1].pk).update(figure_word="10000000000")
    assert [one["figure"] for one in ann.get(address(topic, paper.pk)).json()] == [figures[1].pk]


def test_a_star_stays_on_its_panel_when_only_the_letters_change(topic, ann):
    figure = illustrated(topic)
    starred = star(ann, topic, figure, "B")["panel"]
    figure.panels.update(letter="B")
    figure.panels.filter(pk=starred).update(letter="C")
    assert [one["panel"] for one in ann.get(address(topic, figure.paper_id)).json()] == [starred]


def test_a_damaged_image_costs_only_its_crop_and_a_licence_is_plain_text(topic, ann):
    figure = illustrated(topic)
    work_off()
    star(ann, topic, figure, "B")
    figure.paper.figures.update(image=store(b"damaged", ".jpg"))
    figure.paper.files.update(content=store(b"<license><p>&#x000a9; Doe &amp; Roe, CC BY</p></license>", ".xml"))
    [line] = downloaded(ann, topic)[1]
    assert (line["image"], line["licence"]) == ("", "© Doe & Roe, CC BY")
