"""The columns of an export that say what a paper is about."""

from collections.abc import Collection

from documents.models import Paper
from documents.subjects import subjects_of

SEPARATOR = "; "


def subject_columns(paper_ids: Collection[int]) -> dict[int, dict[str, str]]:
    """By paper."""
    read = ("title", "abstract", "entities", "mesh", "keywords", "publication_types")
    return {
        paper.pk: {column: SEPARATOR.join(names) for column, names in subjects_of(paper).items()}
        for paper in Paper.objects.filter(pk__in=paper_ids).only(*read)
    }
