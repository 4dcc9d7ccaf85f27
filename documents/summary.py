"""Bringing a paper's row into line with its files, figures and panels."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import reduce
from operator import or_
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef

from documents.body.storing import body_to_show
from documents.extraction.panel_types import RESIDUAL
from documents.fetching.models import Lookup
from documents.models import Figure, Panel, Paper, PaperFile
from documents.signals import papers_changed

NOTHING_KNOWN = "It has no title, abstract or PDF."


def figure_summary(figures: Sequence[Figure]) -> dict[str, Any]:
    words = [figure.figure_word for figure in figures if figure.figure_word]
    return {
        "figure_count": len(figures),
        "figure_words": words,
        "panel_mask": reduce(or_, (int(word, 2) for word in words), 0),
        "captions": "\n".join(" ".join(figure.caption.split()) for figure in figures if figure.caption),
    }


def current_files(paper_ids: Collection[int]) -> dict[int, list[PaperFile]]:
    """By paper, without the removed ones. The version that gives the most comes first, and supplements last."""
    figures = Figure.objects.filter(file=OuterRef("pk"))
    files = PaperFile.objects.filter(paper__in=paper_ids, removed_at=None).annotate(
        has_images=Exists(figures.exclude(image="")), has_figures=Exists(figures)
    )
    by_paper: dict[int, list[PaperFile]] = defaultdict(list)
    for file in sorted(files, key=_merit, reverse=True):
        by_paper[file.paper_id].append(file)
    return by_paper


def _merit(file: Any) -> tuple[int, ...]:
    """Figure images, then captions, then no problems; then the newest."""
    if file.kind == PaperFile.Kind.SUPPLEMENT:
        return False, -file.pk
    return True, file.has_images, file.has_figures, not file.problems, file.pk


def faulty_files(files: Sequence[PaperFile]) -> list[PaperFile]:
    """Of a paper's current files, those that need attention. A faulty version does not, once there is a better."""
    best = next((file for file in files if not file.is_misplaced), None)
    return [
        file
        for file in files
        if file.problems and (file is best or file.is_misplaced or file.kind == PaperFile.Kind.SUPPLEMENT)
    ]


def states_of(paper_ids: Collection[int]) -> dict[int, tuple[str, str]]:
    """Each paper's state, and why it needs attention, as its files stand; or its lookups, if it has nothing yet."""
    files = current_files(paper_ids)
    bare = Paper.objects.filter(pk__in=paper_ids, title="", abstract="", figure_count=0).exclude(pk__in=list(files))
    lookups: dict[int, list[Lookup]] = {pk: [] for pk in bare.values_list("pk", flat=True)}
    asked = Lookup.objects.filter(paper__in=list(lookups), paper__abandoned=None).exclude(want=Lookup.Want.ENTITIES)
    for lookup in asked.order_by("pk"):
        lookups[lookup.paper_id].append(lookup)
    states = {pk: _state_by_lookups(lookups[pk]) if pk in lookups else _state_by_files(files[pk]) for pk in paper_ids}
    for pk, reason in Lookup.objects.filter(paper__in=paper_ids, state=Lookup.State.RETIRED).values_list(
        "paper", "reason"
    ):
        if pk not in lookups and states[pk][0] != Paper.State.WORKING:
            states[pk] = Paper.State.ATTENTION, f"{states[pk][1]} {reason}".strip()
    return states


def _state_by_files(files: Sequence[PaperFile]) -> tuple[str, str]:
    if any(file.state != PaperFile.State.DONE for file in files):
        return Paper.State.WORKING, ""
    problem = " ".join(f"{file.name}: {found['message']}" for file in faulty_files(files) for found in file.problems)
    return Paper.State.ATTENTION if problem else Paper.State.READY, problem


def _state_by_lookups(lookups: Sequence[Lookup]) -> tuple[str, str]:
    if any(lookup.state == Lookup.State.WAITING for lookup in lookups):
        return Paper.State.WORKING, ""
    return Paper.State.ATTENTION, next((lookup.reason for lookup in lookups if lookup.reason), NOTHING_KNOWN)


@transaction.atomic
def summarise(paper_id: int) -> None:
    """Call after any change to a paper's figures or panels."""
    paper = Paper.objects.select_for_update(no_key=True).get(pk=paper_id)
    files = [file for file in current_files([paper_id])[paper_id] if not file.is_misplaced]
    figures = list(paper.figures.order_by("position"))
    main = next((file for file in files if file.kind != PaperFile.Kind.SUPPLEMENT), None)
    supplements = [file for file in files if file.kind == PaperFile.Kind.SUPPLEMENT]
    # Imported captions, which have no file, stand in until a file brings figures.
    main_source = main.pk if main and any(figure.file_id == main.pk for figure in figures) else None
    sources = [main_source, *(file.pk for file in supplements)]
    shown = [figure for source in sources for figure in figures if figure.file_id == source]
    shown_ids = [figure.pk for figure in shown]
    paper.figures.filter(shown=True).exclude(pk__in=shown_ids).update(shown=False)
    paper.figures.filter(shown=False, pk__in=shown_ids).update(shown=True)
    panel_types = Panel.objects.filter(figure__in=shown_ids).exclude(type=RESIDUAL).values_list("type", flat=True)
    Paper.objects.filter(pk=paper_id).update(
        **figure_summary(shown),
        body=body_to_show(paper_id, files),
        panel_counts=Counter(panel_types),
        file_name=main.name if main else "",
        has_pdf=any(file.kind == PaperFile.Kind.PDF for file in files),
    )
    papers_changed.send(Paper, paper_ids=[paper_id])
