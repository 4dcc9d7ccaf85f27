"""The words of a text, as they are indexed and as they are looked for."""

import functools
import re
import unicodedata
from itertools import chain

import Stemmer

from documents.extraction.superscripts import SUPERSCRIPT, content

LONGEST_WORD = 60  # a sequence is cut into pieces of this length
REMEMBERED_STEMS = 50_000  # about the vocabulary of 10,000 abstracts, in 10 MB
BREAK = "¦"  # between what no phrase may span; it is no letter, so no query has it
WORD = re.compile(rf"[^\W_]{{1,{LONGEST_WORD}}}")
NOT_ASCII = re.compile(r"[^\x00-\x7f]")
GREEK_NAME = re.compile(r"GREEK SMALL LETTER (?:FINAL )?(\w+)")
GENOTYPE = re.compile(r"/(?<=[+-]/)[+-]")
SIGN_NAMES = {"+": "plus", "-": "minus"}
RAISED_OPENING = re.compile(r"[\^⁰¹²³⁴-⁻]")


def words_in(text: str) -> list[str]:
    """A superscript is a word of its own, and so is a genotype such as "+/-"."""
    if RAISED_OPENING.search(text):
        text = SUPERSCRIPT.sub(lambda found: f" {content(found)} ", text)
    text = folded(text)
    if GENOTYPE.search(text):
        text = re.sub(r"([+-])/([+-])", lambda found: f" {SIGN_NAMES[found[1]]}{SIGN_NAMES[found[2]]} ", text)
    return WORD.findall(text)


def folded(text: str) -> str:
    """In lower case and without accents, and with Greek letters spelled out, as most people type them."""
    return (text if text.isascii() else NOT_ASCII.sub(lambda found: _plain(found[0]), text)).lower()


@functools.cache
def _plain(character: str) -> str:
    if character in "−–‐":
        return "-"
    if not character.isalnum():
        return "" if unicodedata.combining(character) else " "
    plain = "".join(c for c in unicodedata.normalize("NFKD", character).casefold() if not unicodedata.combining(c))
    greek = GREEK_NAME.fullmatch(unicodedata.name(plain[:1] or " ", ""))
    return greek[1].replace("LAMDA", "LAMBDA") if greek else plain


def stems_of(words: list[str]) -> list[str]:
    return list(map(_stem, words))


@functools.lru_cache(REMEMBERED_STEMS)
def _stem(word: str) -> str:
    return Stemmer.Stemmer("english", 0).stemWord(word)  # a new one, since threads cannot share one


def run_together(text: str) -> list[list[str]]:
    """Each symbol with a superscript as it is typed on one line, "Shhtm1Amc". But 10⁶ is not 106."""
    found = []
    for superscript in SUPERSCRIPT.finditer(text):
        start, raised = superscript.start(), content(superscript)
        base = WORD.findall(text[max(start - LONGEST_WORD, 0) : start])[-1:]
        if base and text[start - 1].isalnum() and raised[:1].isalnum() and not (base[0] + raised[0]).isdecimal():
            found.append(words_in(base[0] + raised))
    return found


def indexed(text: str) -> str:
    """The stems in their order; then other spellings; then the words as written, which a star is matched with."""
    if not text:  # most parts of most papers
        return ""
    runs = [words_in(line) for line in text.split("\n")] + run_together(text)
    written = list(dict.fromkeys(chain.from_iterable(runs)))
    parts = [" ".join(map(_stem, run)) for run in runs if run]
    parts.append(" ".join(word for word in written if _stem(word) != word))
    return f" {f' {BREAK} '.join(parts)} " if written else ""
