"""Where a caption names its panels: "(A)", "a,", "B)", "(B-D)", "(A, C)", "A'"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from string import ascii_uppercase

PRIMES = {"'": 1, "’": 1, "‘": 1, "′": 1, "´": 1, "ʹ": 1, "ʼ": 1, '"': 2, "”": 2, "″": 2, "‴": 3}
PRIME = f"[{''.join(PRIMES)}]"
_LETTER = rf"[A-Za-z](?:\d|(?<=[A-H])[iv]{{1,3}})?(?:\s?{PRIME}){{0,4}}(?![^\W_])"  # "A1" and "Aii" are parts of A
_THROUGH = r"\s?(?:[-‐‑–—−~]|to\b|through\b)\s?"
_LIST = rf"{_LETTER}(?:(?:{_THROUGH}|\s?[,&/+]\s?(?:and\s)?|\sand\s){_LETTER}){{0,25}}"
_ASIDE = r"(?:\s?[,;:]\s?[^()\[\]]{1,40}|\s(?:left|right|top|bottom|upper|lower|middle|inset)[^()\[\]]{0,20})?"
_BRACKETED = rf"[(\[]\s?(?:[Pp]anels?\s)?{_LIST}\s?[)\]]"

BRACKETED = re.compile(
    rf"(?<!\d)(?<!poly)(?<!poly\s)(?P<run>(?:{_BRACKETED}(?:{_THROUGH}|,\s?|,?\sand\s)){{0,25}})"
    rf"[(\[]\s?(?:[Pp]anels?\s)?(?P<letters>{_LIST}){_ASIDE}\.?\s?[)\]]"
)
UNBRACKETED = re.compile(
    rf"(?<![^\s.;:|])(?P<letters>{_LIST})(?:\.(?=\)))?(?P<stop>\s?[).,:]|—)?(?!\s?[=<>≤≥])(?=\s|(?<=[),:—])\w)"
)
IN_WORDS = re.compile(rf"\b(?:[Pp]anels?|[Ii]n)\s(?P<letters>{_LIST})(?!\.\s[a-z]|[-+]|\scells?\b)")
# What follows these is another figure's, is only referred to, or marks significant differences.
POINTS_ELSEWHERE = re.compile(
    r"\b(?:Fig(?:ure)?s?\.?\s?S?\d+|(?:as|described)\s(?:in|for)|[Ss]ame as|[Ss]imilar to"
    r"|[Ll]etters?|[Ss]uperscripts?)\s?$"
)


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    letters: frozenset[str]  # in capitals, with plain primes
    is_capital: bool
    stop: str = ""  # what follows letters that have no brackets

    @property
    def first(self) -> int:
        return ascii_uppercase.index(min(self.letters)[0])

    @property
    def last(self) -> int:
        return ascii_uppercase.index(max(self.letters)[0])


def marks_of(pattern: re.Pattern[str], caption: str) -> Iterator[Mark]:
    for match in pattern.finditer(caption):
        found = match.groupdict("")
        written = re.sub(r"[()\[\]]|[Pp]anels?\s", "", found.get("run", "") + found["letters"])
        letters = re.findall(rf"({_THROUGH})?(?<![^\W_])({_LETTER})", written)
        is_one_case = len({letter[0].isupper() for _, letter in letters}) == 1
        is_backwards = any(dash and last[0] < first[0] for (_, first), (dash, last) in pairwise(letters))
        points_elsewhere = POINTS_ELSEWHERE.search(caption, max(match.start() - 16, 0), match.start())
        if is_one_case and not is_backwards and not points_elsewhere:
            yield Mark(*match.span(), _named(letters), letters[0][1][0].isupper(), found.get("stop", "").strip())


def plain(letter: str) -> str:
    """The letter as it is compared: a′ and A' are the same."""
    return letter[0].upper() + "'" * sum(PRIMES.get(character, 0) for character in letter)


def _named(written: list[tuple[str, str]]) -> frozenset[str]:
    """Each letter comes with the dash, if any, that makes it the end of a range."""
    named: list[str] = []
    for dash, letter in written:
        last = plain(letter)
        first = named[-1] if dash and named else last
        primes = range(min(len(first), len(last)) - 1, len(last))
        named += [chr(code) + "'" * count for code in range(ord(first[0]), ord(last[0]) + 1) for count in primes]
    return frozenset(named)
