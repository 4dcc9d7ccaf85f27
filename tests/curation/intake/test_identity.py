import io

import pytest

from classification.models import Topic
from classification.topics.deciding import decide
from curation.intake.attaching import attach, set_removed
from curation.intake.imports.undoing import undo_import
from curation.intake.merging.duplicates import compare_titles, likely_duplicates, tell_apart
from curation.intake.merging.merges import CannotMerge, merge, undo_merge
from curation.intake.models import Merge
from documents.models import Paper
from documents.sources.records import UnreadableFile
from tests.curation.intake.reading import counts, decisions, the_paper
from tests.literature import Article
from tests.pdfs import ABSTRACT, FIGURES, TITLE, make_pdf

PDF = make_pdf(doi="10.1000/a", figures=FIGURES[:1])
PDF_WITHOUT_DOI = make_pdf(doi="", figures=FIGURES[:1])
PREPRINT_AND_ARTICLE = f"doi,title,abstract\n10.1101/pre,{TITLE},Early\n10.1000/a,{TITLE} in vivo,Late".encode()


def offered(topic):
    compare_titles(topic.pk)
    return list(likely_duplicates(topic).values_list("first", "second"))


@pytest.fixture
def in_pubmed(literature):
    literature.articles = [Article("30237511", f"{TITLE}.", "PubMed's abstract.", doi="10.1000/a", pmcid="PMC7")]


@pytest.mark.parametrize("doi", ["10.1000/other", ""])
def test_another_papers_pdf_is_flagged_unused_and_can_still_be_added(add, topic, in_pubmed, work, doi):
    title = "A kinase drives the growth of prostate tumours"
    wrong = make_pdf(title, "Tumour cells divided less when the kinase was blocked. " * 8, doi, FIGURES[:1])
    add("30237511")
    attach(the_paper(topic), "wrong.pdf", io.BytesIO(wrong), is_supplement=False)
    work()
    paper = the_paper(topic)
    assert (paper.state, paper.figure_count) == ("attention", 0)
    assert f"another paper, “{title}”" in paper.problem
    assert counts(add(wrong, name="wrong.pdf")) == {"added": 1}
    assert topic.current_memberships.get(paper__title=title).paper.figure_count == 1


def test_a_pdf_whose_title_is_misread_is_still_used(add, topic, in_pubmed, work):
    add("30237511")
    misread = make_pdf("Proceedings of a learned society of embryologists", doi="10.1000/A", figures=FIGURES[:1])
    attach(the_paper(topic), "a.pdf", io.BytesIO(misread), is_supplement=False)
    work()
    assert (the_paper(topic).state, the_paper(topic).figure_count) == ("ready", 1)


def test_the_same_file_is_one_paper(add, topic):
    add(PDF, name="a.pdf")
    assert counts(add(PDF, name="copy.pdf")) == {"already_here": 1}
    assert the_paper(topic).files.count() == 1


@pytest.mark.parametrize(("pdf", "name"), [(PDF, "a.pdf"), (PDF_WITHOUT_DOI, "PMID_30237511.pdf")], ids=["DOI", "name"])
@pytest.mark.parametrize("pdf_comes", ["alone", "first", "second"])
def test_a_pdf_finds_its_record(add, topic, in_pubmed, pdf, name, pdf_comes):
    steps = {"alone": [pdf], "first": [pdf, "30237511"], "second": ["30237511", pdf]}[pdf_comes]
    imports = [add(step, name=name) for step in steps]
    paper = the_paper(topic)
    assert (paper.pmid, paper.doi, paper.abstract, paper.figure_count) == (
        "30237511",
        "10.1000/a",
        "PubMed's abstract.",
        1,
    )
    assert [counts(this_import) for this_import in imports] == [{"added": 1}, {"already_here": 1}][: len(steps)]


def test_a_fetched_pdf_finds_the_same_file_uploaded_before(add, topic, literature):
    literature.articles = [Article("1", TITLE, pmcid="PMC1", files={"article.pdf": PDF_WITHOUT_DOI})]
    add(PDF_WITHOUT_DOI, name="a.pdf", label="relevant")
    assert counts(add("1")) == {"already_here": 1}
    assert decisions(topic) == {"1": "relevant"} and the_paper(topic).files.count() == 1


def test_a_file_name_is_not_believed_against_the_title(add, topic, literature):
    literature.articles = [Article("30237511", "Formate assay in body fluids of rats")]
    add("30237511")
    add(PDF_WITHOUT_DOI, name="30237511.pdf")
    assert dict(topic.current_memberships.values_list("paper__pmid", "paper__figure_count")) == {"30237511": 0, None: 1}


@pytest.mark.parametrize("online", [True, False])
def test_a_doi_printed_in_a_pdf_is_not_believed_against_the_title(add, topic, literature, online):
    title = "Formate assay in body fluids of rats"
    literature.articles = [Article("1", title, doi="10.1000/a")] * online
    add(PDF, name="a.pdf")
    add("10.1000/a" if online else f"doi,title\n10.1000/a,{title}")
    assert dict(topic.current_memberships.values_list("paper__doi", "paper__title")) == {
        "10.1000/a": title,
        None: TITLE,
    }


def test_pdfs_that_share_only_a_heading_stay_apart(add, topic):
    for figures in (FIGURES[:1], FIGURES[1:]):
        add(make_pdf("Supplementary material for the article", abstract="", doi="", figures=figures), name="s.pdf")
    assert topic.current_memberships.count() == 2


def test_identifiers_of_one_paper_end_as_one_paper(add, topic, in_pubmed):
    this_import = add("30237511 PMC7 10.1000/a", label="relevant")
    assert counts(this_import) == {"added": 1, "already_here": 2} and decisions(topic) == {"30237511": "relevant"}


def test_two_pmids_are_two_papers_whatever_else_they_share(add, topic):
    add(b"pmid,doi,title,abstract\n1,10.1000/a,Same,Same\n2,10.1000/a,Same,Same")
    assert dict(topic.current_memberships.values_list("paper__pmid", "paper__doi")) == {"1": "10.1000/a", "2": None}


def test_an_exported_paper_without_identifiers_finds_itself_again(add, topic):
    add(PDF_WITHOUT_DOI, name="a.pdf")
    assert counts(add(f'decision,title,abstract\nrelevant,{TITLE},"{ABSTRACT}"'.encode())) == {"already_here": 1}
    assert decisions(topic, "title") == {TITLE: "relevant"}


def test_a_link_learned_later_merges_and_keeps_all_decisions(add, later, topic, person, literature, in_pubmed):
    other = Topic.objects.create(name="Other")
    literature.down = {"eutils", "idconv", "europepmc"}
    add("30237511 10.1000/a")
    add("10.1000/a", to=other, label="relevant")
    for membership, verdict in zip(topic.current_memberships.all(), ("relevant", "irrelevant"), strict=True):
        decide(topic, {membership.pk: verdict}, person("curator", verdict).pk)
    literature.down = set()
    later()
    membership = topic.current_memberships.get()
    assert membership.disputed and membership.decisions.count() == 2 and membership.paper.state == Paper.State.READY
    assert decisions(other) == {"30237511": "relevant"}


def test_a_label_that_a_merge_overrules_is_reported(add, topic, admin, in_pubmed):
    this_import = add(b"id,label\n30237511,yes\n10.1000/a,no")
    (overruled,) = this_import.rows.exclude(problem="")
    assert overruled.decision != topic.current_memberships.get().decision and "same paper" in overruled.problem
    undo_merge(Merge.objects.get(), admin)
    assert not this_import.rows.exclude(problem="").exists()


def test_a_preprint_is_offered_merged_and_known_by_its_old_doi(add, topic):
    add(PREPRINT_AND_ARTICLE)
    ((preprint, article),) = offered(topic)
    topic.current_memberships.get(paper=preprint).tags.create(name="limb")
    merge(article, preprint)
    assert topic.current_memberships.get().tags.get().name == "limb"
    assert the_paper(topic).doi == "10.1000/a" and not offered(topic)
    assert counts(add(PREPRINT_AND_ARTICLE)) == {"already_here": 2} and topic.current_memberships.count() == 1
    with pytest.raises(CannotMerge):
        merge(preprint, article)


def test_a_pair_that_was_told_apart_is_not_offered_again(add, topic):
    add(PREPRINT_AND_ARTICLE)
    tell_apart(*offered(topic)[0])
    assert not offered(topic)


def test_undoing_a_merge_restores_both_papers_for_good(add, later, topic, admin, in_pubmed):
    add("30237511")
    add(PDF_WITHOUT_DOI, name="30237511.pdf", label="relevant")
    assert decisions(topic) == {"30237511": "relevant"}
    undo_merge(Merge.objects.get(), admin)
    later()
    assert decisions(topic) == {"30237511": "", None: "relevant"}
    assert dict(topic.current_memberships.values_list("paper__pmid", "paper__figure_count")) == {"30237511": 0, None: 1}


def test_merges_are_undone_last_first(add, topic, admin):
    add(b"pmid,title\n1,A\n2,B\n3,C")
    one, two, three = Paper.objects.order_by("pmid").values_list("pk", flat=True)
    first, second = merge(two, three), merge(one, two)
    with pytest.raises(CannotMerge, match="later"):
        undo_merge(first, admin)
    undo_merge(second, admin)
    undo_merge(first, admin)
    assert counts(add(b"pmid,label\n3,yes")) == {"already_here": 1}
    assert decisions(topic) == {"1": "", "2": "", "3": "relevant"}


def test_undoing_an_import_takes_its_pdf_and_label_off_a_paper_that_was_here(add, work, topic, admin, in_pubmed):
    add("30237511")
    undo_import(add(PDF, name="a.pdf", label="relevant"), admin)
    work()
    assert not the_paper(topic).has_pdf and decisions(topic) == {"30237511": ""}


def test_a_removed_pdf_takes_its_text_with_it(add, work, topic):
    add(f"pmid,title\n1,{TITLE}.".encode())
    file = attach(the_paper(topic), "a.pdf", io.BytesIO(PDF), is_supplement=False)
    work()
    assert the_paper(topic).abstract == ABSTRACT
    set_removed(file, True)
    assert (the_paper(topic).title, the_paper(topic).abstract) == (f"{TITLE}.", "")
    set_removed(file, False)
    work()
    assert the_paper(topic).abstract == ABSTRACT


def test_a_wrong_pdf_can_be_removed_and_restored(add, work, topic, in_pubmed):
    add("30237511")
    file = attach(the_paper(topic), "a.pdf", io.BytesIO(PDF), is_supplement=False)
    attach(the_paper(topic), "s.pdf", io.BytesIO(make_pdf("More", figures=FIGURES[1:])), is_supplement=True)
    work()
    assert the_paper(topic).figure_count == 2
    set_removed(file, True)
    assert (the_paper(topic).figure_count, the_paper(topic).has_pdf) == (1, False)
    set_removed(file, False)
    assert the_paper(topic).figure_count == 2
    with pytest.raises(UnreadableFile, match="not a PDF"):
        attach(the_paper(topic), "b.pdf", io.BytesIO(b"<html>"), is_supplement=False)
