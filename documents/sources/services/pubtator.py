"""PubTator3's mentions of genes, diseases, chemicals, species, cell lines and variants."""

from collections.abc import Sequence
from typing import Any

from documents.sources.records import tidy
from documents.sources.services.transport import Reply, Service
from jobs.chunks import chunks

Entities = list[tuple[str, str]]  # mention and type

ABSTRACTS_PER_REQUEST = 100
FULL_TEXTS_PER_REQUEST = 20  # each is several hundred kB
SECTIONS = (None, "TITLE", "ABSTRACT", "FIG")  # what is classified; an abstract's passages name no section


def entities(service: Service, pmids: Sequence[str], with_captions: Sequence[str] = ()) -> dict[str, Entities]:
    """The mentions in each paper that PubTator knows. `with_captions` are those whose full text it may have."""
    found: dict[str, Entities] = {}
    for batch in chunks(with_captions, FULL_TEXTS_PER_REQUEST):
        found |= service.ask("publications/export/biocjson", _read, pmids=",".join(batch), full="true")
    for batch in chunks([pmid for pmid in pmids if pmid not in found], ABSTRACTS_PER_REQUEST):
        found |= service.ask("publications/export/biocjson", _read, pmids=",".join(batch))
    return found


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
