"""Clean text from what PDFs and XML files hold."""

import re
import unicodedata
from collections.abc import Iterable, Set

SOFT_HYPHEN = "\xad"
HYPHENS = "-\u2010\u2011"
LIGATURE = re.compile("[\ufb00-\ufb06]")
# Controls, zero-width marks, surrogates, private-use glyphs and the replacement character.
UNPRINTABLE = re.compile(
    "[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060\ud800-\uf8ff\ufeff\ufffd-\uffff]"
)
WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
SENTENCE_END = re.compile(r"[.!?][)\]”’\"]?[\d,–⁰¹²³⁴-⁹⁻]*$")  # a citation's numbers may follow the stop


def clean(text: str) -> str:
    text = LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return " ".join(unicodedata.normalize("NFC", UNPRINTABLE.sub("", text)).split())


def letters(text: str) -> str:
    """For comparing texts whatever their case, spacing and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).lower()))


def ends_sentence(text: str) -> bool:
    return bool(SENTENCE_END.search(text[-30:]))


def vocabulary_of(text: str) -> set[str]:
    return {word.strip(".,;:()[]") for word in set(text.lower().split())}


def join_lines(lines: Iterable[str], vocabulary: Set[str]) -> str:
    """One paragraph. The document's own words decide whether a hyphen at the end of a line is part of the word."""
    parts: list[str] = []
    for line in filter(None, map(str.strip, lines)):
        if parts:
            parts[-1] = _ending(parts[-1], line, vocabulary)
        parts.append(line)
    return clean("".join(parts))


def _ending(line: str, following: str, vocabulary: Set[str]) -> str:
    if line.endswith(SOFT_HYPHEN):
        return line
    if line[-1] not in HYPHENS + "–/" or line[-2:-1] in ("", " "):
        return line + " "
    head, tail = line[:-1].split()[-1].lstrip("(["), WORD.match(following)
    if line[-1] not in HYPHENS or not tail:
        return line
    if tail[0] in ("and", "or") and head.lower() + tail[0] not in vocabulary:  # "pre- and postnatal"
        return line + " "
    return line[:-1] if _is_one_word(head, tail[0], vocabulary) else line


def _is_one_word(head: str, tail: str, vocabulary: Set[str]) -> bool:
    if f"{head}-{tail}".lower() in vocabulary:
        return False
    if (head + tail).lower() in vocabulary:
        return True
    is_compound = head.lower() in vocabulary and tail in vocabulary and len(head) > 3
    return head[-2:].isalpha() and head[-1].islower() and tail[0].islower() and not is_compound
