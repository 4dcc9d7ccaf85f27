import io
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from PIL import Image

from curation.intake.imports.retrying import retry_import
from curation.intake.merging.merges import merge, undo_merge
from documents.fetching import services
from documents.fetching.models import Lookup, Turn
from documents.models import Paper
from tests.curation.intake.reading import counts, decisions, the_paper
from tests.literature import Article
from tests.pdfs import TITLE, make_pdf

EVERYTHING = {"eutils", "idconv", "pmc", "europepmc", "pubtator"}
JATS = b"""<article xmlns:xlink="http://www.w3.org/1999/xlink"><front><article-meta><title-group>
<article-title>A paper</article-title></title-group></article-meta></front><body><fig><label>Figure 1</label>
<caption><p>Sox9 in the limb.</p></caption><graphic xlink:href="gr1"/></fig></body></article>"""


def webp():
    saved = io.BytesIO()
    Image.effect_noise((200, 150), 60).save(saved, "WEBP")
    return saved.getvalue()


def test_every_kind_of_identifier_finds_its_record(add, topic, literature):
    literature.articles = [
        Article("1", "One", types=["Review"], entities=[("Sox9", "Gene")]),
        Article("2", "Two", pmcid="PMC2"),
        Article("3", "Three", doi="10.1000/three"),
    ]
    assert counts(add("1; PMC2 https://doi.org/10.1000/THREE")) == {"added": 3}
    assert dict(topic.current_memberships.values_list("paper__pmid", "paper__title")) == {
        "1": "One",
        "2": "Two",
        "3": "Three",
    }
    first = Paper.objects.get(pmid="1")
    assert first.is_review and first.entities == [["Sox9", "Gene"]] and first.abstract


@pytest.mark.parametrize(
    ("files", "has_images"),
    [
        ({"article.pdf": make_pdf()}, True),
        ({"article.xml": JATS, "gr1.webp": webp()}, True),
        ({"article.xml": JATS}, False),
    ],
    ids=["PDF", "JATS with WebP", "captions alone"],
)
def test_full_text_becomes_figures(add, topic, literature, files, has_images):
    literature.articles = [Article("1", "A paper", pmcid="PMC1", files=files)]
    assert counts(add("1")) == {"added": 1}
    paper = the_paper(topic)
    assert paper.title == "A paper" and "Sox9" in paper.captions
    assert bool(paper.figure_words) == has_images
    assert "National Library of Medicine" in paper.lookups.get(want="full_text").reason


def test_not_available_is_kept_apart_from_could_not_ask_and_both_are_asked_again(add, later, topic, literature):
    literature.down = EVERYTHING
    this_import = add("1")
    assert the_paper(topic).problem.startswith("Could not ask") and not the_paper(topic).is_scorable
    assert Lookup.objects.get().due_at < timezone.now() + timedelta(hours=1)
    literature.down = set()
    later()
    assert the_paper(topic).problem.startswith("Not available") and counts(this_import) == {"attention": 1}
    assert Lookup.objects.get().due_at > timezone.now() + timedelta(days=1)
    literature.articles = [Article("1", "At last")]
    later()
    assert the_paper(topic).title == "At last" and counts(this_import) == {"added": 1}


def test_a_retry_asks_at_once(add, work, literature):
    this_import = add("1")
    literature.articles = [Article("1", "At last")]
    retry_import(this_import)
    assert counts(this_import) == {"working": 1}
    work()
    assert counts(this_import) == {"added": 1}


def test_with_no_network_uploads_work_fully(add, topic, literature):
    literature.down = EVERYTHING
    assert counts(add(make_pdf(doi="10.1000/a"), name="123.pdf")) == {"added": 1}
    assert counts(add(b"pmid,title,abstract\n5,A title,An abstract")) == {"added": 1}
    paper = Paper.objects.get(doi="10.1000/a")
    assert (paper.title, paper.figure_count, paper.pmid) == (TITLE, 2, None)


def test_a_refresh_learns_of_a_retraction_and_of_late_full_text(add, later, topic, literature):
    literature.articles = [Article("1", "A paper", types=["Journal Article"])]
    add("1")
    literature.articles = [
        Article("1", "A paper", pmcid="PMC1", types=["Retracted Publication"], files={"article.xml": JATS})
    ]
    later()
    assert the_paper(topic).is_retracted and the_paper(topic).figure_count == 1
    assert the_paper(topic).publication_types == ["Retracted Publication"]


def test_a_reply_of_identifiers_alone_clears_no_flag(add, later, topic, literature):
    literature.articles = [Article("", "A paper", doi="10.1234/a", pmcid="PMC1")]
    add(b"doi,title\n10.1234/a,A paper")
    Paper.objects.update(is_retracted=True)
    later()
    assert (the_paper(topic).pmcid, the_paper(topic).is_retracted) == ("PMC1", True)


def test_full_text_fetched_during_a_wrong_merge_goes_to_its_own_paper(add, later, literature):
    literature.articles = [Article("1", "A paper"), Article("2", "A paper", "Another abstract.", pmcid="PMC2")]
    add("1 2")
    step = merge(*Paper.objects.order_by("pmid").values_list("pk", flat=True))
    literature.articles[1].files = {"article.xml": JATS}
    later()
    undo_merge(step, None)
    later()
    assert dict(Paper.objects.values_list("pmid", "figure_count")) == {"1": 0, "2": 1}


def test_a_wrong_pmid_does_not_bring_in_another_papers_content(add, topic, literature):
    literature.articles = [Article("1", "Formate assay in body fluids", pmcid="PMC1", files={"article.xml": JATS})]
    add(b"pmid,title,abstract\n1,Sox9 patterns the limb,Its own abstract")
    paper = the_paper(topic)
    assert (paper.title, paper.pmcid, paper.figure_count) == ("Sox9 patterns the limb", None, 0)


def test_all_workers_book_their_turns_in_one_row(db, monkeypatch):
    monkeypatch.setattr(services, "RATE_MARGIN", 1)
    monkeypatch.setattr(services.time, "sleep", (pauses := []).append)
    booked = timezone.now() + timedelta(hours=1)
    Turn.objects.create(service="ncbi", free_at=booked)
    services.services().pubmed.wait_for_turn()
    services.services.cache_clear()  # as in another process
    services.services().pubtator.wait_for_turn()
    assert (Turn.objects.get().free_at - booked).total_seconds() == pytest.approx(2 / 3, abs=0.001)
    assert min(pauses) > 3000


def test_europe_pmc_stands_in_for_pubmed_and_pmc(add, topic, literature):
    files = {"article.xml": JATS, "gr1.webp": webp()}
    literature.articles = [Article("1", "A <i>paper</i>", pmcid="PMC1", in_europe=files)]
    literature.down = EVERYTHING - {"europepmc"}
    assert counts(add("1")) == {"added": 1}
    paper = the_paper(topic)
    assert paper.title == "A paper" and paper.figure_words
    assert "Europe PMC" in paper.lookups.get(want="full_text", state="found").reason


def test_captions_are_kept_where_europe_pmc_says_that_it_has_no_images(add, topic, literature):
    literature.articles = [Article("1", "A paper", pmcid="PMC1", in_europe={"article.xml": JATS})]
    add("1")
    assert "Sox9" in the_paper(topic).captions and Lookup.objects.get(want="full_text").state == "found"


@pytest.mark.parametrize(("where", "address"), [("in_europe", "supplementaryFiles"), ("files", "gr1.webp")])
def test_images_that_fail_cost_no_captions_and_come_later(add, later, topic, literature, where, address):
    literature.articles = [Article("1", "A paper", pmcid="PMC1", **{where: {"article.xml": JATS, "gr1.webp": webp()}})]
    literature.broken = {address: (500, "Broken")}
    add("1")
    assert "Sox9" in the_paper(topic).captions and not the_paper(topic).figure_words
    literature.broken = {}
    later()
    assert the_paper(topic).figure_words and the_paper(topic).files.count() == 1


def test_after_an_outage_no_page_claims_what_was_never_asked(add, work, topic, literature, client_for):
    literature.articles = [Article("1", "A paper", pmcid="PMC1", files={"article.xml": JATS, "gr1.webp": webp()})]
    literature.down = EVERYTHING
    this_import, client = add(b"pmid,title,abstract\n1,A paper,An abstract."), client_for("curator")
    report = reverse("intake:import", args=[topic.pk, this_import.pk])
    assert "Finished" not in (page := client.get(report).text) and "could not be asked about 1 paper" in page
    assert "Could not ask" in (page := client.get(reverse("intake:needs-pdf", args=[topic.pk])).text)
    assert "copy in PMC" not in page
    literature.down = set()
    client.post(reverse("intake:retry-import", args=[topic.pk, this_import.pk]))
    work()
    assert "Finished" in client.get(report).text and the_paper(topic).figure_words


@pytest.mark.parametrize(("title", "pmid"), [("Sox9 patterns the limb", "1234567"), ("Wear of bridge decks", None)])
def test_a_number_from_an_unnamed_database_is_a_pmid_only_if_the_titles_agree(add, topic, literature, title, pmid):
    literature.articles = [Article("1234567", "Sox9 patterns the limb")]
    this_import = add(f"TY  - JOUR\nAN  - 1234567\nTI  - {title}\nAB  - Its own.\nER  - ".encode())
    assert (the_paper(topic).pmid, the_paper(topic).title, counts(this_import)) == (pmid, title, {"added": 1})


KINASE = "A kinase that times cell division in yeast"


@pytest.mark.parametrize("doi", ["10.1000/a", ""], ids=["by DOI", "by title"])
@pytest.mark.parametrize("is_here", [False, True], ids=["new", "here too"])
def test_a_retired_pmid_is_reported_and_its_successor_offered(
    add, later, work, topic, literature, client_for, doi, is_here
):
    literature.articles = [Article("3", KINASE, doi=doi)]
    add("3", label="relevant")
    literature.articles, literature.down = [Article("4", KINASE, doi=doi)], EVERYTHING
    later()
    assert not the_paper(topic).problem  # an outage retires nothing
    literature.down = set()
    later()
    paper, client = the_paper(topic), client_for("curator")
    page = client.get(reverse("intake:attention", args=[topic.pk])).text
    assert "PMID 3 is retired" in page and "Use PMID 4" in page and paper.pmid == "3" and paper.is_scorable
    if is_here:
        add("4")
    client.post(reverse("intake:replace-pmid", args=[topic.pk, paper.pk]))
    work()
    assert counts(add("3")) == {"already_here": 1}
    assert decisions(topic) == {"4": "relevant"} and not the_paper(topic).problem


def test_a_retired_pmid_without_a_successor_can_be_dropped(add, later, topic, literature, client_for):
    literature.articles = [Article("3", KINASE)]
    add("3")
    literature.articles = []
    later()
    assert the_paper(topic).problem == "PMID 3 is retired: PubMed no longer has it."
    client_for("curator").post(reverse("intake:replace-pmid", args=[topic.pk, the_paper(topic).pk]))
    assert (the_paper(topic).pmid, the_paper(topic).state) == (None, "ready")
