"""Bringing a paper's row into line with its files, figures and panels."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import Any

from django.db import transaction

from documents.extraction.panel_types import RESIDUAL
from documents.models import Figure, Panel, Paper, PaperFile
from documents.signals import papers_changed


def figure_summary(figures: Sequence[Figure]) -> dict[str, Any]:
    words = [figure.figure_word for figure in figures if figure.figure_word]
    return {
        "figure_count": len(figures),
        "figure_words": words,
        "panel_mask": reduce(or_, (int(word, 2) for word in words), 0),
        "captions": "\n".join(" ".join(figure.caption.split()) for figure in figures if figure.caption),
    }


def main_file(files: Sequence[PaperFile], figures: Sequence[Figure]) -> PaperFile | None:
    """The version that gives the most: figure images, then captions, then no problems; then the newest."""
    with_images = {figure.file_id for figure in figures if figure.image}
    with_figures = {figure.file_id for figure in figures}
    return max(
        (file for file in files if file.kind != PaperFile.Kind.SUPPLEMENT),
        key=lambda file: (file.pk in with_images, file.pk in with_figures, not file.problems, file.pk),
        default=None,
    )


def state_of(files: Sequence[PaperFile], in_use: Sequence[PaperFile]) -> dict[str, str]:
    if any(file.state != PaperFile.State.DONE for file in files):
        return {"state": Paper.State.WORKING, "problem": ""}
    problem = " ".join(f"{file.name}: {problem['message']}" for file in in_use for problem in file.problems)
    return {"state": Paper.State.ATTENTION if problem else Paper.State.READY, "problem": problem}


@transaction.atomic
def summarise(paper_id: int) -> None:
    """Call after any change to a paper's files, figures or panels."""
    paper = Paper.objects.select_for_update(no_key=True).get(pk=paper_id)
    files = list(paper.files.filter(removed_at=None))
    figures = list(paper.figures.order_by("position"))
    main = main_file(files, figures)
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
        **state_of(files, [main, *supplements] if main else supplements),
        panel_counts=Counter(panel_types),
        file_name=main.name if main else "",
        has_pdf=any(file.kind == PaperFile.Kind.PDF for file in files),
    )
    papers_changed.send(Paper, paper_ids=[paper_id])
