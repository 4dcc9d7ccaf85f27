"""Formats in which each field begins a line with its tag."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from documents.sources.labels import decision_for

END_TAG = "ER"
BLANK_LINE_AT_END = re.compile(r"\n[^\S\n]*\n\s*\Z")
RIGHTS = re.compile(r"\(?(?:Copyright\b|©|\(c\) \d{4})")


class Entry(defaultdict[str, list[str]]):
    """The values of each tag in one record."""

    def __init__(self, fields: Iterable[tuple[str, str]]) -> None:
        super().__init__(list)
        for tag, value in fields:
            self[tag].append(value.strip())

    def first(self, *tags: str) -> str:
        return next((value for tag in tags for value in self.get(tag, ()) if value), "")

    def joined(self, *tags: str, by: str = " ") -> str:
        return by.join(value for tag in tags for value in self.get(tag, ()))

    def lines(self, *tags: str) -> list[str]:
        """For authors and keywords, of which some tools put each further one on a line without a tag."""
        return [line.strip() for line in self.joined(*tags, by="\n").splitlines()]

    def abstract(self, *tags: str) -> str:
        """Without the notice of rights that EBSCO gives as one more abstract."""
        parts = next((self[tag] for tag in tags if self.first(tag)), [])
        return " ".join(part for part in parts if not RIGHTS.match(part))


def entries(text: str, tag: re.Pattern[str], once: Collection[str]) -> Iterator[tuple[str, Entry]]:
    """Each record with its place. `once` are tags that no record has twice."""
    _preamble, *parts = tag.split(text)
    groups = (fields for fields in _grouped(zip(parts[::2], parts[1::2], strict=True), once) if fields)
    return ((f"record {number}", Entry(fields)) for number, fields in enumerate(groups, 1))


def verdict_in(label: str) -> str:
    """Reference managers use the label for anything, such as a shelf number, so only words count."""
    return label if label.strip().isalpha() and len(label.strip()) > 1 and decision_for(label) else ""


def _grouped(fields: Iterable[tuple[str, str]], once: Collection[str]) -> Iterator[list[tuple[str, str]]]:
    """Where the end tag is missing, a repeated tag shows that a record began: at the last blank line, or else here."""
    record: list[tuple[str, str]] = []
    seen: dict[str, int] = {}  # where each of `once` is
    after_blank_line = 0
    for tag, value in fields:
        if tag == END_TAG or tag in seen:
            start = after_blank_line if tag in seen and after_blank_line > seen[tag] else len(record)
            yield record[:start]
            record, after_blank_line = record[start:], 0
            seen = {name: position for position, (name, _) in enumerate(record) if name in once}
        if tag != END_TAG:
            if tag in once:
                seen[tag] = len(record)
            record.append((tag, value))
            if BLANK_LINE_AT_END.search(value[-100:]):
                after_blank_line = len(record)
    yield record
