"""Replies that the real services once sent, replayed through the clients."""

import json

import pytest

from documents.sources.services import europe_pmc, id_converter, pmc, pubmed, pubtator
from documents.sources.services.transport import ATTEMPTS, CouldNotAsk


@pytest.fixture
def recorded(shared):
    def read(pattern):
        (path,) = (shared / "services" / "recorded").glob(pattern)
        return path.read_bytes()

    return read


@pytest.fixture
def replay(literature, recorded):
    def script(*patterns, status=200):
        literature.scripted += [(status, recorded(pattern)) for pattern in patterns]

    return script


@pytest.mark.parametrize(
    ("pmid", "has_abstract", "flags"),
    [
        ("11618220", False, []),
        ("20301577", True, ["review"]),
        ("21413225", False, ["review"]),
        ("21976771", True, ["retracted"]),
        ("27797938", True, []),
        ("28304499", False, []),
        ("30108519", True, []),
        ("32743745", True, ["review"]),
        ("33054145", True, ["review"]),
        ("35649368", True, []),
        ("36156117", True, []),
        ("37167981", True, []),
        ("38048813", False, []),
        ("38534005", True, []),
        ("38962805", False, ["erratum"]),
    ],
)
def test_pubmed_records(replay, service, pmid, has_abstract, flags):
    replay(f"eutils/efetch_{pmid}_*")
    record = pubmed.fetch(service("eutils"), [pmid])[pmid]
    assert record.title and record.year and record.journal and "<" not in record.title
    assert (bool(record.abstract), record.flags) == (has_abstract, flags)


def test_identifiers_are_the_papers_own_and_not_those_of_its_references(replay, service):
    replay("eutils/efetch_32743745*", "eutils/efetch_27797938*")
    assert pubmed.fetch(service("eutils"), ["32743745"])["32743745"].pmcid == ""
    record = pubmed.fetch(service("eutils"), ["27797938"])["27797938"]
    assert (record.pmcid, record.doi) == ("PMC5442267", "10.1136/gutjnl-2016-312510")
    assert record.abstract.startswith("OBJECTIVE: ") and "CONCLUSIONS: " in record.abstract


@pytest.mark.parametrize(
    ("name", "status", "pmids"),
    [
        ("batch_11748933_11700088", 200, ["11748933", "11700088"]),
        ("batch_12091962_9997", 200, ["12091962", "9997"]),
        ("37909814_empty_set", 200, []),
        ("unknown_pmid", 200, []),
        ("400_id_list_empty", 400, []),
    ],
)
def test_pubmed_batches_and_misses(replay, service, name, status, pmids):
    replay(f"eutils/efetch_{name}.xml", status=status)
    assert list(pubmed.fetch(service("eutils"), ["1"])) == pmids


@pytest.mark.parametrize(
    ("pattern", "status", "ask"),
    [
        ("eutils/efetch_backend_timeout.xml", 200, lambda service: pubmed.fetch(service, ["1"])),
        ("eutils/efetch_backend_timeout.xml", 400, lambda service: pubmed.fetch(service, ["1"])),
        ("eutils/efetch_400_backend*", 400, lambda service: pubmed.fetch(service, ["1"])),
        ("eutils/rate_limit_429.json", 429, lambda service: pubmed.fetch(service, ["1"])),
        ("eutils/esearch_backend_error.xml", 200, lambda service: pubmed.search(service, "x")),
        ("eutils/esearch_past_9999*", 200, lambda service: pubmed.search(service, "x")),
        ("idconv/400*", 400, lambda service: id_converter.convert(service, "pmid", ["1"])),
        ("europepmc/search_error_in_200.json", 200, lambda service: europe_pmc.fetch(service, "pmid", ["1"])),
        ("pmc_web/proof_of_work_page.html", 200, lambda service: pmc.full_text(service, "PMC1")),
    ],
)
def test_failures_are_never_read_as_misses(replay, service, pattern, status, ask):
    replay(*[pattern] * ATTEMPTS, status=status)
    with pytest.raises(CouldNotAsk):
        ask(service("any"))


@pytest.mark.parametrize(
    ("name", "listed", "dropped"),
    [
        ("basic.xml", 20, None),
        ("history_reldate.xml", 100, None),
        ("paged.xml", 6, None),
        ("json_1_hit.json", 1, None),
        ("json_3_hits.json", 3, None),
        ("json_term_dropped.json", 100, "p.E1317Q"),
        ("phrase_not_found_protein_db.xml", 0, "abcXYZ"),
    ],
)
def test_searches(replay, service, name, listed, dropped):
    replay(f"eutils/esearch_{name}")
    hits = pubmed.search(service("eutils"), "x")
    assert hits.count >= len(hits.pmids) == listed and hits.translation
    assert [dropped in warning for warning in hits.warnings] == [True] * bool(dropped)


def test_id_converter(replay, service):
    replay("idconv/one_pmcid.json", "idconv/two_pmids.json", "idconv/not_in_pmc.json")
    assert id_converter.convert(service("idconv"), "pmcid", ["PMC7605294"])["PMC7605294"].pmid == "33163378"
    assert id_converter.convert(service("idconv"), "pmid", ["37258680", "29355051"])["29355051"].pmcid == "PMC6142073"
    assert id_converter.convert(service("idconv"), "pmid", ["22663011"]) == {}


def test_an_author_manuscript_has_captions_alone(replay, service):
    replay("pmc_s3/list_PMC3040717.xml", "pmc_s3/PMC3040717.1.json", "pmc_s3/PMC3040717.1.xml")
    text = pmc.full_text(service("pmc"), "PMC3040717")
    assert (text.licence, text.pdf, text.images) == ("TDM", b"", {}) and b"<fig" in text.jats


@pytest.mark.parametrize("pmcid", ["PMC13000617", "PMC13677031", "PMC1817752", "PMC9984800"])
def test_bucket_metadata(replay, recorded, service, pmcid):
    replay("pmc_s3/list_PMC9984800.xml", f"pmc_s3/{pmcid}.1.json")
    version = pmc.best_version(service("pmc"), pmcid)
    assert version.pdf_url == json.loads(recorded(f"pmc_s3/{pmcid}.1.json")).get("pdf_url", "")
    assert pmcid in version.xml_url and version.licence.startswith("CC")


def test_the_publishers_version_is_preferred_and_an_absent_article_is_a_miss(replay, service):
    replay("pmc_s3/list_two*", "pmc_s3/PMC9984800.1.json", "pmc_s3/PMC3040717.1.json", "pmc_s3/list_absent.xml")
    assert not pmc.best_version(service("pmc"), "PMC11370360").is_manuscript
    assert pmc.full_text(service("pmc"), "PMC99999999999") is None


def test_europe_pmc_records(replay, service):
    replay("europepmc/search_core*", "europepmc/search_no_results.json", "europepmc/search_by_pmid_lite.json")
    found = europe_pmc.fetch(service("europepmc"), "pmid", ["40437959", "40377773"])
    assert found["40437959"].abstract.startswith("Issue addressed Despite") and found["40377773"].flags == ["erratum"]
    assert europe_pmc.fetch(service("europepmc"), "pmid", ["1"]) == {}
    assert europe_pmc.full_text(service("europepmc"), "PMC3040717") is None  # closed, so not asked for


def test_europe_pmc_jats_without_images(literature, replay, service):
    hit = {"resultList": {"result": [{"pmcid": "PMC8164761", "isOpenAccess": "Y"}]}}
    literature.scripted = [(200, json.dumps(hit))]
    replay("europepmc/fulltext*", "europepmc/supplementary*")
    text = europe_pmc.full_text(service("europepmc"), "PMC8164761")
    assert b"<article" in text.jats and text.images == {}


@pytest.mark.parametrize(
    "name", ["abstract_20516115", "abstract_22429397", "abstract_22663011", "abstract_37026113", "full_22429397"]
)
def test_pubtator_mentions(replay, service, name):
    replay(f"pubtator3/{name}.json")
    pmid = name.partition("_")[2]
    mentions = pubtator.entities(service("pubtator"), [pmid])[pmid]
    assert {"Gene", "Disease"} <= {kind for _, kind in mentions}


def test_pubtators_400_means_none_yet(replay, service):
    replay("pubtator3/400*", status=400)
    assert pubtator.entities(service("pubtator"), ["1"]) == {}
