"""A PDF's way through the system, stage by stage, and the state in which that leaves its paper.

    add_file      gives it to a paper, once
    read_file     finds its title, abstract, body and figures
    identify      ties it to its record: here at once, and in PubMed when that can be asked
    type_panels   splits its figures, and gives their panels types and letters

All but the first are jobs. Each ends with `refresh`, which has the paper scored again.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import asdict
from datetime import timedelta
from pathlib import PurePosixPath

from django.db import transaction

from documents.body.storing import store_body
from documents.extraction import results
from documents.extraction.problems import ANOTHER_PAPER, problem
from documents.fetching import schedule
from documents.fetching.models import Lookup
from documents.figures import loaded_figure, replace_figures, save_panels, stored_figure, would_lose_figures
from documents.identity.catalogue import Catalogue
from documents.identity.files import Stored, add_images, create_file, fill_in, inherit_copy, known_copy, withdraw_text
from documents.identity.matching import is_another_paper
from documents.locks import changing_identities, locked_file
from documents.models import Figure, Paper, PaperFile
from documents.panels.current import current_typer
from documents.sources.identifiers import identifier_in, identifier_in_file_name
from documents.sources.records import Record
from documents.storage import load
from documents.summary import states_of, summarise
from jobs.chunks import chunks
from jobs.models import Job, Queue
from jobs.registry import job

FILES_TYPED_TOGETHER = 8  # about 400 panels: enough to fill a GPU
FIGURES_IN_MEMORY = 64
FEW_FILES = 3
GATHERING_TIME = timedelta(seconds=4)


def add_file(
    name: str, stored: Stored, paper: Paper | None = None, priority: int | None = None
) -> tuple[PaperFile, bool]:
    """Have a file read, and say whether it is new. Without a paper, a new file gets one of its own."""
    with changing_identities():
        if known := known_copy(stored, paper):
            if add_images(known, stored) or known.was_lost:
                process(known, priority)
            return known, False
        if paper and (inherited := inherit_copy(stored, paper)):
            return inherited, True
        file = create_file(name, stored, paper or Paper.objects.create())
        process(file, priority)
    return file, True


@transaction.atomic
def process(file: PaperFile, priority: int | None = None) -> None:
    """Read a file, or read it again."""
    PaperFile.objects.filter(pk=file.pk).update(state=PaperFile.State.WAITING, problems=[])
    read_file.enqueue(file.pk, priority=priority)
    refresh(locked_file(file.pk).paper_id)


@transaction.atomic
def record_failure(message: str, file_id: int) -> None:
    file = locked_file(file_id)
    file.problems.append({"name": "processing_failed", "message": message})
    file.state = PaperFile.State.DONE
    file.save(update_fields=["problems", "state"])
    refresh(file.paper_id)


def file_name(file_id: int) -> str | None:
    return PaperFile.objects.filter(pk=file_id).values_list("name", flat=True).first()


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
        if file.is_misplaced or not would_lose_figures(file, figures):
            replace_figures(file, figures)
        store_body(file, document)
        file.state = PaperFile.State.READ if file.figures.exclude(image="").exists() else PaperFile.State.DONE
        file.save(update_fields=["problems", "state"])
        if file.is_misplaced:
            withdraw_text(file)
        elif file.kind != PaperFile.Kind.SUPPLEMENT and not file.removed_at:
            fill_in(file, document)
            identify.enqueue(file_id, document.doi)
        if file.state == PaperFile.State.READ:
            type_panels.enqueue(file_id)
        refresh(file.paper_id)


@job(Queue.PDF)
def identify(file_id: int, printed_doi: str) -> None:
    """Tie a paper that came as a file to what is known of it: here at once, and in PubMed when it can be asked."""
    from documents.fetching.tasks import start_lookups  # fetching leads back here, with the files that it finds

    with changing_identities():
        file = PaperFile.objects.select_related("paper").get(pk=file_id)
        paper = file.paper
        if paper.pmid or paper.pmcid or paper.doi or file.removed_at:
            return
        doi, guess = identifier_in(printed_doi, None), identifier_in_file_name(PurePosixPath(file.name).stem)
        record = Record(doi=doi.value if doi else "", title=paper.title, abstract=paper.abstract)
        catalogue = Catalogue([record], [paper])
        catalogue.describe(paper, record)
        if guess:
            catalogue.confirm_guess(paper, guess)
        save_catalogue(catalogue)
        if paper.doi or guess:
            schedule.want(Lookup.Want.RECORD, [paper.pk], awaited=True)
            paper.lookups.update(from_file=True, guess=guess.value if guess else "")
        start_lookups()


def save_catalogue(catalogue: Catalogue) -> None:
    """A file that a citation has put in doubt is read again, to see whether it is another paper."""
    catalogue.save()
    for file in catalogue.doubted_files:
        process(file)


def warm_up() -> None:
    """Loads both networks before the first paper waits for them."""
    import numpy as np

    from documents.extraction.images import figure_from_pixels
    from documents.extraction.panels.analysis import read_panels

    read_panels([figure_from_pixels(np.zeros((64, 64, 3), np.uint8))], current_typer())


@job(Queue.PANELS, batch=FILES_TYPED_TOGETHER, on_failure=record_failure, warm_up=warm_up, subject=file_name)
def type_panels(*file_ids: int) -> None:
    from documents.extraction.panels.analysis import read_panels

    untyped = Figure.objects.filter(file__in=file_ids, figure_word="").exclude(image="")
    figures, typer = list(untyped), current_typer()
    found: dict[int, list[results.Panel]] = {}
    for some in chunks(figures, FIGURES_IN_MEMORY):
        panels = read_panels([loaded_figure(figure) for figure in some], typer)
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
            refresh(file.paper_id)


def gathering_time() -> timedelta:
    """How long ranking may wait for more changes. After each step of each file, it would slow a large upload."""
    waiting = Job.objects.due().filter(queue__in=[Queue.PDF, Queue.PANELS], name__in=[read_file.name, type_panels.name])
    return GATHERING_TIME if waiting[FEW_FILES:].exists() else timedelta()


@transaction.atomic
def refresh(paper_id: int) -> None:
    """Call after any change to a paper's files."""
    summarise(paper_id)
    update_states([paper_id])


def update_states(paper_ids: Collection[int]) -> None:
    """The only writer of a paper's state. Call it, holding their locks, after papers' text or lookups have changed."""
    alike = defaultdict(list)
    for pk, state_and_reason in states_of(paper_ids).items():
        alike[state_and_reason].append(pk)
    for (state, reason), ids in alike.items():
        Paper.objects.filter(pk__in=ids).exclude(state=state, problem=reason).update(state=state, problem=reason)
