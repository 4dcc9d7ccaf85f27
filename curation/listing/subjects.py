"""What the papers of a list are about, for exports and the API."""

from collections.abc import Collection

from documents.models import Paper
from documents.subjects import subjects_of

SEPARATOR = "; "


def subjects_by_paper(paper_ids: Collection[int]) -> dict[int, dict[str, list[str]]]:
    read = ("title", "abstract", "entities", "mesh", "keywords", "publication_types")
    return {paper.pk: subjects_of(paper) for paper in Paper.objects.filter(pk__in=paper_ids).only(*read)}


def subject_columns(paper_ids: Collection[int]) -> dict[int, dict[str, str]]:
    """By paper."""
    return {
        pk: {column: SEPARATOR.join(names) for column, names in subjects.items()}
        for pk, subjects in subjects_by_paper(paper_ids).items()
    }
