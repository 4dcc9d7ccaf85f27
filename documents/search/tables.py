"""The indexes. Their tables are made from the papers, so they are no models and are in no backup."""

from dataclasses import dataclass

from django.db.models import Model

from documents.models import Figure, Paper
from documents.search.query import PARTS, TEXT, Term

Sql = tuple[str, list]  # with its parameters


@dataclass(frozen=True)
class Index:
    """A table with a row's `id`, a `digest` of its text, and the indexed words of each part."""

    model: type[Model]
    parts: tuple[str, ...]

    @property
    def table(self) -> str:
        return f"{self.model._meta.db_table}_words"

    def parts_for(self, term: Term) -> list[str]:
        """A caption is all that a figure has, so a term is looked for there whatever its tag."""
        return [part for part in self.parts if part in (term.parts or TEXT)] or list(self.parts)


PAPERS = Index(Paper, PARTS)
FIGURES = Index(Figure, ("captions",))
