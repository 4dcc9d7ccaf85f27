"""What a classifier may know about a paper."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Evidence:
    """An empty field is a source that we do not have, which says nothing against the paper."""

    title: str = ""
    abstract: str = ""
    captions: Sequence[str] = ()
    figure_words: Sequence[str] = ()
    panel_counts: Mapping[str, int] = field(default_factory=dict)
    entities: Sequence[tuple[str, str]] = ()  # PubTator's mention and type
    journal: str = ""
    year: int | None = None
