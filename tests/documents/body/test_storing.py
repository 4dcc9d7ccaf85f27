import io
import json

import pytest

from curation.intake.attaching import set_removed
from curation.intake.imports.importing import Intake
from curation.intake.merging.merges import merge, undo_merge
from documents.body import backfilling
from documents.models import Body, Paper, PaperFile
from documents.pipeline import process
from documents.storage import store
from jobs.models import Queue
from jobs.running import work_off
from tests.factories import add_paper
from tests.pdfs import make_pdf


def give(paper, data, kind=PaperFile.Kind.JATS):
    file = PaperFile.objects.create(paper=paper, kind=kind, name="article", content=store(data, ".xml"))
    process(file)
    work_off([Queue.PDF])
    return file


def jats(text):
    return f"<article><front><article-meta/></front><body><p>{text}</p></body></article>".encode()


def text_of(paper):
    body = Paper.objects.get(pk=paper.pk).body
    return body and body.sections[0]["text"]


@pytest.fixture
def paper(topic):
    return add_paper(topic, pmid="1").paper


def test_the_body_is_that_of_the_main_file_as_files_come_and_go(paper):
    first, second = give(paper, jats("First.")), give(paper, jats("Second."))
    give(paper, jats("A supplement."), PaperFile.Kind.SUPPLEMENT)
    assert text_of(paper) == "Second."
    for file, removed, expected in [(second, True, "First."), (first, True, None), (second, False, "Second.")]:
        set_removed(file, removed)
        assert text_of(paper) == expected


def test_a_failed_second_reading_keeps_the_body(paper):
    file = give(paper, jats("Kept."))
    paper.files.update(content=store(b"", ".xml"))
    process(file)
    work_off([Queue.PDF])
    assert text_of(paper) == "Kept."


@pytest.mark.parametrize("is_imported", [False, True])
def test_a_body_goes_along_with_a_merge_and_back(topic, paper, is_imported):
    line = {"title": "Another paper", "sections": [{"heading": "Methods", "text": "Moved."}] if is_imported else []}
    Intake(topic.imports.create()).add_file("set.jsonl", io.BytesIO(json.dumps(line).encode()))
    work_off([Queue.PDF, Queue.FETCH])
    other = Paper.objects.get(title="Another paper")
    if not is_imported:
        give(other, jats("Moved."))
    step = merge(paper.pk, other.pk)
    assert (text_of(paper), text_of(other)) == ("Moved.", None)
    undo_merge(step, None)
    assert (text_of(paper), text_of(other), Body.objects.count()) == (None, "Moved.", 1)


def test_stored_files_gain_their_bodies_and_nothing_else_changes(topic, monkeypatch):
    monkeypatch.setattr(backfilling, "FILES_A_JOB", 2)
    contents = [store(make_pdf(), ".pdf"), store(jats("Old."), ".xml"), "lost.pdf", store(b"junk", ".pdf")]
    papers = [add_paper(topic).paper for _ in contents]
    for paper, content in zip(papers, contents, strict=True):
        PaperFile.objects.create(paper=paper, content=content, state=PaperFile.State.DONE)
    backfilling.look_for_missing_bodies()
    work_off([Queue.PDF])
    assert [(text_of(paper) or "")[:7] for paper in papers] == ["Embryos", "Old.", "", ""]
    assert set(Paper.objects.values_list("state", "figure_count")) == {(Paper.State.READY, 0)}
