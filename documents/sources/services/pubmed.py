"""PubMed, through NCBI's E-utilities. Requests are POSTed, which keeps the key out of addresses and so out of logs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from documents.sources.content import text_at
from documents.sources.pubmed_xml import read_pubmed_xml
from documents.sources.records import Record
from documents.sources.services.transport import CouldNotAsk, Reply, Service
from jobs.chunks import chunks

PMIDS_PER_FETCH = 200
DOIS_PER_SEARCH = 50
REACHABLE_HITS = 9_999
# More than this is a mistake in the query rather than a reading list.
MAX_HITS = 200_000
OUR_DATES = re.compile(r" AND \d{4}/\d\d/\d\d:\d{4}/\d\d/\d\d\[Date - Create\]$")  # as PubMed words them


class BadQuery(ValueError):
    """Asking again will not help; the message says what to change."""


@dataclass
class Search:
    count: int
    pmids: list[str]
    translation: str
    warnings: list[str]


def fetch(service: Service, pmids: Sequence[str]) -> dict[str, Record]:
    """The records that PubMed has, by PMID."""
    return {
        record.pmid: record
        for batch in chunks(pmids, PMIDS_PER_FETCH)
        for record in service.ask("efetch.fcgi", _read_fetch, post=True, db="pubmed", retmode="xml", id=",".join(batch))
    }


def fetch_by_doi(service: Service, dois: Sequence[str]) -> dict[str, Record]:
    """The records that PubMed has, by DOI. What a joint search misses is asked for alone before it counts as absent."""
    found: dict[str, Record] = {}
    for size in (DOIS_PER_SEARCH, 1) if len(dois) > 1 else (1,):
        for batch in chunks([doi for doi in dois if doi not in found], size):
            hits = search(service, " OR ".join(f'"{doi}"[aid]' for doi in batch), retmax=PMIDS_PER_FETCH)
            found |= {record.doi: record for record in fetch(service, hits.pmids).values() if record.doi in batch}
    return found


def search(service: Service, term: str, **options: str | int) -> Search:
    return service.ask("esearch.fcgi", _read_search, post=True, db="pubmed", retmode="json", term=term, **options)


def search_entered(service: Service, term: str, first: date, last: date) -> Search:
    """Every hit that entered PubMed on or between two days, however many there are.

    By the create date: the entry date of a record that comes over a year late is set back to its publication.
    """
    days = {"mindate": f"{first:%Y/%m/%d}", "maxdate": f"{last:%Y/%m/%d}"}
    hits = search(service, term, datetype="crdt", **days, retmax=REACHABLE_HITS)
    hits.translation = OUR_DATES.sub("", hits.translation)
    if hits.count > MAX_HITS:
        raise BadQuery(f"The query finds {hits.count:,} papers, and the limit is {MAX_HITS:,}. Narrow it or its dates.")
    if hits.count <= REACHABLE_HITS:
        return hits
    if first == last:
        hits.warnings.append(f"{hits.count:,} hits entered PubMed on {first}, and it gives only {REACHABLE_HITS:,}.")
        return hits
    middle = first + (last - first) // 2
    halves = [search_entered(service, term, *span) for span in ((first, middle), (middle + timedelta(1), last))]
    hits.pmids = list(dict.fromkeys(pmid for half in halves for pmid in half.pmids))
    hits.warnings = list(dict.fromkeys(warning for part in (hits, *halves) for warning in part.warnings))
    return hits


def _read_fetch(reply: Reply) -> list[Record]:
    _check_key(reply)
    if reply.status == 400 and b"ID list is empty" in reply.body:
        return []
    if b"<eFetchResult>" in reply.body[:1000]:  # an error, which may embed a whole web page
        raise CouldNotAsk("PubMed's back end failed or timed out.")
    return list(read_pubmed_xml(reply.xml("PubmedArticleSet")))


def _read_search(reply: Reply) -> Search:
    _check_key(reply)
    if b"<ERROR>" in reply.body or b'"ERROR"' in reply.body:
        raise CouldNotAsk("PubMed's search failed.")
    if reply.body.lstrip().startswith(b"<"):
        return _search_from_xml(reply)
    result = reply.json()["esearchresult"]
    notes = [*result.get("errorlist", {}).items(), *result.get("warninglist", {}).items()]
    warnings = _warnings([(kind, text) for kind, texts in notes for text in texts])
    return Search(int(result["count"]), result["idlist"], result.get("querytranslation", ""), warnings)


def _search_from_xml(reply: Reply) -> Search:
    root = reply.xml("eSearchResult")
    warnings = _warnings([(note.tag, note.text) for note in root.xpath("ErrorList/* | WarningList/*")])
    pmids = [pmid.text for pmid in root.iterfind("IdList/Id")]
    return Search(int(text_at(root, "Count")), pmids, text_at(root, "QueryTranslation"), warnings)


def _warnings(notes: Sequence[tuple[str, str]]) -> list[str]:
    return [
        text
        if kind.lower().startswith("outputmessage")
        else f"PubMed did not find or use “{text}”, and searched without it."
        for kind, text in notes
        if text != "No items found."
    ]


def _check_key(reply: Reply) -> None:
    if reply.status == 400 and b"API key invalid" in reply.body:
        raise CouldNotAsk("NCBI rejected the API key. Correct or remove FIGTRIAGE_NCBI_API_KEY.", attempts=1)
