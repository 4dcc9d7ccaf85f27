"""PMIDs that PubMed has deleted, most often because it held the paper twice. It only leaves them out of its replies."""

from collections.abc import Mapping, Sequence

from documents.fetching.answers import Answer
from documents.fetching.models import Lookup
from documents.fetching.services import services
from documents.identity.titles import agree, words_of
from documents.models import Paper
from documents.sources.identifiers import Identifier
from documents.sources.records import Record
from documents.sources.services import pubmed
from documents.sources.services.transport import CouldNotAsk

RETIRED = "PMID {} is retired: PubMed no longer has it."
SUCCESSOR = " The same paper is there as PMID {}."
SEARCHED_WORDS = 12


def successors(lookups: Sequence[Lookup], asked: Mapping[Identifier, Answer[Record]]) -> dict[int, Answer[str]]:
    """By lookup, for each whose PMID is retired: the PMID in its place, or "". A mistyped one is not retired."""
    missing = [one for one in lookups if asked.get(Identifier("pmid", one.paper.pmid or "")) == Answer()]
    found: dict[int, Answer[str]] = {}
    try:
        by_doi = pubmed.fetch_by_doi(services().pubmed, [one.paper.doi for one in missing if one.paper.doi])
        for lookup in missing:
            paper, record = lookup.paper, by_doi.get(lookup.paper.doi or "")
            if record and (record.title == paper.title or agree(record.title, paper.title)):
                found[lookup.pk] = Answer(record.pmid)
            elif lookup.is_known:
                found[lookup.pk] = Answer(_by_title(paper))
    except CouldNotAsk as error:
        return {lookup.pk: Answer(failure=str(error)) for lookup in missing}
    return found


def reason(lookup: Lookup) -> str:
    return RETIRED.format(lookup.paper.pmid) + (SUCCESSOR.format(lookup.successor) if lookup.successor else "")


def _by_title(paper: Paper) -> str:
    """The one record that has this very title and a like abstract."""
    words = words_of(paper.title)
    if not words or not paper.abstract:
        return ""
    term = " AND ".join(f"{word}[ti]" for word in sorted(set(words), key=len, reverse=True)[:SEARCHED_WORDS])
    records = pubmed.fetch(services().pubmed, pubmed.search(services().pubmed, term).pmids).values()
    same = [one.pmid for one in records if words_of(one.title) == words and agree(one.abstract, paper.abstract)]
    return same[0] if len(same) == 1 else ""
