"""What the columns of a table hold, told from their headings and their cells."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cache
from itertools import islice

from documents.sources.identifiers import Kind, holds_several, identifier_in
from documents.sources.labels import decision_for
from documents.sources.records import YEAR, UnreadableFile

# Headings in lower case without spaces and punctuation, the most trusted first. They are those of PubMed, Embase,
# Scopus, Web of Science, Lens, OpenAlex, Cochrane, EBSCO, ProQuest, RefWorks, Zotero and the screening tools.
HEADINGS = {
    "pmid": "pmid pmids pubmedid pubmedids medlinepmid pubmed pubmedidentifier idspmid pm pubmedidpmid "
    "pmidpubmedid pubmedpmid pmidnumber pmidno pubmednumber pubmedno pubmeduid medlineid",
    "pmcid": "pmcid pmcids pmc pubmedcentralid idspmcid",
    "doi": "doi dois idsdoi itemdoi articledoi digitalobjectidentifier di",
    "title": "title articletitle papertitle documenttitle primarytitle titleprimary itemtitle ti t1 displayname",
    "abstract": "abstract abstractnote abstracttext notesabstract ab n2",
    "authors": "authors author authornames authorsprimary authorshipsauthordisplayname authorshipsrawauthorname "
    "authorstring contributors au a1",
    "journal": "journal journalbook publicationtitle sourcetitle journalname journaltitle periodicalfull "
    "secondarytitle primarylocationsourcedisplayname primarylocationdisplayname hostvenuedisplayname pubtitle "
    "periodicalabbrev so jf",
    "year": "year publicationyear publishedyear pubyear py publicationdate pubdate",
    "links": "extra url link links externalurl",
    "mesh": "mesh meshterms meshheadings",
    "publication_types": "publicationtypes",
    "remarks": "notes",
    "retracted": "retracted isretracted",
}
# These mean the paper's own only beside a title. In a label sheet they are the team's, such as the day it decided.
BESIDE_A_TITLE = {"journal": "source", "year": "date", "keywords": "keywords authorkeywords"}
HISTORY_HEADINGS = {
    "accession": "accession mgiid mgiaccession jnumber jnum jnumid curie wbpaper wbpaperid fbrf zfinid rgdid sgdid",
    "decided_by": "decidedby curator curatorname triagedby screenedby reviewedby reviewer screener curatedby "
    "asreviewusername",
    "decided_at": "decidedat decidedon decisiondate datedecided triagedate datetriaged screeningdate datescreened "
    "reviewdate datereviewed labeledat labelledat asreviewtime curationdate datecurated creationdate date",
    "reason": "reason exclusionreason reasonforexclusion rejectionreason reasonforrejection",
    "priority": "priority",
    "stage": "stage curationstage",
    "assignee": "assignee assignedto",
    "tags": "tags tag manualtags",
    "notes": "notes note comments comment remarks curatornotes asreviewnote",
}
# The model organism databases' own names for papers.
ACCESSION = re.compile(r"(?:MGI|J|AGRKB|RGD|SGD|ZFIN|WB|FB|Xenbase):\S+|WBPaper\d+|FBrf\d+|ZDB-PUB-[\d-]+")
IDENTIFIER_HEADINGS = (
    "id",
    "ids",
    "identifier",
    "identifiers",
    "paper",
    "paperid",
    "reference",
    "ref",
    "article",
    "uid",
)
LABEL_HEADINGS = ("label", "labels", "decision", "decisions")
SUGGESTS_LABEL = re.compile(r"label|decision|class|inclu|exclu|relevan|triage|verdict|keep|discard|curat|screen")
SUGGESTS_STATUS = re.compile(r"status|select|rout|accept|reject|eligib|outcome|consensus")
# Columns that can be all 0s and 1s, or yes and no, without being decisions.
SUGGESTS_OTHER = re.compile(
    r"^(?:rank|row|no|n|nr|index|figures|tags|volume|issue|month|day|fold)$"
    r"|score|prob|confid|count|cited|page|access|retract|isreview|duplicate|prior|asreviewtag|starred|type$|language"
)
ABOUT_THE_FULL_TEXT = re.compile(r"pdf|fulltext")  # whether it is at hand, or else what was decided on it
ABOUT_OTHER_PAPERS = re.compile(r"cit(?:ed|ing|es)|references|referenced|related|errat|comment|duplicate")
# A wider table is a database's export, in which only a heading can make a column the label.
MAX_LABEL_SHEET_COLUMNS = 8
MAX_LABEL_CHARACTERS = 40
# Without a heading to say so, smaller numbers are row numbers, years or counts rather than PMIDs.
MIN_UNHEADED_PMID_DIGITS = 5
MAX_IDENTIFIER_WORDS = 3  # "PubMed ID 123"; a longer cell only mentions a paper


def plain(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.lower())


def named_columns(headings: Sequence[str]) -> dict[str, int]:
    """The position of each field that a heading names."""
    found = _positions(headings, HEADINGS)
    if "title" not in found:
        return found
    beside = _positions(headings, BESIDE_A_TITLE)
    if "decided_by" in _positions(headings, HISTORY_HEADINGS):
        beside.pop("year", None)
    return beside | found


def history_columns(headings: Sequence[str], fields: Mapping[str, int], accession: int | None = None) -> dict[str, int]:
    """The position of each field of a team's history. `accession` is a column that holds them under any heading."""
    taken = {position for field, position in fields.items() if field != "remarks"}
    found = _positions(["" if at in taken else name for at, name in enumerate(headings)], HISTORY_HEADINGS)
    is_export = len(headings) > MAX_LABEL_SHEET_COLUMNS and "decided_by" not in found
    if is_export and "decided_at" in found and plain(headings[found["decided_at"]]) == "date":
        del found["decided_at"]  # that of publication
    return found if accession is None else {"accession": accession} | found


def _positions(headings: Sequence[str], known: Mapping[str, str]) -> dict[str, int]:
    positions = {plain(heading): position for position, heading in reversed(list(enumerate(headings)))}
    found = {field: [positions[name] for name in names.split() if name in positions] for field, names in known.items()}
    return {field: at[0] for field, at in found.items() if at}


def is_teams_sheet(headings: Sequence[str]) -> bool:
    return len(headings) <= MAX_LABEL_SHEET_COLUMNS or any(plain(heading) in LABEL_HEADINGS for heading in headings)


def holds_accessions(cells: Iterable[str]) -> bool:
    return _most([bool(ACCESSION.fullmatch(cell)) for cell in islice(filter(None, cells), 50)])


def holds_identifier(cell: str, bare_number: Kind | None = "pmid") -> bool:
    is_short = len(cell.split()) <= MAX_IDENTIFIER_WORDS
    return is_short and identifier_in(cell, bare_number) is not None and not holds_several(cell)


def identifier_column(header: Sequence[str], columns: Sequence[Sequence[str]], has_titles: bool) -> int | None:
    """The column of identifiers in a table whose headings name none.

    Beside titles, a column of plain numbers is the exporting tool's own numbering.
    """
    candidates = []
    for position, cells in enumerate(columns):
        name = plain(header[position]) if position < len(header) else ""
        is_ours = name in IDENTIFIER_HEADINGS or position >= len(header)
        may_be_bare = not has_titles or ("pmid" in name and not ABOUT_OTHER_PAPERS.search(name))
        filled = [cell for cell in cells if cell]
        shortest = 1 if is_ours and not all(map(YEAR.fullmatch, filled)) else MIN_UNHEADED_PMID_DIGITS
        found = [len(cell) >= shortest and holds_identifier(cell, "pmid" if may_be_bare else None) for cell in filled]
        if _most(found) and not (has_titles and ABOUT_OTHER_PAPERS.search(name) and not is_ours):
            candidates.append(position)
    lists = [header[position] for position in candidates if position < len(header) and _names_a_list(header[position])]
    if len(lists) > 1:
        raise UnreadableFile(
            f"Both “{lists[0]}” and “{lists[1]}” list papers. Put the papers in one column and their labels in another."
        )
    # Beside row numbers or labels, the longer values are the papers.
    return max(candidates, key=lambda position: sum(map(len, columns[position])), default=None)


def _names_a_list(heading: str) -> bool:
    return "pmid" in heading.lower() or bool(decision_for(heading.rstrip("?")))


def could_be_label(heading: str, cells: Iterable[str], table_width: int) -> bool:
    name, is_label_sheet = plain(heading), table_width <= MAX_LABEL_SHEET_COLUMNS
    is_suggested = bool(SUGGESTS_LABEL.search(name))
    if _suggests_other(name) or not (is_label_sheet or is_suggested):
        return False
    is_label = cache(lambda cell: bool(decision_for(cell)))
    are_labels = [is_label(cell) for cell in cells if cell]
    if is_label_sheet and name in LABEL_HEADINGS:
        return bool(are_labels)
    return any(are_labels) if is_label_sheet and is_suggested else _most(are_labels)


def may_hold_labels(heading: str, is_export: bool) -> bool:
    """Going by its heading alone. A database's export has many columns of few words, and none is a decision."""
    name = plain(heading)
    return not _suggests_other(name) and (not is_export or _suggests_label(name))


def could_be_words(heading: str, words: Set[str]) -> bool:
    """Whether a column's few different values could be a team's own labels."""
    if _suggests_label(plain(heading)):
        return max(map(len, words)) <= MAX_LABEL_CHARACTERS
    return words == {"0", "1"} or all(map(is_word, words))


def is_word(cell: str) -> bool:
    return 0 < len(cell) <= MAX_LABEL_CHARACTERS and not any(map(str.isdigit, cell))


def _suggests_other(name: str) -> bool:
    is_about_a_file = ABOUT_THE_FULL_TEXT.search(name) and not SUGGESTS_LABEL.search(name)
    return bool(is_about_a_file or SUGGESTS_OTHER.search(name) or name in IDENTIFIER_HEADINGS)


def _suggests_label(name: str) -> bool:
    is_databases = re.search("embase|publication|oastatus|openaccess", name)
    return not is_databases and bool(SUGGESTS_LABEL.search(name) or SUGGESTS_STATUS.search(name))


def _most(answers: Sequence[bool]) -> bool:
    return any(answers) and 2 * sum(answers) >= len(answers)
