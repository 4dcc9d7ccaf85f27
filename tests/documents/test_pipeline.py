import io

import pytest
from PIL import Image

from classification.ranking.scoring import is_up_to_date, rescore
from documents.extraction import confinement, results
from documents.extraction.problems import problem
from documents.figures import replace_figures
from documents.models import Figure, Paper, PaperFile
from documents.panels.corrections import correct
from documents.pipeline import FEW_FILES, process, read_file, type_panels
from documents.storage import load, store
from jobs.models import Queue
from jobs.running import run_next, work_off
from tests.factories import add_figure, add_paper
from tests.pdfs import TITLE, make_pdf


def processed(topic, data):
    membership = add_paper(topic, title="")
    process(PaperFile.objects.create(paper=membership.paper, name="paper.pdf", content=store(data, ".pdf")))
    work_off()
    return topic.current_memberships.get(pk=membership.pk)


@pytest.fixture
def paper(topic):
    return processed(topic, make_pdf(figures=[("Counts of cells in each limb bud.", ["histogram"])])).paper


def test_a_pdf_ends_as_a_typed_gallery_even_if_each_job_runs_twice(paper):
    file = paper.files.get()
    for job in (read_file, read_file, type_panels, type_panels):
        job(file.pk)
    paper.refresh_from_db()
    assert (paper.title, paper.state) == (TITLE, Paper.State.READY)
    assert (paper.figure_words, paper.panel_counts) == (["10000000000"], {"histogram": 1})
    assert Figure.objects.get().panels.count() == 1


def test_an_unreadable_pdf_needs_attention_and_has_no_score(topic):
    membership = processed(topic, b"<html>Please log in</html>")
    assert membership.paper.state == Paper.State.ATTENTION
    assert "not a PDF" in membership.paper.problem
    assert membership.prediction.score is None


def test_a_failed_second_reading_keeps_the_first_ones_figures(paper):
    paper.files.update(content=store(b"", ".pdf"))
    process(paper.files.get())
    work_off()
    paper.refresh_from_db()
    assert (paper.state, paper.figure_words) == (Paper.State.ATTENTION, ["10000000000"])


def test_zoom_is_sharper_unless_the_figure_spans_pages(paper, client_for):
    client, figure = client_for("viewer"), paper.figures.get()

    def zoomed_width():
        return Image.open(io.BytesIO(client.get(f"/figures/{figure.pk}/zoom.jpg").getvalue())).width

    assert zoomed_width() > 1.5 * figure.width
    Figure.objects.update(spans_pages=True)
    assert zoomed_width() == figure.width


def test_scoring_gathers_changes_while_many_files_wait_and_follows_the_last_at_once(topic):
    for number in range(FEW_FILES + 2):
        content = store(make_pdf(title=f"Limb buds, part {number}", figures=[]), ".pdf")
        process(PaperFile.objects.create(paper=add_paper(topic, title="").paper, name="paper.pdf", content=content))
    work_off([Queue.RANKING])
    run_next([Queue.PDF])
    assert rescore.jobs(topic.pk).unfinished().exists() and not rescore.jobs(topic.pk).due().exists()
    work_off([Queue.PDF, Queue.PANELS, Queue.RANKING])
    assert is_up_to_date(topic)


def test_a_second_reading_that_was_stopped_keeps_the_first_ones_images(paper, monkeypatch):
    stopped = results.Document(figures=[results.Figure("Figure 1", "Counts.", 2)], problems=[problem("crashed")])
    monkeypatch.setattr(confinement, "read_confined", lambda *_: stopped)
    process(paper.files.get())
    work_off()
    paper.refresh_from_db()
    assert (paper.state, paper.figure_words) == (Paper.State.ATTENTION, ["10000000000"])


def test_a_corrected_figure_stands_in_for_only_one_of_its_name(db, person):
    corrected = add_figure(Paper.objects.create(), "In the article.")
    correct(corrected.panels.get().pk, "plate", person("curator"))
    found = {corrected.position: "Read again.", 5: "In an appendix."}
    replace_figures(corrected.file, [Figure(position=n, label="Figure 1", page=1, caption=found[n]) for n in found])
    assert [figure.caption for figure in Figure.objects.as_shown()] == ["In the article.", "In an appendix."]


def test_zoom_gives_the_stored_image_where_a_damaged_pdf_cannot_be_drawn(db, client_for):
    figure = add_figure(Paper.objects.create())
    Figure.objects.update(box=[0, 0, 100, 100])
    assert client_for("viewer").get(f"/figures/{figure.pk}/zoom.jpg").getvalue() == load(figure.image)
