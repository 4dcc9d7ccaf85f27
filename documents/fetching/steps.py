"""One batch of each kind of lookup: ask outside any transaction, then store what came back."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from django.db import transaction

from documents.fetching import answers, retired, schedule
from documents.fetching.answers import Answer
from documents.fetching.models import Lookup
from documents.identity.catalogue import Catalogue
from documents.identity.files import Stored, store_article
from documents.identity.matching import has_title_from_a_file, texts_disagree
from documents.locks import changing_identities, lock_papers
from documents.models import Paper, PaperFile
from documents.pipeline import add_file, save_catalogue, update_states
from documents.signals import papers_changed
from documents.sources.fields import TERM_FIELDS
from documents.sources.flags import FLAGS
from documents.sources.identifiers import KINDS, Identifier, identifier_in
from documents.sources.records import Record
from documents.sources.services.full_text import FullText

NO_RECORD = "Not available: no record has this identifier. Check it, or attach the PDF."
OTHER_PAPER = "Not available: the record with this identifier has another title."
NO_FULL_TEXT = "Not available: neither PMC nor Europe PMC gives out its full text."
NO_ENTITIES = "Not available: PubTator does not know it yet."


def fetch_records(lookups: Sequence[Lookup]) -> None:
    asked = answers.records(identifier for lookup in lookups for identifier in _identifiers(lookup))
    successors = retired.successors(lookups, asked)
    with changing_identities():
        current = _still_there(lookups)
        replies = {lookup: _best_record(lookup, asked) for lookup in current}
        found = {lookup: reply.value for lookup, (reply, _) in replies.items() if reply.value}
        catalogue = Catalogue(list(found.values()), [lookup.paper for lookup in current])
        for lookup in current:
            if _has_anothers_doi(lookup, asked):
                catalogue.release_doi(lookup.paper)
            if record := found.get(lookup):
                catalogue.describe(lookup.paper, record, overwrite=bool(lookup.paper.file_name))
                for field in TERM_FIELDS:  # indexers add to them weeks after the record first appears
                    catalogue.update(lookup.paper, field, getattr(record, field) or getattr(lookup.paper, field))
                for flag in FLAGS if record.title else ():  # a record of identifiers alone knows of none
                    catalogue.update(lookup.paper, f"is_{flag}", flag in record.flags)
        save_catalogue(catalogue)
        schedule.conclude(
            _retirement(lookup, successors[lookup.pk])
            if lookup.pk in successors
            else _outcome(lookup, *replies[lookup])
            for lookup in current
        )
        _want_the_rest(list(found))
        update_states([lookup.paper_id for lookup in current])


def fetch_full_texts(lookups: Sequence[Lookup]) -> None:
    for asked in lookups:
        paper = asked.paper
        is_needed = paper.pmcid and not paper.has_pdf
        answer = answers.full_text(paper.pmcid) if paper.pmcid and is_needed else Answer[FullText]()
        stored = _stored(answer.value) if answer.value else None
        with changing_identities():
            for lookup in _still_there([asked]):
                if answer.value and stored:
                    add_file(f"{paper.pmcid}{PurePosixPath(stored.content).suffix}", stored, lookup.paper)
                    schedule.conclude([_received(lookup, answer.value, answer.failure)])
                else:
                    lock_papers([lookup.paper_id])
                    schedule.conclude([_outcome(lookup, answer, NO_FULL_TEXT if is_needed else "")])
                update_states([lookup.paper_id])


def fetch_entities(lookups: Sequence[Lookup]) -> None:
    papers = {lookup.paper.pmid: lookup.paper for lookup in lookups if lookup.paper.pmid}
    by_pmid = answers.entities(list(papers), [pmid for pmid, paper in papers.items() if paper.pmcid])
    asked = {papers[pmid].pk: answer for pmid, answer in by_pmid.items()}
    with transaction.atomic():
        lock_papers([lookup.paper_id for lookup in lookups])
        found = {pk: answer.value for pk, answer in asked.items() if answer.value}
        for pk, mentions in found.items():
            Paper.objects.filter(pk=pk).update(entities=mentions)
        schedule.conclude(_outcome(lookup, asked.get(lookup.paper_id, Answer()), NO_ENTITIES) for lookup in lookups)
        if found:
            papers_changed.send(Paper, paper_ids=list(found))


def _still_there(lookups: Sequence[Lookup]) -> list[Lookup]:
    """As they are now, since papers may have changed or been merged while we were asking."""
    return list(Lookup.objects.filter(pk__in=[lookup.pk for lookup in lookups]).select_related("paper"))


def _identifiers(lookup: Lookup) -> list[Identifier]:
    """The paper's surest identifier, and the one that its file's name or an accession number suggests."""
    own = [Identifier(kind, value) for kind in KINDS if (value := getattr(lookup.paper, kind))][:1]
    guess = None if lookup.paper.pmid else identifier_in(lookup.guess)
    return [*own, guess] if guess else own


def _best_record(lookup: Lookup, asked: dict[Identifier, Answer[Record]]) -> tuple[Answer[Record], str]:
    """The first record that is about this paper; or else a failure; or else why there is none."""
    paper, failure, absence = lookup.paper, "", NO_RECORD
    for identifier in _identifiers(lookup):
        answer = asked.get(identifier, Answer(failure="The paper's identifiers changed meanwhile."))
        if record := answer.value:
            is_own = getattr(paper, identifier.kind) == identifier.value
            is_sure = is_own and not lookup.from_file and has_title_from_a_file(paper)
            if is_sure or (not texts_disagree(paper, record) and (is_own or (paper.title and record.title))):
                return answer, ""
            absence = OTHER_PAPER if is_own else absence
        failure = failure or answer.failure
    return Answer(failure=failure), absence


def _has_anothers_doi(lookup: Lookup, asked: dict[Identifier, Answer[Record]]) -> bool:
    record = asked.get(Identifier("doi", lookup.paper.doi or ""), Answer()).value
    return bool(lookup.from_file and record and texts_disagree(lookup.paper, record))


def _outcome(lookup: Lookup, answer: Answer, absence: str) -> tuple[Lookup, str, str]:
    if answer.value is not None:
        return lookup, Lookup.State.FOUND, ""
    if answer.failure:
        return lookup, Lookup.State.FAILED, f"Could not ask: {answer.failure} It will be asked again."
    return lookup, Lookup.State.ABSENT, absence


def _retirement(lookup: Lookup, successor: Answer[str]) -> tuple[Lookup, str, str]:
    if successor.value is None:
        return _outcome(lookup, successor, "")
    lookup.successor = successor.value
    return lookup, Lookup.State.RETIRED, retired.reason(lookup)


def _want_the_rest(found: Sequence[Lookup]) -> None:
    """Only now that the identifiers are known to be the paper's own."""
    lacking_pdf = [lookup for lookup in found if lookup.paper.pmcid and not lookup.paper.file_name]
    for awaited in (True, False):
        paper_ids = [lookup.paper_id for lookup in lacking_pdf if lookup.awaited == awaited]
        schedule.want(Lookup.Want.FULL_TEXT, paper_ids, awaited)
    schedule.want(Lookup.Want.ENTITIES, [one.paper_id for one in found if one.paper.pmid and not one.paper.entities])


def _stored(text: FullText) -> Stored:
    if text.pdf:
        return store_article(text.pdf, PaperFile.Kind.PDF)
    return store_article(text.jats, PaperFile.Kind.JATS, text.images)


def _received(lookup: Lookup, text: FullText, failure: str) -> tuple[Lookup, str, str]:
    source = "the U.S. National Library of Medicine" if text.source == "PMC" else text.source
    credit = f"Full text courtesy of {source}. Licence: {text.licence or 'not stated'}."
    if failure:
        return (
            lookup,
            Lookup.State.FAILED,
            f"Could not ask for its images: {failure} They will be asked for again. {credit}",
        )
    return lookup, Lookup.State.FOUND, credit
