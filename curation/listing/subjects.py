"""What the papers of a list are about, for exports and the API."""

from collections.abc import Collection

from documents.models import Paper
from documents.subjects import subjects_of

SEPARATOR = "; "
SUBJECT_SOURCES = ("title", "abstract", "entities", "mesh", "keywords", "publication_types")


def subjects_by_paper(paper_ids: Collection[int]) -> dict[int, dict[str, list[str]]]:
    return {paper.pk: subjects_of(paper) for paper in Paper.objects.filter(pk__in=paper_ids).only(*SUBJECT_SOURCES)}


def subject_columns(paper: Paper) -> dict[str, str]:
    return {column: SEPARATOR.join(names) for column, names in subjects_of(paper).items()}
