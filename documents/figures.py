"""Storing the figures and panels that were found in a file."""

from documents.extraction import results
from documents.extraction.panel_types import figure_word
from documents.models import Figure, Panel, PaperFile
from documents.storage import load, store


def stored_figure(found: results.Figure, position: int) -> Figure:
    from documents.extraction.images import thumbnail

    figure = Figure(position=position, label=found.label[:100], caption=found.caption, page=found.page, box=found.box)
    if found.image:
        figure.image, figure.thumbnail = store(found.image, ".jpg"), store(thumbnail(found.image), ".jpg")
        figure.width, figure.height, figure.spans_pages = found.width, found.height, bool(found.continues_on)
        figure.turn = found.turn
        figure.printed_letters = found.printed_letters or None
    return figure


def loaded_figure(figure: Figure) -> results.Figure:
    """What finding its panels needs."""
    return results.Figure(
        caption=figure.caption, image=load(figure.image), printed_letters=figure.printed_letters or []
    )


def would_lose_figures(file: PaperFile, found: list[Figure]) -> bool:
    """A reading that failed must not cost the figures of an earlier one. One that was stopped gives only captions."""
    if not found:
        return bool(file.problems)
    return file.has_failed and not any(figure.image for figure in found) and file.figures.exclude(image="").exists()


def replace_figures(file: PaperFile, figures: list[Figure]) -> None:
    """A figure that a curator has corrected stays as it is, in place of the nearest with its page and label."""
    corrected = Panel.objects.filter(figure__file=file, corrected_at__isnull=False).values("figure")
    new = {figure.position: figure for figure in figures}
    for kept in file.figures.filter(pk__in=corrected):
        alike = [place for place, figure in new.items() if (figure.page, figure.label) == (kept.page, kept.label)]
        if alike:
            del new[min(alike, key=lambda place: abs(place - kept.position))]
    file.figures.exclude(pk__in=corrected).delete()
    for figure in new.values():
        figure.file, figure.paper_id = file, file.paper_id
    Figure.objects.bulk_create(new.values())


def prediction(panel: results.Panel, model_name: str) -> dict[str, object]:
    """The columns of a panel that are worked out anew whenever it is typed."""
    return {
        "predicted_type": panel.type,
        "confidence": panel.confidence,
        "embedding": panel.embedding,
        "pack": None,
        "typed_by": model_name,
        "letter": panel.letter,
        "caption": panel.caption,
    }


def save_panels(figure: Figure, panels: list[results.Panel], model_name: str) -> None:
    Panel.objects.bulk_create(
        Panel(figure=figure, box=panel.box, type=panel.type, **prediction(panel, model_name)) for panel in panels
    )
    figure.figure_word = figure_word(panel.type for panel in panels)
    figure.save(update_fields=["figure_word"])
