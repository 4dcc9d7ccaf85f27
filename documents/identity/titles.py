"""Whether two titles name the same paper."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from itertools import combinations
from unicodedata import normalize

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
