"""Whether two titles name the same paper."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from itertools import combinations
from unicodedata import name, normalize

# A title read from a PDF can lose a subtitle or gain a running head, but two papers seldom share this much.
AGREEING_SHARE = 0.7
# Between a preprint and its article, a word or two in ten change.
NEAR_IDENTICAL_SHARE = 0.85
# Shorter titles, such as "Editorial" or "Reply to the editor", are shared by unrelated papers.
MIN_TELLING_WORDS = 5
# Titles are compared only if they begin or end alike. A stock phrase that more titles share tells nothing.
ANCHOR_WORDS = 4
MAX_TITLES_AN_ANCHOR = 20
COMPARED_WORDS = 60
# Shorter abstracts, such as "No abstract is available for this article", are shared by unrelated papers.
MIN_TELLING_ABSTRACT_WORDS = 12
# Spellings of one word, such as "tumour" and "tumor", share this many of their letters.
SAME_WORD_SHARE = 0.8
# What sheets and reference managers put where they have no title: a file's name, "Smith et al. 2020", an apology.
STAND_IN = re.compile(
    r".*\.pdf|\S+(?: et al\.?| (?:and|&) \S+)?[ ,_(]*(?:19|20)\d\d[a-z]?\)?|\W*(?:untitled|no title|not available)\b.*",
    re.IGNORECASE,
)
GREEK = re.compile("[α-ω]")
TRANSLATED = re.compile(r"\[.*\]\.?")  # as PubMed marks it
NOTICE_OPENINGS = {"correction", "corrigendum", "erratum", "retraction", "comment", "reply", "response"}


def words_of(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    return re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", normalize("NFKD", text.casefold())))


def agree(one: str, other: str) -> bool:
    """Whether most of the shorter text is in the longer, in order."""
    shorter, longer = sorted((words_of(one)[:COMPARED_WORDS], words_of(other)[:COMPARED_WORDS]), key=len)
    if len(shorter) < MIN_TELLING_WORDS:
        return bool(shorter) and "".join(shorter) == "".join(longer)
    shared = sum(block.size for block in SequenceMatcher(None, shorter, longer).get_matching_blocks())
    return shared >= AGREEING_SHARE * len(shorter)


def abstracts_agree(one: str, other: str) -> bool:
    return min(len(one.split()), len(other.split())) >= MIN_TELLING_ABSTRACT_WORDS and agree(one, other)


def are_comparable(one: str, other: str) -> bool:
    """Whether both are real titles, and neither could be the other's translation."""
    if not all(words_of(title) and not STAND_IN.fullmatch(title) for title in (one, other)):
        return False
    return bool(TRANSLATED.fullmatch(one)) == bool(TRANSLATED.fullmatch(other))


def one_begins_the_other(one: str, other: str) -> bool:
    """As when a subtitle is left out, or a sheet cuts its cells, perhaps in the middle of a word."""
    shorter, longer = sorted((words_of(one), words_of(other)), key=len)
    whole = shorter[:-1] if MIN_TELLING_WORDS < len(shorter) < len(longer) else shorter
    return longer[: len(whole)] == whole


def changed_words(one: str, other: str) -> list[tuple[str, str]]:
    """Each place where the titles differ by more than spelling: what one has there, and what the other has."""
    first, second = words_of(one)[:COMPARED_WORDS], words_of(other)[:COMPARED_WORDS]
    places = (
        ("".join(first[start:end]), "".join(second[other_start:other_end]))
        for _, start, end, other_start, other_end in SequenceMatcher(None, first, second).get_opcodes()
    )
    return [(mine, theirs) for mine, theirs in places if not _are_spelled_alike(mine, theirs)]


def _are_spelled_alike(one: str, other: str) -> bool:
    """Greek letters may be spelled out. A name with a number, such as a gene's, has but one spelling."""
    one, other = (GREEK.sub(lambda letter: name(letter[0]).split()[-1].lower(), word) for word in (one, other))
    if one == other:
        return True
    return (one + other).isalpha() and SequenceMatcher(None, one, other).ratio() >= SAME_WORD_SHARE


def is_printed(title: str, page: str) -> bool:
    """Whether most of the title's runs of words are on the page, however its lines and words are broken."""
    words, letters = words_of(title)[:COMPARED_WORDS], "".join(words_of(page))
    runs = ["".join(words[start : start + ANCHOR_WORDS]) for start in range(max(len(words) - ANCHOR_WORDS, 0) + 1)]
    return 2 * sum(run in letters for run in runs) > len(runs)


def near_identical(titles: Mapping[int, str]) -> Iterator[tuple[int, int]]:
    """Each pair of keys whose titles are nearly the same, the lower key first."""
    words = {key: words_of(title)[:COMPARED_WORDS] for key, title in titles.items()}
    anchored = defaultdict(list)
    for key, title in sorted(words.items()):
        if len(title) >= MIN_TELLING_WORDS and not NOTICE_OPENINGS.intersection(title[:2]):
            for anchor in {tuple(title[:ANCHOR_WORDS]), tuple(title[-ANCHOR_WORDS:]), tuple(title)}:
                anchored[anchor].append(key)
    pairs = {pair for keys in anchored.values() if len(keys) <= MAX_TITLES_AN_ANCHOR for pair in combinations(keys, 2)}
    for one, other in sorted(pairs):
        likeness = SequenceMatcher(None, words[one], words[other])
        if likeness.quick_ratio() >= NEAR_IDENTICAL_SHARE and likeness.ratio() >= NEAR_IDENTICAL_SHARE:
            yield one, other
