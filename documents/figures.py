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


def replace_figures(file: PaperFile, figures: list[Figure]) -> None:
    """A figure that a curator has corrected stays as it is."""

    def identity(figure: Figure) -> tuple[int | None, str | int]:
        return figure.page, figure.label or figure.position

    corrected = file.figures.filter(panels__corrected_at__isnull=False)
    kept = set(map(identity, corrected))
    file.figures.exclude(pk__in=corrected.values("pk")).delete()
    for figure in figures:
        figure.file, figure.paper_id = file, file.paper_id
    Figure.objects.bulk_create(figure for figure in figures if identity(figure) not in kept)


def prediction(panel: results.Panel, model_name: str) -> dict[str, object]:
    """The columns of a panel that belong to the model."""
    return {
        "predicted_type": panel.type,
        "confidence": panel.confidence,
        "embedding": panel.embedding,
        "pack": None,
        "typed_by": model_name,
    }


def save_panels(figure: Figure, panels: list[results.Panel], model_name: str) -> None:
    Panel.objects.bulk_create(
        Panel(
            figure=figure,
            box=panel.box,
            type=panel.type,
            letter=panel.letter,
            caption=panel.caption,
            **prediction(panel, model_name),
        )
        for panel in panels
    )
    figure.figure_word = figure_word(panel.type for panel in panels)
    figure.save(update_fields=["figure_word"])
