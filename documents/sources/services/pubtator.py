"""PubTator3's mentions of genes, diseases, chemicals, species, cell lines and variants."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from documents.sources.records import tidy
from documents.sources.services.transport import CouldNotAsk, Reply, Service
from jobs.chunks import chunks

Entities = list[tuple[str, str]]  # mention and type

ABSTRACTS_PER_REQUEST = 100
FULL_TEXTS_PER_REQUEST = 20  # each is several hundred kB
SECTIONS = (None, "TITLE", "ABSTRACT", "FIG")  # what is classified; an abstract's passages name no section


def entities(service: Service, pmids: Sequence[str], with_captions: Sequence[str] = ()) -> dict[str, Entities]:
    """The mentions in each paper that PubTator knows. `with_captions` are those whose full text it may have."""
    found: dict[str, Entities] = {}
    aside = service.aside()
    for batch in chunks(with_captions, FULL_TEXTS_PER_REQUEST):
        with suppress(CouldNotAsk):  # their abstracts are asked for instead
            found |= mentions_in(aside, batch, full="true")
    for batch in chunks([pmid for pmid in pmids if pmid not in found], ABSTRACTS_PER_REQUEST):
        found |= mentions_in(service, batch)
    return found


def mentions_in(service: Service, pmids: Sequence[str], **options: Any) -> dict[str, Entities]:
    return service.ask("publications/export/biocjson", _read, pmids=",".join(pmids), **options)


def _read(reply: Reply) -> dict[str, Entities]:
    if reply.status == 400 and b"Could not retrieve publications" in reply.body:
        return {}
    return {str(document["pmid"]): _mentions(document) for document in reply.json()["PubTator3"]}


def _mentions(document: dict[str, Any]) -> Entities:
    return sorted(
        {
            (tidy(annotation["text"]), annotation["infons"]["type"])
            for passage in document["passages"]
            if passage["infons"].get("section_type") in SECTIONS
            for annotation in passage["annotations"]
            if annotation.get("text") and annotation["infons"].get("type")
        }
    )
