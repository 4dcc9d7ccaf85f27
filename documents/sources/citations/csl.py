"""CSL-JSON, which Zotero, Pandoc and the DOI registries write, and other JSON arrays of papers."""

import json
import re
from typing import Any

from documents.sources.records import Record, UnreadableFile
from documents.sources.sets import read_set_text, record_in

START = re.compile(r'\s*(?:\{\s*["}]|\[\s*\{)|.*\n\s*\{"')  # the first line of a set may be the bad one
NOT_PAPERS = "This JSON is neither CSL-JSON nor a list of papers with a PMID, PMCID, DOI or title. Export as RIS."


def read_json(text: str) -> list[Record]:
    try:
        whole = json.loads(text, parse_constant=lambda _: None)
    except (ValueError, RecursionError) as error:
        if re.match(r"\s*(?:\[|\{\s*\n)", text):
            where = f"{error.msg}, line {error.lineno}" if isinstance(error, json.JSONDecodeError) else "too deep"
            raise UnreadableFile(f"The file is not valid JSON ({where}). Export it again.") from error
        return read_set_text(text)
    items = whole.get("items", [whole]) if isinstance(whole, dict) else whole
    numbered = enumerate(items if isinstance(items, list) else (), 1)
    records = [record_in(_as_in_a_set(item), f"record {number}") for number, item in numbered]
    if not any(record.identifier or record.has_content or record.problem for record in records):
        raise UnreadableFile(NOT_PAPERS)
    return records


def _as_in_a_set(item: Any) -> Any:
    if not isinstance(item, dict):
        return item
    authors = item.get("author")
    from_csl = {
        "journal": _single(item.get("container-title")),
        "year": str(item.get("issued") or ""),  # the first year in it, whichever form the date takes
        "authors": "; ".join(map(_name, authors)) if isinstance(authors, list) else authors,
        "links": _single(item.get("URL")),
        "remarks": item.get("note"),
    }
    return from_csl | item | ({"title": _single(item["title"])} if "title" in item else {})


def _single(value: Any) -> Any:
    """Crossref gives titles as lists."""
    return next(iter(value), None) if isinstance(value, list) else value


def _name(author: Any) -> str:
    if not isinstance(author, dict):
        return str(author)
    family = " ".join(str(author[part]) for part in ("non-dropping-particle", "family") if author.get(part))
    return ", ".join(map(str, filter(None, (family, author.get("given"))))) or str(author.get("literal", ""))
