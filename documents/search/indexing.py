"""Keeping the indexes in line with the papers."""

import hashlib
import json
from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models.expressions import RawSQL
from django.db.models.signals import post_save
from django.dispatch import receiver
from tqdm import tqdm

from documents.body.passages import is_methods
from documents.locks import lock_papers
from documents.models import Figure, Paper
from documents.search.matching import engine
from documents.search.tables import FIGURES, PAPERS, Index
from documents.search.words import indexed
from documents.signals import papers_changed, papers_indexed
from documents.subjects import SPECIES, genes_of, kinds_of, species_of
from jobs.chunks import chunks
from jobs.models import Queue
from jobs.registry import job

PAPERS_AT_ONCE = 100  # with their bodies, about half a second

Parts = dict[str, str]


def parts_of(paper: Paper) -> Parts:
    sections: dict[bool, list[str]] = {True: [], False: []}
    for section in paper.sections:
        sections[is_methods(section["heading"])] += [section["heading"].rpartition(" > ")[2], section["text"]]
    lists = {
        "methods": sections[True],
        "other_sections": sections[False],
        "keywords": paper.keywords,
        "mesh": paper.mesh,
        "genes": genes_of(paper),
        "species": [name for species in species_of(paper) for name in (species, *SPECIES.get(species, ()))],
        "kinds": kinds_of(paper),
    }
    texts = {part: getattr(paper, part) for part in ("title", "authors", "abstract", "captions")}
    return texts | {part: "\n".join(lines) for part, lines in lists.items()}


@receiver(papers_changed)
def index_papers(paper_ids: Collection[int], **_: Any) -> None:
    """The caller holds the papers' locks, or has just made them."""
    for some in chunks(paper_ids, PAPERS_AT_ONCE):
        papers = Paper.objects.filter(pk__in=some).select_related("body")
        captions = Figure.objects.filter(paper__in=some, shown=True).values_list("pk", "caption")
        _write(FIGURES, {pk: {"captions": caption} for pk, caption in captions})
        if changed := _write(PAPERS, {paper.pk: parts_of(paper) for paper in papers}):
            papers_indexed.send(Paper, paper_ids=changed)


@receiver(post_save, sender=Paper)
def index_new_paper(instance: Paper, created: bool, **_: Any) -> None:
    if created:
        index_papers([instance.pk])


def _write(index: Index, texts: dict[int, Parts]) -> list[int]:
    """Gives the rows that changed. Most changes to a paper leave its text alone."""
    if not texts:
        return []
    digests = {pk: hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16] for pk, parts in texts.items()}
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT id, digest FROM {index.table} WHERE id IN ({_listed(texts)})")
        stored = dict(cursor.fetchall())
        changed = [pk for pk in texts if stored.get(pk) != digests[pk]]
        rows = [
            {"id": pk, "digest": digests[pk]} | engine().columns({part: indexed(t) for part, t in texts[pk].items()})
            for pk in changed
        ]
        if rows:
            cursor.execute(f"DELETE FROM {index.table} WHERE id IN ({_listed(changed)})")
        for some in chunks(rows):
            row = f"({', '.join(['%s'] * len(some[0]))})"
            insert = f"INSERT INTO {index.table} ({', '.join(some[0])}) VALUES {', '.join([row] * len(some))}"
            cursor.execute(insert, [value for columns in some for value in columns.values()])
    return changed


def _listed(ids: Collection[int]) -> str:
    return ", ".join(f"{pk:d}" for pk in ids)


def create_indexes(**_: Any) -> None:
    """Runs after `migrate`, which may also have stepped back to tables that cannot be indexed."""
    executor = MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        with connection.cursor() as cursor:
            for statement in (*engine().creation(PAPERS), *engine().creation(FIGURES)):
                cursor.execute(statement)
        complete_indexes()


@job(Queue.FETCH, every=timedelta(days=1))
def complete_indexes() -> None:
    """After an upgrade or a restore, even one that was interrupted; and figures that were read again leave rows."""
    with connection.cursor() as cursor:
        for index in (PAPERS, FIGURES):
            owners = f"SELECT 1 FROM {index.model._meta.db_table} AS owner WHERE owner.id = {index.table}.id"
            cursor.execute(f"SELECT id FROM {index.table} WHERE NOT EXISTS ({owners})")
            for some in chunks([pk for (pk,) in cursor.fetchall()]):
                cursor.execute(f"DELETE FROM {index.table} WHERE id IN ({_listed(some)})")
    lacking = Paper.objects.exclude(pk__in=RawSQL(f"SELECT id FROM {PAPERS.table}", [])).order_by("-pk")
    ids = list(lacking.values_list("pk", flat=True))
    for some in chunks(tqdm(ids, "Indexing for search", unit=" papers", delay=2), PAPERS_AT_ONCE):
        with transaction.atomic():
            lock_papers(some)
            index_papers(some)
