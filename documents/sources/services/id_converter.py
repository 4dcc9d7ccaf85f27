"""The PMC ID converter, which knows only the articles that are in PMC."""

from collections.abc import Sequence

from documents.sources.fields import record_from
from documents.sources.identifiers import KINDS, Kind
from documents.sources.records import Record
from documents.sources.services.transport import Reply, Service
from jobs.chunks import chunks

IDS_PER_REQUEST = 100  # it takes 200, but that many DOIs can make an address too long


def convert(service: Service, kind: Kind, values: Sequence[str]) -> dict[str, Record]:
    """All the identifiers of each article that PMC has, by the identifier asked for."""
    return {
        getattr(record, kind): record
        for batch in chunks(values, IDS_PER_REQUEST)
        for record in service.ask("", _read, format="json", idtype=kind, ids=",".join(batch))
    }


def _read(reply: Reply) -> list[Record]:
    return [
        record_from({kind: str(entry.get(kind) or "") for kind in KINDS}, place="")
        for entry in reply.json()["records"]
        if entry.get("status") != "error"
    ]
