"""From a stored file to figures, then from figures to typed panels. Each stage is a job."""

from collections.abc import Sequence
from dataclasses import asdict

from django.db import transaction

from documents.extraction import results
from documents.extraction.panel_types import figure_word
from documents.extraction.problems import ANOTHER_PAPER, problem
from documents.identity.catalogue import is_another_paper
from documents.models import Figure, Panel, Paper, PaperFile
from documents.panels.current import current_typer
from documents.panels.look_alikes import bucket_of
from documents.signals import file_read
from documents.storage import load, store
from documents.summary import summarise
from jobs.chunks import chunks
from jobs.models import Queue
from jobs.registry import job

FILES_TYPED_TOGETHER = 8  # about 400 panels: enough to fill a GPU
FIGURES_IN_MEMORY = 64


def process(file: PaperFile, priority: int | None = None) -> None:
    """Read a file, or read it again."""
    with transaction.atomic():
        PaperFile.objects.filter(pk=file.pk).update(state=PaperFile.State.WAITING, problems=[])
        read_file.enqueue(file.pk, priority=priority)
        summarise(file.paper_id)


@transaction.atomic
def record_failure(message: str, file_id: int) -> None:
    file = locked_file(file_id)
    file.problems.append({"name": "processing_failed", "message": message})
    file.state = PaperFile.State.DONE
    file.save(update_fields=["problems", "state"])
    summarise(file.paper_id)


def file_name(file_id: int) -> str | None:
    return PaperFile.objects.filter(pk=file_id).values_list("name", flat=True).first()


def locked_file(file_id: int) -> PaperFile:
    return PaperFile.objects.select_for_update(no_key=True).get(pk=file_id)


def lock_files(paper_ids: Sequence[int]) -> None:
    """Reading locks a file and then its paper. Whoever else changes both must keep that order, or they deadlock."""
    list(PaperFile.objects.select_for_update(no_key=True).filter(paper__in=paper_ids).order_by("pk").values("pk"))


@job(Queue.PDF, on_failure=record_failure, subject=file_name)
def read_file(file_id: int) -> None:
    from documents.extraction.confinement import read_confined

    file = PaperFile.objects.get(pk=file_id)
    document = read_confined(load(file.content), {image.name: load(image.content) for image in file.images.all()})
    if is_another_paper(file, document):
        document = results.Document(problems=[problem(ANOTHER_PAPER, document.title)])
    figures = [stored_figure(found, position) for position, found in enumerate(document.figures)]
    with transaction.atomic():
        file = locked_file(file_id)
        file.problems = [asdict(found) for found in document.problems]
        # A reading that failed must not cost the figures of an earlier one.
        if figures or not file.problems or file.is_misplaced:
            replace_figures(file, figures)
        file.state = PaperFile.State.READ if file.figures.exclude(image="").exists() else PaperFile.State.DONE
        file.save(update_fields=["problems", "state"])
        if file.kind != PaperFile.Kind.SUPPLEMENT and not file.removed_at:
            fill_in(file, document)
        if file.state == PaperFile.State.READ:
            type_panels.enqueue(file_id)
        summarise(file.paper_id)
        file_read.send(PaperFile, file=file, document=document)


def stored_figure(found: results.Figure, position: int) -> Figure:
    from documents.extraction.images import thumbnail

    figure = Figure(position=position, label=found.label[:100], caption=found.caption, page=found.page, box=found.box)
    if found.image:
        figure.image, figure.thumbnail = store(found.image, ".jpg"), store(thumbnail(found.image), ".jpg")
        figure.width, figure.height, figure.spans_pages = found.width, found.height, bool(found.continues_on)
    return figure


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


def fill_in(file: PaperFile, document: results.Document) -> None:
    """A citation record knows its title and abstract better than we can read them."""
    for field, text in (("title", document.title), ("abstract", document.abstract)):
        if text and Paper.objects.filter(pk=file.paper_id, **{field: ""}).update(**{field: text}):
            file.supplied.append(field)
    file.save(update_fields=["supplied"])


def warm_up() -> None:
    """Loads both networks before the first paper waits for them."""
    import numpy as np

    from documents.extraction.panels.analysis import find_panels

    find_panels([np.zeros((64, 64, 3), np.uint8)], current_typer())


@job(Queue.PANELS, batch=FILES_TYPED_TOGETHER, on_failure=record_failure, warm_up=warm_up, subject=file_name)
def type_panels(*file_ids: int) -> None:
    from documents.extraction.images import decode
    from documents.extraction.panels.analysis import find_panels

    untyped = Figure.objects.filter(file__in=file_ids, figure_word="").exclude(image="")
    figures, typer = list(untyped), current_typer()
    found: dict[int, list[results.Panel]] = {}
    for some in chunks(figures, FIGURES_IN_MEMORY):
        panels = find_panels([decode(load(figure.image)) for figure in some], typer)
        found.update(zip((figure.pk for figure in some), panels, strict=True))
    for file_id in file_ids:
        with transaction.atomic():
            file = locked_file(file_id)
            # Asked again, since a twin of this job may have finished meanwhile.
            for figure in untyped.filter(file=file, pk__in=found):
                save_panels(figure, found[figure.pk], typer.name)
            if not untyped.filter(file=file).exists():
                file.state = PaperFile.State.DONE
                file.problems = [found for found in file.problems if found["name"] != "processing_failed"]
                file.save(update_fields=["problems", "state"])
            summarise(file.paper_id)


def prediction(panel: results.Panel, model_name: str) -> dict[str, object]:
    """The columns of a panel that belong to the model."""
    return {
        "predicted_type": panel.type,
        "confidence": panel.confidence,
        "embedding": panel.embedding,
        "bucket": bucket_of(panel.embedding),
        "typed_by": model_name,
    }


def save_panels(figure: Figure, panels: list[results.Panel], model_name: str) -> None:
    Panel.objects.bulk_create(
        Panel(figure=figure, box=panel.box, type=panel.type, **prediction(panel, model_name)) for panel in panels
    )
    figure.figure_word = figure_word(panel.type for panel in panels)
    figure.save(update_fields=["figure_word"])
