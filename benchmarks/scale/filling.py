"""Filling an installation as a year of a team's work would. Only files, figures and panels bypass the product."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import cycle, islice, pairwise
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from benchmarks.scale import collection
from classification.models import Origin, Pile, Topic, Verdict
from classification.ranking.papers import forget_terms
from classification.ranking.scoring import is_up_to_date
from classification.topics.deciding import decide
from classification.topics.membership import add_to_topic
from curation.listing.ranking import ranked_ids
from curation.models import Tag
from curation.sampling.drawing import AUDIT_SHARE
from curation.sampling.piles import TO_READ, in_list, is_drawn, set_aside
from curation.sampling.sorting import sort_papers
from curation.visibility import seen_by
from documents.extraction import images, results
from documents.extraction.panel_types import figure_word
from documents.extraction.panels.analysis import find_panels
from documents.models import Figure, Panel, Paper, PaperFile
from documents.panels import packs
from documents.panels.current import current_name, current_typer
from documents.search.indexing import index_papers
from documents.storage import store
from documents.summary import figure_summary
from jobs.chunks import chunks
from jobs.models import Queue
from jobs.running import work_until
from triage_site.accounts.models import User

MONTHS = 12
IMPORTED_LABELS = DECIDED_BY_HAND = 0.05  # each a share of the papers
FIGURES_A_PDF, PANELS_A_FIGURE = 10, 6
WITHOUT_A_PDF = 6  # one paper in this many
REAL_FIGURES = 200
NOISE = 12  # of 127: so that a panel's copies differ

RealFigure = tuple[dict[str, Any], list[results.Panel]]  # the columns of its row, and its panels


def fill(sets: Path, figures: Path, count: int) -> None:
    """Topic 1 has every paper, and is blind for its curators. Topic 2 has a thirtieth of them.

    Low scorers are set aside, but for the last import's, which wait for that.
    """
    records = collection.real_records(sets)
    papers = list(collection.papers(records, count))
    topic = add_monthly(papers)
    call_command("train", topic=topic.name)
    topic.refresh_from_db()
    team = [User.objects.create(username=name) for name in ("ann", "bo")]
    topic.team.set(team)
    sort_papers(topic.pk, True)
    set_aside(topic)
    topic.current_memberships.filter(pile=Pile.ASIDE, added_at__gt=timezone.now() - timedelta(weeks=1)).update(
        pile=Pile.LOW
    )
    review_weekly(topic, team, {str(paper["pmid"]): paper["label"] for paper in papers})
    small = Topic.objects.create(name="Small", description="Gene expression in the developing mouse embryo")
    add_to_topic(small, range(1, count, 30))
    work_until(lambda: is_up_to_date(small), [Queue.RANKING])
    add_figures(real_figures(figures), cycle(caption for record in records for caption in record.captions))
    packs.pack_embeddings.enqueue()
    work_until(lambda: not packs.pack_embeddings.jobs().unfinished().exists(), [Queue.FETCH])
    Topic.objects.filter(pk=topic.pk).update(blind=True)
    Paper.objects.filter(pk__in=range(1, count, 200)).update(state=Paper.State.ATTENTION, problem="A page is damaged.")
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # as autovacuum soon would


def add_monthly(papers: list[collection.Paper]) -> Topic:
    """The first import brings half of the papers, and all the imported labels."""
    ends = np.linspace(len(papers) // 2, len(papers), MONTHS, dtype=int)
    for month, (start, end) in enumerate(pairwise([0, *ends])):
        labelled = 0 if month else int(IMPORTED_LABELS * len(papers))
        path = collection.write_set(settings.HOME / f"month {month + 1}.jsonl", papers[start:end], labelled)
        call_command("add", str(path), "--topic=Everything")
        topic = Topic.objects.get()
        topic.current_memberships.filter(paper__gt=start).update(
            added_at=timezone.now() - timedelta(days=30 * (MONTHS - 1 - month))
        )
    return topic


def real_figures(folder: Path) -> list[RealFigure]:
    found = []
    for path in sorted(path for path in folder.iterdir() if path.suffix in (".jpg", ".png", ".webp"))[:REAL_FIGURES]:
        image = images.decode(path.read_bytes())
        jpeg, [panels] = images.encode(image), find_panels([image], current_typer())
        panels = list(islice(cycle(panels), PANELS_A_FIGURE))
        columns = {"image": store(jpeg, ".jpg"), "thumbnail": store(images.thumbnail(jpeg), ".jpg")}
        columns |= {"width": image.shape[1], "height": image.shape[0]}
        found.append((columns | {"figure_word": figure_word(panel.type for panel in panels)}, panels))
    return found


@contextmanager
def indexed_afterwards() -> Iterator[None]:
    """Building the large indexes at the end is many times quicker than keeping them up."""
    with connection.schema_editor() as editor:
        for index in Panel._meta.indexes:
            editor.remove_index(Panel, index)
    yield
    with connection.schema_editor() as editor:
        for index in Panel._meta.indexes:
            editor.add_index(Panel, index)


@indexed_afterwards()
def add_figures(real: list[RealFigure], captions: Iterator[str]) -> None:
    """Each is a copy of a real figure under another caption, with noise on its panels' embeddings."""
    choices, noise, pdf = random.Random(0), np.random.default_rng(0), store(b"%PDF-", ".pdf")
    for some in chunks(pk for pk in Paper.objects.values_list("pk", flat=True) if pk % WITHOUT_A_PDF):
        figures, panels = [], []
        with transaction.atomic():
            for pk in some:
                file = PaperFile.objects.create(paper_id=pk, name=f"{pk}.pdf", content=pdf, state=PaperFile.State.DONE)
                copied = choices.sample(real, FIGURES_A_PDF)
                own = [
                    Figure(paper_id=pk, file=file, position=position, caption=next(captions), page=1, **columns)
                    for position, (columns, _) in enumerate(copied)
                ]
                types = Counter(panel.type for _, its in copied for panel in its)
                Paper.objects.filter(pk=pk).update(
                    has_pdf=True, file_name=file.name, panel_counts=types, **figure_summary(own)
                )
                figures += own
                panels += (its for _, its in copied)
            add_panels(zip(Figure.objects.bulk_create(figures), panels, strict=True), noise)
            index_papers(some)
            forget_terms(some)


def add_panels(figures: Iterable[tuple[Figure, list[results.Panel]]], noise: np.random.Generator) -> None:
    placed = [(figure.pk, panel) for figure, panels in figures for panel in panels]
    originals = np.frombuffer(b"".join(panel.embedding for _, panel in placed), np.int8).reshape(len(placed), -1)
    noisy = originals + NOISE * noise.standard_normal(originals.shape, np.float32)
    embeddings = map(np.ndarray.tobytes, (127 * noisy / np.linalg.norm(noisy, axis=1, keepdims=True)).astype(np.int8))
    name = current_name()
    insert(
        Panel,
        ["figure_id", "box", "type", "predicted_type", "confidence", "embedding", "typed_by"],
        (
            (pk, str(list(panel.box)), panel.type, panel.type, panel.confidence, embedding, name)
            for (pk, panel), embedding in zip(placed, embeddings, strict=True)
        ),
    )


def insert(model: type[Model], columns: list[str], rows: Iterable[tuple[Any, ...]]) -> None:
    """Many times quicker than bulk_create."""
    one_row = f"({', '.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        for some in chunks(rows):
            sql = f"INSERT INTO {model._meta.db_table} ({', '.join(columns)}) VALUES {', '.join([one_row] * len(some))}"
            cursor.execute(sql, [value for row in some for value in row])


def review_weekly(topic: Topic, team: list[User], labels: dict[str, int]) -> None:
    """Each week a curator reads the head of the queue and some of the audit's draws, tags some, and disputes one."""
    weeks = 4 * (MONTHS - 1)
    each_week = int(DECIDED_BY_HAND * len(labels) / weeks)
    for week in range(weeks):
        when = timezone.now() - timedelta(weeks=weeks - 1 - week)
        reader, other = team[week % 2], team[1 - week % 2]
        to_read = seen_by(topic).filter(in_list(TO_READ, topic, None), added_at__lte=when)
        drawn = list(to_read.filter(is_drawn()).order_by("lottery").values_list("pk", flat=True)[: each_week // 3 + 1])
        best = list(ranked_ids(topic, to_read.exclude(is_drawn()))[: each_week - len(drawn)])
        came_up = {pk: {"chance": AUDIT_SHARE if pk in drawn else 1, "at_head": pk in best} for pk in drawn + best}
        with patch.object(timezone, "now", return_value=when):
            for ids, origin in ((drawn, Origin.SAMPLED), (best, Origin.RANKED)):
                pmids = topic.current_memberships.filter(pk__in=ids).values_list("pk", "paper__pmid")
                verdicts = {pk: Verdict.RELEVANT if labels[pmid] else Verdict.IRRELEVANT for pk, pmid in pmids}
                decide(topic, verdicts, reader.pk, origin, details=came_up)
            decide(topic, dict.fromkeys(best[:1], Verdict.IRRELEVANT), other.pk)
        Tag.objects.bulk_create(Tag(membership_id=pk, name="curate") for pk in best[::2])
