"""Words, stems and stop words, as every method sees them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from zlib import crc32

import Stemmer

WORD = re.compile(r"[^\W_]{1,40}")  # longer runs are sequences, which are cut up
REMEMBERED_WORDS = 100_000  # nearly all the running words of a large topic

# PubMed's list, which both papers use.
_STOP_WORDS = """
    a about again all almost also although always among an and another any are as at be because been before being
    between both but by can could did do does done due during each either enough especially etc for found from further
    had has have having here how however i if in into is it its itself just kg km made mainly make may mg might ml mm
    most mostly must nearly neither no nor obtained of often on our overall perhaps pmid quite rather really regarding
    seem seen several should show showed shown shows significantly since so some such than that the their theirs them
    then there therefore these they this those through thus to upon use used using various very was we were what when
    which while with within without would
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())


def cased_words(text: str) -> list[str]:
    # NFKC, so that a PDF's ligatures and micro signs read as PubMed's plain letters do.
    return WORD.findall(unicodedata.normalize("NFKC", text))


def words(text: str) -> list[str]:
    return cased_words(text.lower())


@lru_cache(REMEMBERED_WORDS)
def stem(word: str) -> str:
    return Stemmer.Stemmer("porter", 0).stemWord(word) or word  # a stemmer cannot be shared between threads


def content_stems(lower_case_words: Iterable[str]) -> list[str]:
    return [stem(word) for word in lower_case_words if word not in STOP_WORDS]


def term_id(term: str) -> int:
    """Models hold numbers in place of terms: arrays of them load at once, where a dictionary takes seconds."""
    return crc32(term.encode())
