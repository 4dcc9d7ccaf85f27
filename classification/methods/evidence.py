"""What a classifier may know about a paper."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any, TypeVar

ABSTRACT, CAPTIONS, FIGURES = "abstract", "captions", "figures"
SOURCE_NAMES = {ABSTRACT: "title and abstract", CAPTIONS: "captions", FIGURES: "figures"}
SOURCE_FIELDS = {ABSTRACT: ("title", "abstract"), CAPTIONS: ("captions",), FIGURES: ("figure_words", "panel_counts")}

Derived = TypeVar("Derived")


@dataclass(frozen=True)
class Evidence:
    """An empty field is a source that we do not have, which says nothing against the paper."""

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
    derived: dict[Callable, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def text(self, source: str) -> str:
        return "\n".join(self.captions if source == CAPTIONS else (self.title, self.abstract))

    def has(self, source: str) -> bool:
        if source == FIGURES:
            return bool(self.figure_words) or any(self.panel_counts.values())
        return any(map(str.isalnum, self.text(source)))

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
