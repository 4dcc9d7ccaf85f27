"""One paper, one row: finding the paper that a record is about, and adding what the record knows to it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from documents.body.storing import imported_body
from documents.identity.matching import (
    has_title_from_a_file,
    identifier_keys,
    identifiers_contradict,
    keys_of,
    plainly_differ,
    text_key,
    texts_disagree,
)
from documents.identity.models import Alias
from documents.locks import changing_identities, lock_papers
from documents.models import Body, Figure, Paper, PaperFile
from documents.search.indexing import index_papers
from documents.signals import papers_changed, twins_found
from documents.sources.identifiers import KINDS, Identifier
from documents.sources.records import Record
from documents.summary import figure_summary, summarise
from jobs.models import Priority, Queue
from jobs.registry import job

DESCRIPTION = ("title", "abstract", "authors", "journal", "year", "entities", "mesh", "keywords", "publication_types")


@job(Queue.PDF)
def merge_twins(one: int, other: int) -> None:
    """Each merge has a transaction of its own, so that nobody waits long for the rows that it locks."""
    with changing_identities():
        twins_found.send(Paper, one=one, other=other)


class Catalogue:
    """The papers that some records could be about. Use it inside `changing_identities`, then `save`."""

    def __init__(self, records: Sequence[Record], papers: Sequence[Paper] = ()) -> None:
        self.doubted_files: list[PaperFile] = []  # a citation has contradicted the title that was read from them
        self.withheld: dict[int, tuple[str, Paper]] = {}  # by a record's id(): a kind of identifier, and whose it is
        self._new: list[Paper] = []
        self._changed: dict[int, set[str]] = {}
        self._aliases: dict[str, Paper] = {}
        self._figures: list[Figure] = []
        self._bodies: dict[int, Body] = {}  # by the paper object's identity, since a new paper has no id yet
        self._twins: list[tuple[Paper, Paper]] = []
        self._stored = {paper.pk: paper for paper in papers}
        self._by_key = self._load(records)
        lock_papers(list(self._stored))

    def misdescribed(self, records: Sequence[Record]) -> list[Paper]:
        """The stored papers whose text fits none of the records that have their identifiers."""
        fits: dict[Paper, bool] = {}
        for record in records:
            for paper in filter(None, map(self._by_key.get, identifier_keys(record))):
                has_own_abstract = paper.abstract in ("", record.abstract) or not record.abstract
                fits[paper] = fits.get(paper, False) or (has_own_abstract and not plainly_differ(paper, record))
        return [paper for paper, fitting in fits.items() if not fitting]

    def forget(self, papers: Sequence[Paper]) -> None:
        """No record will find these papers again."""
        if papers:
            self._by_key = {key: paper for key, paper in self._by_key.items() if paper not in papers}
            Paper.objects.filter(pk__in=[paper.pk for paper in papers]).update(**dict.fromkeys(KINDS))
            Alias.objects.filter(paper__in=papers).delete()

    def paper_for(self, record: Record) -> Paper:
        """The paper that the record is about, which is new if none is known."""
        record = self._without_others_identifiers(record)
        paper = next(self._matches(record), None)
        if paper is None:
            paper = Paper()
            self._new.append(paper)
        # What we read from a PDF gives way to a citation.
        is_from_a_file = paper.file_name and (not paper.pmid or has_title_from_a_file(paper))
        self.describe(paper, record, overwrite=bool(is_from_a_file and record.identifier))
        return paper

    def describe(self, paper: Paper, record: Record, overwrite: bool = False) -> None:
        """Give the paper what the record knows, and note any other paper that the record shows to be the same."""
        for file in paper.files.all() if overwrite else ():
            if "title" in file.supplied and not file.removed_at and texts_disagree(paper, record):
                self.doubted_files.append(file)
            file.supplied = [field for field in file.supplied if not getattr(record, field)]
            file.save(update_fields=["supplied"])
        for field in DESCRIPTION:
            value = record.journal[:500] if field == "journal" else getattr(record, field)
            if value and (overwrite or not getattr(paper, field)):
                self.update(paper, field, value)
        for flag in record.flags:
            self.update(paper, f"is_{flag}", True)
        self._claim_keys(paper, record)
        # A title alone is too little to merge on: many PDFs are headed "Supplementary Information".
        for other in self._matches(record) if record.identifier or record.abstract else ():
            if other is not paper and not identifiers_contradict(paper, other) and not plainly_differ(paper, other):
                self._twins.append((paper, other))
        if not paper.figure_count and (record.captions or record.figure_words):
            self._add_figures(paper, record)
        if record.sections and not paper.body_id:
            self._bodies.setdefault(id(paper), imported_body(paper, record.sections))

    def confirm_guess(self, paper: Paper, guess: Identifier) -> None:
        """Note the paper that has the guessed identifier as a twin, if their titles confirm it."""
        other = Paper.objects.filter(**{guess.kind: guess.value}).exclude(title="").first()
        if other and paper.title and not identifiers_contradict(paper, other) and not texts_disagree(paper, other):
            self._twins.append((paper, other))

    def release_doi(self, paper: Paper) -> None:
        """The DOI that was read from this paper's PDF has turned out to be another paper's."""
        self._by_key.pop(f"doi:{paper.doi}", None)
        paper.doi = None
        paper.save(update_fields=["doi"])

    def update(self, paper: Paper, field: str, value: object) -> None:
        if getattr(paper, field) != value:
            setattr(paper, field, value)
            if paper.pk:
                self._changed.setdefault(paper.pk, set()).add(field)

    def save(self) -> None:
        stored_with_figures = {figure.paper.pk for figure in self._figures if figure.paper.pk}
        Paper.objects.bulk_create(self._new)
        for pk, fields in self._changed.items():
            self._stored[pk].save(update_fields=fields)
        Alias.objects.bulk_create(Alias(key=key, paper=paper) for key, paper in self._aliases.items())
        Figure.objects.bulk_create(self._figures)
        with_bodies = {body.imported_for_id for body in Body.objects.bulk_create(self._bodies.values())}
        for pk in stored_with_figures | set(filter(None, with_bodies)):
            summarise(pk)
        index_papers([paper.pk for paper in self._new if paper.pk not in with_bodies])
        if self._changed:
            papers_changed.send(Paper, paper_ids=list(self._changed))
        for one, other in dict.fromkeys((one.pk, other.pk) for one, other in self._twins):
            merge_twins.enqueue(one, other, priority=Priority.AWAITED)

    def _load(self, records: Sequence[Record]) -> dict[str, Paper]:
        by_key = {}
        for kind in KINDS:
            values = {value for record in records if (value := getattr(record, kind))}
            for paper in Paper.objects.filter(**{f"{kind}__in": values}):
                by_key[f"{kind}:{getattr(paper, kind)}"] = self._stored.setdefault(paper.pk, paper)
        wanted = {key for record in records for key in (*identifier_keys(record), text_key(record))}
        for alias in Alias.objects.filter(key__in=wanted).select_related("paper"):
            by_key.setdefault(alias.key, self._stored.setdefault(alias.paper_id, alias.paper))
        return by_key

    def _without_others_identifiers(self, record: Record) -> Record:
        """An identifier alone never joins a record to a paper whose title plainly differs."""
        own = replace(record)
        for kind in KINDS:
            holder = self._by_key.get(f"{kind}:{getattr(record, kind)}")
            if holder is None or not plainly_differ(holder, record):
                continue
            if kind == "doi" and holder.pk and not holder.pmid and holder.lookups.filter(from_file=True).exists():
                self.release_doi(holder)
            elif not has_title_from_a_file(holder):
                setattr(own, kind, "")
                self.withheld.setdefault(id(record), (kind, holder))
        return own

    def _matches(self, record: Record) -> Iterator[Paper]:
        for position, key in enumerate(keys_of(record)):
            paper = self._by_key.get(key)
            is_surest = position == 0 and record.identifier  # it holds even as an alias, left by a merge
            if paper and (is_surest or not identifiers_contradict(record, paper)):
                yield paper

    def _claim_keys(self, paper: Paper, record: Record) -> None:
        for key in keys_of(record):
            kind, _, value = key.partition(":")
            if key in self._by_key or (kind in KINDS and getattr(paper, kind)):
                continue
            self._by_key[key] = paper
            if kind in KINDS:
                self.update(paper, kind, value)
            else:
                self._aliases[key] = paper

    def _add_figures(self, paper: Paper, record: Record) -> None:
        described = zip_longest(record.captions, record.figure_words, fillvalue="")
        figures = [
            Figure(paper=paper, position=position, caption=caption, figure_word=word)
            for position, (caption, word) in enumerate(described)
        ]
        self._figures += figures
        for field, value in figure_summary(figures).items():
            self.update(paper, field, value)
