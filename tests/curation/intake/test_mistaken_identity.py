"""An identifier or a file alone never makes one paper of two."""

import io

import pytest
from django.core.files.storage import default_storage
from django.urls import reverse

from curation.intake.attaching import attach, set_removed
from curation.intake.models import Merge
from documents.models import Paper
from documents.pipeline import process
from documents.storage import LOST
from jobs.models import Queue
from jobs.running import work_off
from tests.curation.intake.reading import counts, decisions, the_paper
from tests.literature import Article
from tests.pdfs import ABSTRACT, TITLE, make_pdf

OTHER_TITLE = "A kinase drives the growth of prostate tumours"
PDF = make_pdf(doi="10.1000/a", figures=())
MEETING = b"""doi,title,abstract,label
10.1000/s1,Salt raises the blood pressure of adult rats,It rose in six weeks.,yes
10.1000/s1,Sugar raises the blood pressure of adult rats,Twelve were fed for a month.,no
10.1000/s1,A survey of nurses,,maybe"""


@pytest.fixture
def in_pubmed(literature):
    literature.articles = [Article("1", TITLE, ABSTRACT, doi="10.1000/a"), Article("2", OTHER_TITLE, "Cells divided.")]


def described(paper):
    return Paper.objects.values("title", "abstract", "pmid", "doi", "journal", "year", "has_pdf").get(pk=paper.pk)


def test_abstracts_that_share_a_doi_stay_apart_and_find_themselves_again(add, topic):
    assert counts(add(MEETING)) == {"added": 3}
    assert counts(add(MEETING)) == {"already_here": 3}
    assert {title[:5]: decision for title, decision in decisions(topic, "title").items()} == {
        "Salt ": "relevant",
        "Sugar": "irrelevant",
        "A sur": "maybe",
    }


def test_a_row_with_another_papers_pmid_is_kept_apart_and_reported(add, topic, in_pubmed):
    add("1")
    row = add(f"pmid,title,label\n1,{OTHER_TITLE},no".encode()).rows.get()
    assert decisions(topic) == {"1": "", None: "irrelevant"} and TITLE in row.problem


def test_a_wrong_pdf_changes_nothing_of_a_title_and_can_be_removed_where_it_is_reported(
    add, work, topic, in_pubmed, client_for
):
    add(f"title,label\n{OTHER_TITLE},".encode())
    paper, client = the_paper(topic), client_for("curator")
    before = described(paper)
    file = attach(paper, "a.pdf", io.BytesIO(PDF), is_supplement=False)
    work()
    assert described(paper) == before and OTHER_TITLE in client.get(reverse("intake:needs-pdf", args=[topic.pk])).text
    remove = reverse("intake:remove-file", args=[topic.pk, file.pk])
    assert remove in client.get(reverse("intake:attention", args=[topic.pk])).text
    client.post(remove)
    assert the_paper(topic).state == Paper.State.READY


def test_a_wrong_pdf_given_to_a_bare_pmid_in_an_outage_is_found_out(add, work, later, topic, literature, in_pubmed):
    literature.down = {"eutils", "idconv", "europepmc"}
    add("2", label="relevant")
    attach(the_paper(topic), "a.pdf", io.BytesIO(PDF), is_supplement=False)
    work()
    literature.down = set()
    later()
    paper = the_paper(topic)
    assert (paper.pmid, paper.doi, paper.title, paper.abstract) == ("2", None, OTHER_TITLE, "Cells divided.")
    assert "another paper" in paper.problem and not paper.has_pdf


@pytest.mark.parametrize("other_is_here", [False, True])
def test_removing_a_pdf_that_passed_for_right_restores_all_that_it_changed(add, work, topic, in_pubmed, other_is_here):
    if other_is_here:
        add("1")
    paper = add(f"title,label\n{TITLE.replace('limb', 'tail')},yes".encode()).rows.get().paper
    before = described(paper), decisions(topic, "pk")
    file = attach(paper, "a.pdf", io.BytesIO(PDF), is_supplement=False)
    work()
    assert decisions(topic) == {"1": "relevant"} and Merge.objects.exists() == other_is_here
    file.refresh_from_db()
    set_removed(file, True)
    work()
    assert (described(paper), decisions(topic, "pk")) == before
    set_removed(file, False)
    work()
    assert decisions(topic) == {"1": "relevant"}


def test_a_lost_pdf_is_read_when_it_is_attached_again(add, work, topic):
    add(pdf := make_pdf(figures=()), "a.pdf")
    file = the_paper(topic).files.get()
    default_storage.delete(file.content)
    process(file)
    work_off([Queue.PDF])
    assert the_paper(topic).problem == f"a.pdf: {LOST}"
    attach(the_paper(topic), "again.pdf", io.BytesIO(pdf), is_supplement=False)
    work_off([Queue.PDF])
    assert the_paper(topic).files.get().problems == []
