"""What a classifier may know about a paper."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any, TypeVar

ABSTRACT, CAPTIONS, FIGURES, BODY, MESH = "abstract", "captions", "figures", "body", "mesh"
SOURCE_NAMES = {
    ABSTRACT: "title and abstract",
    CAPTIONS: "captions",
    FIGURES: "figures",
    BODY: "full text",
    MESH: "MeSH headings",
}
SOURCE_FIELDS = {
    ABSTRACT: ("title", "abstract"),
    CAPTIONS: ("captions",),
    FIGURES: ("figure_words", "panel_counts"),
    BODY: ("sections",),
    MESH: ("mesh",),
}

Derived = TypeVar("Derived")


@dataclass(frozen=True)
class Evidence:
    """An empty field is a source that we do not have, which says nothing against the paper."""

    TERMS = "terms"  # among what is derived: the default method's terms, which may also come from storage

    title: str = ""
    abstract: str = ""
    captions: Sequence[str] = ()
    figure_words: Sequence[str] = ()
    panel_counts: Mapping[str, int] = field(default_factory=dict)
    entities: Sequence[tuple[str, str]] = ()  # PubTator's mention and type
    sections: Sequence[tuple[str, str]] = ()  # the body: each section's heading and text
    mesh: Sequence[str] = ()
    journal: str = ""
    year: int | None = None
    derived: dict[Callable | str, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def text(self, source: str) -> str:
        if source == BODY:
            return "\n".join(text for _, text in self.sections)
        return "\n".join({ABSTRACT: (self.title, self.abstract), CAPTIONS: self.captions, MESH: self.mesh}[source])

    def has(self, source: str) -> bool:
        if source == FIGURES:
            return bool(self.figure_words) or any(self.panel_counts.values())
        return any(map(str.isalnum, self.text(source)))

    def with_terms(self, terms: bytes) -> "Evidence":
        """The default method then reads these, and none of the fields."""
        self.derived[self.TERMS] = terms
        return self

    def without(self, *fields: str) -> "Evidence":
        blank = Evidence()
        return replace(self, **{name: getattr(blank, name) for name in fields})

    def only(self, source: str) -> "Evidence":
        return self.without(*(name for other, names in SOURCE_FIELDS.items() if other != source for name in names))


def once_per_paper(derive: Callable[[Evidence], Derived]) -> Callable[[Evidence], Derived]:
    """Keeps the result with the paper, so that its text is tokenised once however many folds it takes part in."""

    @wraps(derive)
    def remembered(paper: Evidence) -> Derived:
        if derive not in paper.derived:
            paper.derived[derive] = derive(paper)
        return paper.derived[derive]

    return remembered
