"""Europe PMC: the second source of records, preprints included, and of open-access JATS with its images."""

import io
import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from documents.sources.archives import unzip
from documents.sources.fields import record_from
from documents.sources.flags import flags_for
from documents.sources.identifiers import KINDS, Kind
from documents.sources.records import Record, terms_in
from documents.sources.services.full_text import FullText, figure_files
from documents.sources.services.transport import CouldNotAsk, Reply, Service
from jobs.chunks import chunks

SOURCE = "Europe PMC"
QUERY = {"pmid": "(EXT_ID:{} AND SRC:MED)", "pmcid": "PMCID:{}", "doi": 'DOI:"{}"'}
IDS_PER_SEARCH = 20  # the query travels in the address
ERROR_BEAN = re.compile(rb"\s*(?:<\?xml[^>]*>\s*)?<(?:[\w.-]+:)?errorBean\b")  # its way to say that it has none


def fetch(service: Service, kind: Kind, values: Sequence[str]) -> dict[str, Record]:
    """The records that Europe PMC has, by the identifier asked for."""
    records = [_record(hit) for batch in chunks(values, IDS_PER_SEARCH) for hit in _search(service, kind, batch)]
    wanted = set(values)
    return {getattr(record, kind): record for record in records if getattr(record, kind) in wanted}


def full_text(service: Service, pmcid: str) -> FullText | None:
    # Asking for a closed article's JATS gives 500, which looks like an outage.
    hit = next((hit for hit in _search(service, "pmcid", [pmcid]) if hit.get("pmcid") == pmcid), {})
    if hit.get("isOpenAccess") != "Y":
        return None
    jats = service.ask(f"{pmcid}/fullTextXML", _read_jats)
    if not jats:
        return None
    text = FullText(SOURCE, hit.get("license", "").upper(), jats=jats)
    try:
        text.images = service.aside().ask(f"{pmcid}/supplementaryFiles", lambda reply: _read_images(reply, jats))
    except CouldNotAsk as error:
        text.failure = str(error)
    return text


def _search(service: Service, kind: Kind, values: Sequence[str]) -> list[dict[str, Any]]:
    query = " OR ".join(map(QUERY[kind].format, values))
    return service.ask("search", _read_hits, format="json", resultType="core", pageSize=100, query=query)


def _read_hits(reply: Reply) -> list[dict[str, Any]]:
    return reply.json()["resultList"]["result"]


def _read_jats(reply: Reply) -> bytes:
    if reply.status == 404 or ERROR_BEAN.match(reply.body):
        return b""
    reply.xml("article")
    return reply.body


def _read_images(reply: Reply, jats: bytes) -> dict[str, bytes]:
    if reply.status == 404 or ERROR_BEAN.match(reply.body):
        return {}
    files = {PurePosixPath(member.name).name: member.data for member in unzip(io.BytesIO(reply.body)) if member.data}
    return {name: files[name] for name in figure_files(jats, files)}


def _record(hit: dict[str, Any]) -> Record:
    fields = {kind: hit.get(kind, "") for kind in KINDS} | {
        "title": hit.get("title", ""),
        "abstract": hit.get("abstractText", ""),
        "authors": hit.get("authorString", "").rstrip(".").replace(", ", "; "),
        "journal": hit.get("journalInfo", {}).get("journal", {}).get("title", ""),
        "year": hit.get("pubYear", ""),
    }
    record = record_from(fields, place="")
    headings = hit.get("meshHeadingList", {}).get("meshHeading", ())
    record.mesh = terms_in(heading.get("descriptorName", "") for heading in headings)
    record.keywords = terms_in(filter(None, hit.get("keywordList", {}).get("keyword", ())))
    record.publication_types = terms_in(hit.get("pubTypeList", {}).get("pubType", ()))
    record.flags = flags_for(record.publication_types)
    return record
