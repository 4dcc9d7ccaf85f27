"""Asking the services about papers, each in its place: first choice, then second. Nothing is stored here."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from documents.fetching.services import services
from documents.sources.identifiers import KINDS, Identifier, Kind
from documents.sources.records import Record
from documents.sources.services import europe_pmc, id_converter, pmc, pubmed, pubtator
from documents.sources.services.full_text import FullText
from documents.sources.services.transport import CouldNotAsk

T = TypeVar("T")


@dataclass(frozen=True)
class Answer(Generic[T]):
    """With neither a value nor a failure, every service said that it does not have this."""

    value: T | None = None
    failure: str = ""


def records(identifiers: Iterable[Identifier]) -> dict[Identifier, Answer[Record]]:
    wanted = set(identifiers)
    return {
        Identifier(kind, value): answer
        for kind in KINDS
        for value, answer in _records(kind, sorted(found.value for found in wanted if found.kind == kind)).items()
    }


def full_text(pmcid: str) -> Answer[FullText]:
    """With a failure beside its value if a better copy may be had later: the value then lacks some or all images."""
    failure = ""
    for source, service in ((pmc, services().pmc), (europe_pmc, services().europe_pmc)):
        try:
            if text := source.full_text(service, pmcid):
                return Answer(text, text.failure or ("" if text.pdf or text.images else failure))
        except CouldNotAsk as error:
            failure = failure or str(error)
    return Answer(failure=failure)


def entities(pmids: Sequence[str], with_captions: Sequence[str]) -> dict[str, Answer[pubtator.Entities]]:
    try:
        found = pubtator.entities(services().pubtator, pmids, with_captions)
    except CouldNotAsk as error:
        return dict.fromkeys(pmids, Answer(failure=str(error)))
    return {pmid: Answer(found.get(pmid)) for pmid in pmids}


def _records(kind: Kind, values: Sequence[str]) -> dict[str, Answer[Record]]:
    found: dict[str, Record] = {}
    failures: list[str] = []

    def ask(source: Callable[[Sequence[str]], dict[str, Record]]) -> None:
        if missing := [value for value in values if value not in found]:
            try:
                found.update(source(missing))
            except CouldNotAsk as error:
                failures.append(str(error))

    if kind == "pmid":
        ask(lambda pmids: pubmed.fetch(services().pubmed, pmids))
    else:
        ask(lambda others: _through_converter(kind, others))
    if kind == "doi":
        ask(lambda dois: pubmed.fetch_by_doi(services().pubmed, dois))
    if kind != "pmid" or failures:  # on PMIDs, PubMed has the last word
        ask(lambda missing: europe_pmc.fetch(services().europe_pmc, kind, missing))
    failure = " ".join(dict.fromkeys(failures))
    return {value: Answer(found[value]) if value in found else Answer(failure=failure) for value in values}


def _through_converter(kind: Kind, values: Sequence[str]) -> dict[str, Record]:
    """An article that is in PMC but not yet in PubMed gets a record of its identifiers alone."""
    links = id_converter.convert(services().id_converter, kind, values)
    described = pubmed.fetch(services().pubmed, [link.pmid for link in links.values() if link.pmid])
    return {value: replace(described.get(link.pmid, link), pmcid=link.pmcid) for value, link in links.items()}
