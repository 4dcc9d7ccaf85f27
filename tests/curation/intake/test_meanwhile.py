"""What curators do to a paper that is being merged, read or imported at the same time."""

import io
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction
from django.urls import reverse

from classification.models import Topic
from classification.topics.deciding import decide
from curation.intake.attaching import attach, set_removed
from curation.intake.imports.undoing import undo_import
from curation.intake.merging.merges import merge, undo_merge
from documents.models import Paper, PaperFile
from documents.summary import summarise
from tests.curation.intake.reading import counts, decisions, the_paper
from tests.factories import add_figure, add_paper
from tests.pdfs import ABSTRACT, TITLE, make_pdf
from tests.servers import wait_until

PDF = make_pdf(doi="10.1000/a", figures=())

on_postgresql = pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one writer at a time.")


@pytest.fixture
def twins(topic):
    """The ids of the paper to keep and of the one to absorb."""
    return add_paper(topic, pmid="1").paper_id, add_paper(topic).paper_id


def test_a_decision_and_a_note_follow_a_paper_that_was_merged_while_on_screen(topic, client_for, twins):
    client, on_screen = client_for("curator"), [topic.pk, twins[1]]
    merge(*twins)
    assert client.post(reverse("api-decisions", args=on_screen), {"verdict": "relevant"}).status_code == 201
    client.post(reverse("paper-record", args=on_screen), {"note": "See Fig. 2"})
    assert decisions(topic) == {"1": "relevant"} and topic.current_memberships.get().notes.get().text == "See Fig. 2"
    assert client.get(reverse("topic-paper", args=on_screen)).context["paper"].pk == twins[0]


def test_a_decision_can_be_undone_after_a_merge(topic, client_for, twins):
    client = client_for("curator")
    decided = client.post(reverse("api-decisions", args=[topic.pk, twins[1]]), {"verdict": "irrelevant"}).json()
    step = merge(*twins)
    assert client.post(reverse("api-undo", args=[topic.pk]), {"batch": decided["batch"]}).json() == {"undone": 1}
    assert decisions(topic) == {"1": ""}
    undo_merge(step, None)
    assert decisions(topic) == {"1": "", None: ""}


def test_undoing_a_merge_leaves_each_paper_its_share_of_a_bulk_decision(topic, admin, twins):
    decide(topic, dict.fromkeys(topic.current_memberships.values_list("pk", flat=True), "relevant"), admin.pk)
    undo_merge(merge(*twins), admin)
    assert decisions(topic) == {"1": "relevant", None: "relevant"}


def test_undoing_a_merge_keeps_a_paper_that_another_topic_imported_since(add, topic):
    other = Topic.objects.create(name="Other")
    add(b"pmid,title\n1,Article\n2,Preprint")
    add(b"pmid,title\n2,Preprint", to=other)
    step = merge(*Paper.objects.order_by("pmid").values_list("pk", flat=True))
    add(b"pmid,title\n1,Article", to=other)
    undo_merge(step, None)
    assert decisions(other) == {"1": "", "2": ""}


def test_undoing_an_import_keeps_a_pdf_that_another_import_brought_too(add, work, topic, admin):
    add(f"doi,title\n10.1000/a,{TITLE}".encode())
    first = add(PDF, name="a.pdf")
    add(PDF, name="a.pdf", to=Topic.objects.create(name="Other"))
    undo_import(first, admin)
    work()
    assert the_paper(topic).has_pdf


def test_the_right_pdf_supplies_the_abstract_once_the_wrong_one_is_gone(add, work, topic):
    add(f"pmid,title\n1,{TITLE}".encode())
    other_abstract = ABSTRACT.replace(" the ", " some ")
    wrong = attach(the_paper(topic), "b.pdf", io.BytesIO(make_pdf(abstract=other_abstract, figures=())), False)
    attach(the_paper(topic), "a.pdf", io.BytesIO(PDF), False)
    work()
    assert the_paper(topic).abstract == other_abstract != ABSTRACT
    set_removed(wrong, True)
    work()
    assert the_paper(topic).abstract == ABSTRACT


def test_a_paper_left_with_nothing_still_needs_attention(add, topic):
    this_import = add(b"<html>Log in</html>", name="a.pdf")
    set_removed(the_paper(topic).files.get(), True)
    assert counts(this_import) == {"attention": 1}


def someone_waits_for_a_lock():
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM pg_locks WHERE NOT granted")
        return cursor.fetchone()[0]


def interleave(first_step, other, second_step):
    """Run `other` on a connection of its own, as far as it gets, between two steps of one transaction."""
    finished = threading.Event()

    def run_other():
        try:
            other()
        finally:
            connection.close()
            finished.set()

    with ThreadPoolExecutor(1) as pool:
        with transaction.atomic():
            first_step()
            outcome = pool.submit(run_other)
            wait_until(lambda: finished.is_set() or someone_waits_for_a_lock(), "the other to end or wait")
            second_step()
        outcome.result()


@on_postgresql
@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("change", ["merge", "remove"])
def test_a_file_can_be_merged_or_removed_while_it_is_read(topic, change):
    kept, paper = add_paper(topic).paper, add_paper(topic, pmid="1").paper
    file = add_figure(paper).file
    PaperFile.objects.update(supplied=["title"])
    interleave(
        lambda: PaperFile.objects.select_for_update().get(),
        lambda: merge(kept.pk, paper.pk) if change == "merge" else set_removed(file, True),
        lambda: summarise(paper.pk),
    )
    assert Paper.objects.get(pmid="1").figure_count == (change == "merge")


@on_postgresql
@pytest.mark.django_db(transaction=True)
def test_a_curator_can_decide_a_paper_that_an_import_is_about_to_label(topic, admin):
    one, other = add_paper(topic, pmid="1"), add_paper(topic, pmid="2")
    decide(topic, {one.pk: "maybe"}, None, "imported")
    interleave(
        lambda: decide(topic, {one.pk: "irrelevant"}, None, "imported"),
        lambda: decide(topic, {other.pk: "relevant"}, admin.pk),
        lambda: decide(topic, {other.pk: "irrelevant"}, None, "imported"),
    )
    assert decisions(topic) == {"1": "irrelevant", "2": "relevant"}


@on_postgresql
@pytest.mark.django_db(transaction=True)
def test_a_decision_made_during_a_merge_is_kept(topic, client_for, twins):
    client, url = client_for("curator"), reverse("api-decisions", args=[topic.pk, twins[1]])
    interleave(lambda: merge(*twins), lambda: client.post(url, {"verdict": "relevant"}), lambda: None)
    assert decisions(topic) == {"1": "relevant"}
