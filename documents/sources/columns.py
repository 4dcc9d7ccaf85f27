"""What the columns of a table hold, told from their headings and their cells."""

import re
from collections.abc import Iterable, Sequence

from documents.sources.identifiers import Kind, holds_several, identifier_in
from documents.sources.labels import decision_for
from documents.sources.records import UnreadableFile

# Headings in lower case without spaces and punctuation, the most trusted first. They are those of PubMed, Embase,
# Scopus, Web of Science, Lens, Zotero, Rayyan, Covidence, ASReview and EPPI-Reviewer.
HEADINGS = {
    "pmid": ("pmid", "pmids", "pubmedid", "pubmedids", "medlinepmid", "pubmed", "pubmedidentifier", "pm"),
    "pmcid": ("pmcid", "pmcids", "pmc", "pubmedcentralid"),
    "doi": ("doi", "dois", "di"),
    "title": ("title", "articletitle", "papertitle", "documenttitle", "primarytitle", "itemtitle", "ti"),
    "abstract": ("abstract", "abstractnote", "abstracttext", "notesabstract", "ab"),
    "authors": ("authors", "author", "authornames", "au"),
    "journal": ("journal", "journalbook", "publicationtitle", "sourcetitle", "journalname", "secondarytitle", "so"),
    "year": ("year", "publicationyear", "publishedyear", "pubyear", "py", "date"),
    "links": ("extra", "url", "link", "externalurl"),
    "notes": ("notes",),
}
IDENTIFIER_HEADINGS = ("id", "ids", "identifier", "identifiers", "paper", "paperid", "reference", "article", "uid")
LABEL_HEADINGS = ("label", "labels", "decision", "decisions")
SUGGESTS_LABEL = re.compile(r"label|decision|class|inclu|exclu|relevan|triage|verdict|keep|discard|curat|screen")
# Columns that can be all 0s and 1s, or yes and no, without being decisions.
SUGGESTS_OTHER = re.compile(
    r"^(?:rank|row|no|n|nr|index|figures|tags|volume|issue|month|day|fold)$"
    r"|score|prob|confid|count|cited|page|access|retract|pdf|fulltext|isreview|duplicate"
)
# A wider table is a database's export, in which only a heading can make a column the label.
MAX_LABEL_SHEET_COLUMNS = 8
# Without a heading to say so, smaller numbers are row numbers, years or counts rather than PMIDs.
MIN_UNHEADED_PMID_DIGITS = 5
MAX_IDENTIFIER_WORDS = 3  # "PubMed ID 123"; a longer cell only mentions a paper


def plain(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.lower())


def named_columns(headings: Sequence[str]) -> dict[str, int]:
    """The position of each field that a heading names."""
    names = [plain(heading) for heading in headings]
    found = {field: [names.index(name) for name in known if name in names] for field, known in HEADINGS.items()}
    return {field: positions[0] for field, positions in found.items() if positions}


def holds_identifier(cell: str, bare_number: Kind | None = "pmid") -> bool:
    is_short = len(cell.split()) <= MAX_IDENTIFIER_WORDS
    return is_short and identifier_in(cell, bare_number) is not None and not holds_several(cell)


def identifier_column(header: Sequence[str], columns: Sequence[Sequence[str]], has_titles: bool) -> int | None:
    """The column of identifiers in a table whose headings name none.

    Beside titles, a column of plain numbers is the exporting tool's own numbering.
    """
    candidates = []
    for position, cells in enumerate(columns):
        is_headed_otherwise = position < len(header) and plain(header[position]) not in IDENTIFIER_HEADINGS
        shortest = MIN_UNHEADED_PMID_DIGITS if is_headed_otherwise else 1
        if _most(
            [len(cell) >= shortest and holds_identifier(cell, None if has_titles else "pmid") for cell in cells if cell]
        ):
            candidates.append(position)
    lists = [header[position] for position in candidates if position < len(header) and _names_a_list(header[position])]
    if len(lists) > 1:
        raise UnreadableFile(
            f"Both “{lists[0]}” and “{lists[1]}” list papers. Put the papers in one column and their labels in another."
        )
    # Beside row numbers or labels, the longer values are the papers.
    return max(candidates, key=lambda position: sum(map(len, columns[position])), default=None)


def _names_a_list(heading: str) -> bool:
    return "pmid" in heading.lower() or bool(decision_for(heading))


def could_be_label(heading: str, cells: Iterable[str], table_width: int) -> bool:
    name, is_label_sheet = plain(heading), table_width <= MAX_LABEL_SHEET_COLUMNS
    is_suggested = bool(SUGGESTS_LABEL.search(name))
    if SUGGESTS_OTHER.search(name) or name in IDENTIFIER_HEADINGS or not (is_label_sheet or is_suggested):
        return False
    are_labels = [bool(decision_for(cell)) for cell in cells if cell]
    if is_label_sheet and name in LABEL_HEADINGS:
        return bool(are_labels)
    return any(are_labels) if is_label_sheet and is_suggested else _most(are_labels)


def _most(answers: Sequence[bool]) -> bool:
    return any(answers) and 2 * sum(answers) >= len(answers)
