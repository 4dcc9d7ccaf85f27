import gzip
import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from classification.models import Decision, Topic
from classification.topics.deciding import decide
from curation.intake.imports import sources
from curation.intake.imports.importing import Intake
from curation.intake.imports.sources import read_source, resume_source
from curation.intake.imports.undoing import undo_import
from curation.intake.models import Source
from curation.intake.removing import bring_back
from curation.listing.export import FORMATS
from curation.visibility import seen_by
from documents.models import Paper
from documents.sources.sheets.labelling import Choices
from tests.curation.intake.reading import counts, decisions, the_paper
from tests.literature import Article
from tests.pdfs import make_pdf


def jsonl(*papers):
    return "\n".join(map(json.dumps, papers)).encode()


def numbered_set(count):
    return jsonl(*({"pmid": n, "title": f"Paper {n}", "abstract": "Text", "label": n % 2} for n in range(1, count + 1)))


@pytest.fixture
def three_papers(literature):
    literature.articles = [Article(str(number), f"Paper {number}") for number in (1, 2, 3)]


def test_a_set_brings_its_text_figures_and_labels(add, topic):
    paper = {"title": "Sox9", "abstract": "Text", "captions": ["One", "Two"], "figure_words": ["10000000000"] * 2}
    this_import = add(gzip.compress(jsonl(paper | {"label": 1, "panel_counts": {"gel": 9}})))
    stored = the_paper(topic)
    assert (stored.captions, stored.figure_words, stored.panel_counts) == ("One\nTwo", paper["figure_words"], {})
    assert stored.figures.count() == stored.figure_count == 2
    assert decisions(topic, "title") == {"Sox9": "relevant"} and counts(this_import) == {"added": 1}


def test_repeating_an_import_adds_nothing(add, topic):
    data = jsonl(
        {"pmid": 1, "title": "A", "label": 1}, {"title": "B", "label": 0}, {"captions": ["C"]}, {"captions": ["D"]}
    )
    assert counts(add(data)) == {"added": 4}
    assert counts(add(data)) == {"already_here": 4}
    assert (Paper.objects.count(), Decision.objects.count()) == (4, 4)


@pytest.mark.parametrize("form", ["csv", "xlsx", "ris", "jsonl"])
def test_an_export_imports_again_with_its_decisions(add, topic, form):
    papers = [{"pmid": 1, "title": "=A", "label": 1}, {"doi": "10.1000/b", "title": "-B", "decision": "maybe"}]
    add(jsonl(*papers, {"title": "Café", "abstract": "+Text", "label": 0}, {"title": "D", "year": 2020}))
    exported = b"".join(FORMATS[form].export(topic, seen_by(topic)))
    other = Topic.objects.create(name="Other")
    assert counts(add(exported, to=other)) == {"added": 4}
    assert decisions(other, "pk") == decisions(topic, "pk")


def test_a_paper_is_stored_once_for_all_topics(add):
    add(numbered_set(2))
    assert counts(add(numbered_set(2), to=Topic.objects.create(name="Other"))) == {"added": 2}
    assert Paper.objects.count() == 2


def test_every_row_is_accounted_for_and_bad_ones_spoil_no_other(add, topic, three_papers):
    this_import = add(b"pmid,label\n1,yes\n2,\n3,dunno\nabc,no\n99,no\n1,yes\n1,no\n,yes")
    assert counts(this_import) == {"added": 2, "already_here": 1, "attention": 5}
    assert decisions(topic) == {"1": "relevant", "2": "", "3": "", "99": "irrelevant"}
    reasons = {row.place[-5:]: row.reason for row in this_import.rows.all()}
    assert "dunno" in reasons["row 4"] and "abc" in reasons["row 5"] and "Not available" in reasons["row 6"]
    assert "row 2" in reasons["row 8"] and "no identifier" in reasons["row 9"]


def test_a_plain_list_can_be_marked_as_all_one_thing(add, topic, three_papers):
    add("1, 2", label="irrelevant")
    assert decisions(topic) == {"1": "irrelevant", "2": "irrelevant"}


def test_an_import_never_overturns_a_curator_and_says_when_it_replaces_an_import(add, topic, person, three_papers):
    add(b"pmid,label\n1,\n2,yes")
    decide(topic, {topic.current_memberships.get(paper__pmid="1").pk: "relevant"}, person("curator").pk)
    first, second = add(b"pmid,label\n1,no\n2,no").rows.order_by("pk")
    assert decisions(topic) == {"1": "relevant", "2": "irrelevant"}
    assert "curator's decision stands" in first.problem and "earlier import" in second.note


def test_an_ambiguous_sheet_waits_for_its_label_column(add, work, topic, three_papers):
    this_import = add(b"pmid,predicted,true\n1,keep,discard")
    assert counts(this_import) == {"attention": 1} and not topic.current_memberships.exists()
    resume_source(this_import.sources.get(), {"": Choices("true")})
    work()
    assert counts(this_import) == {"added": 1} and decisions(topic) == {"1": "irrelevant"}


def test_a_zip_may_hold_anything(add, topic):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writing:
        writing.writestr("new/a.pdf", make_pdf(figures=()))
        writing.writestr("new/paywall.pdf", "<html>Log in</html>")
        writing.writestr("set.jsonl", numbered_set(1))
        writing.writestr("photo.png", b"\x89PNG\0\0\0")
    this_import = add(archive.getvalue(), name="all.zip")
    assert this_import.rows.count() == 4 and topic.current_memberships.count() == 3
    assert topic.current_memberships.get(paper__file_name="paywall.pdf").paper.state == Paper.State.ATTENTION
    assert "not a PDF" in this_import.rows.get(place="all.zip/photo.png").reason


def test_an_interrupted_import_goes_on_where_it_stopped(topic, monkeypatch):
    this_import = topic.imports.create()
    Intake(this_import).add_file("set.jsonl", io.BytesIO(numbered_set(520)))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(sources, "report_progress", lambda _: 1 / 0)
        read_source(this_import.sources.get().pk)
    assert counts(this_import) == {"added": 500}
    for _ in range(2):
        read_source(this_import.sources.get().pk)
    assert counts(this_import) == {"added": 520} and Decision.objects.count() == 520


def test_queries_do_not_grow_with_the_rows(topic, django_assert_max_num_queries):
    this_import = topic.imports.create()
    Intake(this_import).add_file("set.jsonl", io.BytesIO(numbered_set(400)))
    with django_assert_max_num_queries(130):
        read_source(this_import.sources.get().pk)


@pytest.mark.django_db(transaction=True)
def test_racing_imports_make_one_paper_each(topic):
    for _ in range(3):
        Intake(topic.imports.create()).add_file("set.jsonl", io.BytesIO(numbered_set(50)))

    def read(source_id):
        read_source(source_id)
        connection.close()

    with ThreadPoolExecutor(3) as threads:
        list(threads.map(read, list(Source.objects.values_list("pk", flat=True))))
    assert (Paper.objects.count(), Decision.objects.count()) == (50, 150)
    assert sum(this_import.rows.counts()["added"] for this_import in topic.imports.all()) == 50


def test_undoing_an_import_keeps_what_curators_and_other_imports_hold(add, work, topic, admin, three_papers):
    add("1")
    this_import = add(b"pmid,label\n1,yes\n2,yes\n3,yes")
    decide(topic, {topic.current_memberships.get(paper__pmid="2").pk: "irrelevant"}, admin.pk)
    undo_import(this_import, admin)
    work()
    assert decisions(topic) == {"1": "", "2": "irrelevant"}
    removed = topic.memberships.get(removed=True)
    assert removed.decisions.count() == 2  # the label, and its undoing
    bring_back(removed, admin.pk)
    assert topic.current_memberships.count() == 3


def test_undoing_an_import_that_has_not_been_read_stops_it(work, topic, admin):
    this_import = topic.imports.create()
    Intake(this_import).add_text("1")
    undo_import(this_import, admin)
    work()
    assert not topic.memberships.exists()
