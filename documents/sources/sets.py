"""Sets: JSON Lines, gzipped or not, one paper a line."""

import json
import re
from typing import Any

from documents.sources.content import decoded, gunzipped
from documents.sources.fields import TERM_FIELDS, record_from
from documents.sources.history import HISTORY_FIELDS
from documents.sources.records import Record, UnreadableFile, tidy

TEXT_FIELDS = ("pmid", "pmcid", "doi", "title", "abstract", "journal", "year", "label")
OPTIONAL_FIELDS = ("authors", "links", "remarks", "retracted", *TERM_FIELDS, *HISTORY_FIELDS)
FIGURE_WORD = re.compile(r"[01]{11}")


def read_set(data: bytes, label: str = "") -> list[Record]:
    """One record for each line that is not blank, in the file's order. A bad line's record has a `problem`.

    A set that answers several questions has `labels` by name, of which `label` picks one.
    """
    return read_set_text(decoded(gunzipped(data)), label)


def read_set_text(text: str, label: str = "") -> list[Record]:
    # Not splitlines(), which also splits at separators that JSON allows inside a string.
    lines = enumerate(text.split("\n"), 1)
    records = [_read_line(line, f"line {number}", label) for number, line in lines if line.strip()]
    if not records:
        raise UnreadableFile("The file is empty.")
    if all(record.problem and not record.identifier and not record.has_content for record in records):
        raise UnreadableFile(f"A set has one JSON object a line, and no line here is a paper. {records[0].problem}")
    return records


def _read_line(line: str, place: str, label: str) -> Record:
    try:
        paper = json.loads(line, parse_constant=lambda _: None)  # pandas writes NaN for an empty cell
    except (ValueError, RecursionError) as error:
        return Record(place=place, problem=f"The line is not valid JSON ({getattr(error, 'msg', 'too large')}).")
    return record_in(paper, place, label)


def record_in(paper: Any, place: str, label: str = "") -> Record:
    if not isinstance(paper, dict):
        return Record(place=place, problem="This is not a JSON object.")
    paper = {name.lower(): value for name, value in paper.items()}
    if label:
        labels = paper.get("labels")
        paper |= {"decision": None, "label": labels.get(label) if isinstance(labels, dict) else None}
    paper = {name: value for name, value in paper.items() if value not in (None, "")}
    if "decision" in paper:
        paper.setdefault("label", paper["decision"])
    misshapen = [name for name, is_valid in SHAPES.items() if name in paper and not is_valid(paper[name])]
    for name in misshapen:
        del paper[name]
    texts = {name: str(paper[name]) for name in TEXT_FIELDS if name in paper}
    record = record_from(texts | {name: _joined(paper[name]) for name in OPTIONAL_FIELDS if name in paper}, place)
    record.captions = [tidy(caption) for caption in paper.get("captions", ())]
    record.figure_words = paper.get("figure_words", [])
    record.panel_counts = paper.get("panel_counts", {})
    record.entities = [(tidy(mention), tidy(kind)) for mention, kind in paper.get("entities", ())]
    record.sections = [(tidy(part.get("heading") or ""), tidy(part["text"])) for part in paper.get("sections", ())]
    record.split = str(paper.get("split", "")).strip().lower()
    if misshapen:
        record.problem = f"“{misshapen[0]}” should be {EXPECTED[misshapen[0]]}."
    return record


def _joined(value: Any) -> str:
    return "; ".join(value) if _are_texts(value) else str(value) if _is_text(value) else ""


def _are_terms(value: Any) -> bool:
    return isinstance(value, str) or _are_texts(value)


def _is_text(value: Any) -> bool:
    return not isinstance(value, list | dict)


def _are_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _are_figure_words(value: Any) -> bool:
    return _are_texts(value) and all(map(FIGURE_WORD.fullmatch, value))


def _are_counts(value: Any) -> bool:
    return isinstance(value, dict) and all(isinstance(count, int | float) and count >= 0 for count in value.values())


def _are_entities(value: Any) -> bool:
    return isinstance(value, list) and all(_are_texts(pair) and len(pair) == 2 for pair in value)


def _are_sections(value: Any) -> bool:
    return isinstance(value, list) and all(
        isinstance(part, dict) and _are_texts([part.get("heading") or "", part.get("text")]) for part in value
    )


SHAPES = dict.fromkeys(TEXT_FIELDS, _is_text) | {
    **dict.fromkeys(TERM_FIELDS, _are_terms),
    "captions": _are_texts,
    "figure_words": _are_figure_words,
    "panel_counts": _are_counts,
    "entities": _are_entities,
    "sections": _are_sections,
}
EXPECTED = dict.fromkeys(TEXT_FIELDS, "a single value") | {
    **dict.fromkeys(TERM_FIELDS, "a list of texts"),
    "captions": "a list of texts",
    "figure_words": "a list of strings of eleven 0s and 1s",
    "panel_counts": "an object of names and counts",
    "entities": "a list of [mention, type] pairs",
    "sections": "a list of objects, each with a “heading” and a “text”",
}
