import io
import json
import logging
import traceback
import zipfile
from datetime import date, timedelta

import pytest

from documents.sources.services import europe_pmc, pmc, pubmed, pubtator
from documents.sources.services.transport import ATTEMPTS, CouldNotAsk
from tests.literature import Article

JATS = b"""<article xmlns:xlink="http://www.w3.org/1999/xlink"><floats-group>
<fig><graphic xlink:href="pone.01.g001"/></fig><fig><graphic xlink:href="gr 2.webp"/></fig></floats-group></article>"""
MEDIA = {"pone.01.g001.gif": b"small", "pone.01.g001.jpg": b"one", "gr 2.webp": b"two", "supplement.pdf": b"%PDF-"}
IMAGES = {"pone.01.g001.jpg": b"one", "gr 2.webp": b"two"}


def test_records_come_in_batches_and_unknown_pmids_are_left_out(literature, service):
    literature.articles = [Article(str(number), f"Paper {number}") for number in range(1, 251)]
    found = pubmed.fetch(service("eutils"), [str(number) for number in range(1, 301)])
    assert len(found) == 250 and found["250"].title == "Paper 250"
    assert len(literature.requests) == 2


def test_temporary_faults_are_retried_whatever_their_status(literature, service):
    literature.articles = [Article("1", "Paper")]
    timeout = "<eFetchResult><ERROR>Status: Timeout</ERROR></eFetchResult>"
    literature.scripted = [(200, timeout), (400, timeout), (429, "{}"), (503, ""), (200, "<html>"), (200, "")]
    assert list(pubmed.fetch(service("eutils"), ["1"])) == ["1"]


def test_a_lasting_fault_is_not_taken_for_a_miss(literature, service):
    literature.down = {"eutils"}
    eutils = service("eutils")
    for _ in range(2):  # the second question fails without being sent
        with pytest.raises(CouldNotAsk, match="503"):
            pubmed.fetch(eutils, ["1"])
    assert len(literature.requests) == ATTEMPTS


def test_a_request_for_a_long_pause_ends_the_attempts(literature, service):
    literature.scripted = [(429, "", ("Retry-After", "3600"))]
    with pytest.raises(CouldNotAsk):
        pubmed.fetch(service("eutils"), ["1"])
    assert len(literature.requests) == 1


def test_the_key_is_sent_but_reaches_no_address_log_or_message(literature, service, caplog):
    caplog.set_level(logging.DEBUG)
    key = "s3cret"
    literature.scripted = [(400, json.dumps({"error": "API key invalid", "api-key": key}))]
    eutils = service("eutils", identity={"api_key": key})
    with pytest.raises(CouldNotAsk, match="rejected the API key") as raised:
        pubmed.fetch(eutils, ["1"])
    ((address, query),) = literature.requests
    assert query["api_key"] == key
    assert key not in address + caplog.text + repr(eutils) + "".join(traceback.format_exception(raised.value))


def test_a_doi_hit_counts_only_if_its_record_has_that_doi(literature, service):
    literature.articles = [Article("1", "Some other paper", doi="10.1000/other")]
    literature.scripted = [(200, json.dumps({"esearchresult": {"count": "1", "idlist": ["1"]}}))]
    assert pubmed.fetch_by_doi(service("eutils"), ["10.1000/a"]) == {}
    assert list(pubmed.fetch_by_doi(service("eutils"), ["10.1000/a", "10.1000/other"])) == ["10.1000/other"]


def test_a_search_gets_past_the_cap(literature, service):
    first = date(2020, 1, 1)
    literature.articles = [Article(str(n), "mouse", entered=first + timedelta(n % 9)) for n in range(1, 21_001)]
    hits = pubmed.search_entered(service("eutils"), "mouse", first, first + timedelta(8))
    assert len(hits.pmids) == 21_000 and not hits.warnings


def test_one_day_beyond_the_cap_is_reported(literature, service):
    literature.articles = [Article(str(number), "mouse") for number in range(1, 10_002)]
    hits = pubmed.search_entered(service("eutils"), "mouse", date(2020, 1, 1), date(2020, 1, 2))
    assert "10,001 hits entered PubMed on 2020-01-01" in hits.warnings[0]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"article.pdf": b"%PDF-", "article.xml": JATS}, (b"%PDF-", b"", {})),
        ({"article.xml": JATS, **MEDIA}, (b"", JATS, IMAGES)),
        ({"article.xml": JATS}, (b"", JATS, {})),
    ],
    ids=["PDF", "JATS and images", "captions alone"],
)
def test_the_bucket_gives_the_best_it_has(literature, service, files, expected):
    literature.articles = [Article("1", "Paper", pmcid="PMC1", files=files)]
    text = pmc.full_text(service("pmc"), "PMC1")
    assert (text.pdf, text.jats, text.images) == expected
    assert pmc.full_text(service("pmc"), "PMC2") is None


def test_a_damaged_download_is_fetched_again(literature, service):
    literature.articles = [Article("1", "Paper", pmcid="PMC1", files={"article.pdf": b"%PDF-whole"})]
    literature.scripted = [literature.pmc("", {"prefix": "PMC1."}), literature.pmc("PMC1.1.json", {}), (200, b"%PDF-")]
    assert pmc.full_text(service("pmc"), "PMC1").pdf == b"%PDF-whole"


def test_a_404_from_the_bucket_says_nothing_about_the_article(literature, service):
    literature.scripted = [(404, "<Error><Code>NoSuchBucket</Code></Error>")]
    with pytest.raises(CouldNotAsk):
        pmc.full_text(service("pmc"), "PMC1")


def test_europe_pmc_gives_jats_with_its_images(literature, service):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writing:
        for name, data in MEDIA.items():
            writing.writestr(name, data)
    hit = {"resultList": {"result": [{"pmcid": "PMC1", "isOpenAccess": "Y", "license": "cc by"}]}}
    literature.scripted = [(200, json.dumps(hit)), (200, JATS), (200, archive.getvalue())]
    text = europe_pmc.full_text(service("europepmc"), "PMC1")
    assert (text.jats, text.images, text.licence) == (JATS, IMAGES, "CC BY")


def test_pubtator_is_asked_again_for_abstracts_where_it_has_no_full_text(literature, service):
    literature.articles = [Article("1", "Paper", entities=[("Sox9", "Gene")])]
    literature.scripted = [(400, '{"detail":"Could not retrieve publications"}')]
    assert pubtator.entities(service("pubtator"), ["1", "2"], with_captions=["1"]) == {"1": [("Sox9", "Gene")]}


def test_a_failing_full_text_costs_pubtator_no_abstract(literature, service):
    literature.articles = [Article(pmid, "Paper", entities=[("Sox9", "Gene")]) for pmid in "12"]
    literature.broken = {"full=true": (502, "Bad gateway")}
    assert list(pubtator.entities(service("pubtator"), ["1", "2"], with_captions=["1"])) == ["1", "2"]


def test_a_reply_that_is_cut_off_is_asked_for_again_and_is_no_outage(literature, service):
    literature.articles = [Article("1", "Paper")]
    cut_off, eutils = (200, "<PubmedArticleSet>", ("Content-Length", "5000")), service("eutils")
    literature.scripted = [cut_off] * (2 * ATTEMPTS - 1)
    with pytest.raises(CouldNotAsk, match="cut off"):
        pubmed.fetch(eutils, ["1"])
    assert list(pubmed.fetch(eutils, ["1"])) == ["1"]
