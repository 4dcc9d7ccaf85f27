"""What speaks for, and what against, two descriptions being of one paper."""

import hashlib
from functools import lru_cache

from documents.extraction.results import Document
from documents.identity import titles
from documents.models import Paper, PaperFile
from documents.sources.identifiers import KINDS
from documents.sources.records import Record
from jobs.chunks import ROWS_A_TRANSACTION


def identifier_keys(known: Record | Paper) -> list[str]:
    return [f"{kind}:{value}" for kind in KINDS if (value := getattr(known, kind))]


def text_key(known: Record | Paper) -> str:
    text = f"{known.title} {known.abstract or known.year}" if known.title or known.abstract else repr(known)
    return _key_of(text)


@lru_cache(2 * ROWS_A_TRANSACTION)  # each record of a chunk is looked up several times
def _key_of(text: str) -> str:
    return f"text:{hashlib.sha256(''.join(titles.words_of(text)).encode()).hexdigest()[:32]}"


def keys_of(record: Record) -> list[str]:
    """The surest first. A bare title identifies only a record that has nothing better."""
    keys = identifier_keys(record)
    return [*keys, text_key(record)] if record.abstract or (record.has_content and not keys) else keys


def identifiers_contradict(one: Record | Paper, other: Record | Paper) -> bool:
    """The surest identifier that both have decides: an erratum may share its paper's DOI, but never its PMID."""
    pairs = ((getattr(one, kind), getattr(other, kind)) for kind in KINDS)
    return next((mine != theirs for mine, theirs in pairs if mine and theirs), False)


def texts_disagree(one: Record | Paper, other: Record | Paper | Document) -> bool:
    """Whether both have a title, and neither titles nor abstracts are alike."""
    if not one.title or not other.title or one.title == other.title:
        return False
    return not titles.agree(one.title, other.title) and not titles.abstracts_agree(one.abstract, other.abstract)


def plainly_differ(one: Record | Paper, other: Record | Paper) -> bool:
    """Whether these are two papers even if they share an identifier."""
    if not titles.are_comparable(one.title, other.title) or titles.abstracts_agree(one.abstract, other.abstract):
        return False
    is_cut_short = titles.one_begins_the_other(one.title, other.title)
    may_be_misread = any(isinstance(known, Paper) and known.file_name for known in (one, other))
    if may_be_misread or (one.pmid and one.pmid == other.pmid):
        return not is_cut_short and texts_disagree(one, other)
    # A meeting's abstracts share its supplement's DOI, and one laboratory's titles there may differ by a word.
    changes = titles.changed_words(one.title, other.title)
    if one.abstract and other.abstract and not titles.agree(one.abstract, other.abstract):
        return bool(changes)
    is_reworded = any(mine and theirs for mine, theirs in changes)
    return not is_cut_short and (is_reworded or (bool(changes) and texts_disagree(one, other)))


def has_title_from_a_file(paper: Paper) -> bool:
    """Such a title is no evidence against the identifier that the paper came with: the file may be the wrong one."""
    return bool(paper.pk) and any("title" in file.supplied for file in paper.files.all())


def is_another_paper(file: PaperFile, read: Document) -> bool:
    """Whether a file was given to the wrong paper. Its title can be misread, so the paper's is looked for in it."""
    paper = file.paper
    is_fetched = file.name.partition(".")[0] == paper.pmcid
    if is_fetched or "title" in file.supplied or file.kind == PaperFile.Kind.SUPPLEMENT:
        return False
    cited = Record(title=paper.title, abstract="" if "abstract" in file.supplied else paper.abstract)
    if paper.doi == read.doi.lower() or not texts_disagree(cited, read) or titles.is_printed(paper.title, read.opening):
        return False
    return bool(paper.doi and read.doi) or titles.are_comparable(paper.title, read.title)
