"""What a citation file, a label sheet or a service says about one paper."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from documents.sources.labels import IRRELEVANT, RELEVANT

# PostgreSQL refuses NUL, no database takes half a surrogate pair, and spreadsheets refuse control characters.
UNSTORABLE = re.compile(r"[\x00-\x08\x0e-\x1b\ud800-\udfff\ufeff]")
YEAR = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)")
# How R, pandas, Excel and databases write an empty cell.
MISSING = {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None", "\\N"}


class UnreadableFile(ValueError):
    """The file as a whole cannot be read. The message gives the cause and the remedy."""


@dataclass(frozen=True, slots=True)
class History:
    """What a team's own sheet says that it did with a paper. People are named as the sheet names them."""

    accession: str = ""  # the team's own: "MGI:12345"
    decided_by: str = ""
    decided_at: datetime | None = None  # without a time zone, it is in the site's
    reason: str = ""  # for rejecting it
    stage: str = ""
    assignee: str = ""
    priority: str = ""
    tags: tuple[str, ...] = ()
    notes: str = ""


@dataclass(slots=True)
class Record:
    """Any field may be empty. A row with a fault is still a record, so that a report can account for it."""

    pmid: str = ""
    pmcid: str = ""
    doi: str = ""
    guessed_pmid: str = ""  # a number from an unnamed database, which holds only if PubMed has the same title
    title: str = ""
    abstract: str = ""
    authors: str = ""
    journal: str = ""
    year: int | None = None
    captions: list[str] = field(default_factory=list)
    figure_words: list[str] = field(default_factory=list)
    panel_counts: dict[str, int] = field(default_factory=dict)
    entities: list[tuple[str, str]] = field(default_factory=list)  # mention and type
    sections: list[tuple[str, str]] = field(default_factory=list)  # heading and text
    mesh: list[str] = field(default_factory=list)  # descriptors, without their qualifiers: "Mice, Knockout"
    keywords: list[str] = field(default_factory=list)
    publication_types: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)  # see documents.sources.flags
    decision: str = ""
    history: History = field(default_factory=History)
    split: str = ""
    place: str = ""  # where in its file: "row 12"
    problem: str = ""

    @property
    def label(self) -> int | None:
        return {RELEVANT: 1, IRRELEVANT: 0}.get(self.decision)

    @property
    def identifier(self) -> str:
        return self.pmid or self.pmcid or self.doi

    @property
    def has_content(self) -> bool:
        """Exports name an unread PDF by its file. Scored as a title, that would sink a paper nobody has seen."""
        has_title = self.title and not self.title.lower().endswith(".pdf")
        return bool(has_title or self.abstract or self.captions or self.figure_words)


def tidy(text: str) -> str:
    """The text on one line, without characters that cannot be stored."""
    return " ".join(UNSTORABLE.sub("", text).split())


def is_missing(value: str) -> bool:
    return value.strip() in MISSING


def terms_in(texts: Iterable[str]) -> list[str]:
    """Each distinct one, in order."""
    return list(dict.fromkeys(filter(None, map(tidy, texts))))


def year_in(text: str) -> int | None:
    """Also in a date without separators, as EBSCO writes it."""
    return int(found[0]) if (found := YEAR.search(re.sub(r"^(\d{4})[01]\d[0-3]\d$", r"\1", text))) else None
