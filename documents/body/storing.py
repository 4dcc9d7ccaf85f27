"""A body is stored once, with the file that it was read from. `summarise` chooses the one that a paper shows."""

from collections.abc import Sequence
from dataclasses import asdict

from documents.extraction.results import Document, Section
from documents.models import Body, Paper, PaperFile


def store_body(file: PaperFile, document: Document) -> None:
    """A reading that failed must not cost the body of an earlier one."""
    if file.kind != PaperFile.Kind.SUPPLEMENT:
        found = {"sections": [asdict(section) for section in document.sections]}
        replaces = document.sections or not document.problems or file.is_misplaced
        Body.objects.update_or_create(file=file, defaults=found if replaces else {}, create_defaults=found)


def imported_body(paper: Paper, sections: Sequence[tuple[str, str]]) -> Body:
    return Body(imported_for=paper, sections=[asdict(Section(heading, text)) for heading, text in sections])


def body_to_show(paper_id: int, files: Sequence[PaperFile]) -> int | None:
    """That of the first of the files to have one. An imported body stands in until then."""
    by_file = dict(Body.objects.filter(file__in=files).exclude(sections=[]).values_list("file", "pk"))
    imported = Body.objects.filter(imported_for=paper_id).order_by("pk").values_list("pk", flat=True)
    return next((by_file[file.pk] for file in files if file.pk in by_file), None) or imported.first()
