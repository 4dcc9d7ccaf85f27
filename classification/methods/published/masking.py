"""Li's text preparation: entities become their kind, stop words go, and the rest is stemmed."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from classification.methods.evidence import ABSTRACT, Evidence
from classification.methods.words import STOP_WORDS, cased_words, content_stems

KINDS = ("gene", "disease", "chemical", "species", "mutation", "cellline")
KIND_SYNONYMS = dict.fromkeys(("variant", "dnamutation", "proteinmutation", "snp"), "mutation")
LONGEST_MENTION = 6  # words
LEAST_AGREEMENT = 0.3  # of the papers that hold a word; one slip must not make “molecular” a disease everywhere

# For what PubTator has not seen yet.
PATTERN = re.compile(
    r"(?P<mutation>rs\d{3,}|[ACDEFGHIKLMNPQRSTVWY]\d{2,4}[ACDEFGHIKLMNPQRSTVWXY]|[A-Z][a-z]{2}\d{1,4}[A-Z][a-z]{2})"
    r"|(?P<gene>(?!Fig|Day|Table)[A-Z][A-Za-z]{1,5}\d{1,3}[A-Za-z]?\d?)"
)


class Tagger:
    """Finds again, by string, every mention that PubTator gave for any paper of the topic.

    A paper's own mentions get no special treatment, so it reads the same whether or not PubTator knew it.
    """

    def __init__(self, papers: Sequence[Evidence]) -> None:
        tagged = [paper for paper in papers if paper.entities]
        votes = Counter(entity for paper in tagged for entity in sorted(set(_known_entities(paper))))
        holders = Counter(word for paper in tagged for word in set(cased_words(paper.text(ABSTRACT))))
        kinds = {
            mention: kind
            for (mention, kind), count in reversed(votes.most_common())
            if count >= LEAST_AGREEMENT * holders[mention]
        }
        # One string, because that is stored and loaded far quicker than a dictionary.
        self.lexicon = "\n".join(f"{mention}\t{kind}" for mention, kind in sorted(kinds.items()))

    def prepare(self, text: str) -> list[str]:
        return content_stems(self._masked(cased_words(text)))

    def _masked(self, words: list[str]) -> Iterator[str]:
        kinds, longest = _parse(self.lexicon)
        at = 0
        while at < len(words):
            spans = range(min(longest.get(words[at], 0), len(words) - at), 0, -1)
            if span := next((span for span in spans if " ".join(words[at : at + span]) in kinds), 0):
                yield kinds[" ".join(words[at : at + span])]
            else:
                match = PATTERN.fullmatch(words[at])
                yield str(match.lastgroup) if match else words[at].lower()
            at += span or 1


def _known_entities(paper: Evidence) -> Iterator[tuple[str, str]]:
    for mention, name in paper.entities:
        kind, words = re.sub("[^a-z]", "", name.lower()), cased_words(mention)
        kind = KIND_SYNONYMS.get(kind, kind)
        if kind in KINDS and len(words) <= LONGEST_MENTION and not STOP_WORDS.issuperset(words):
            yield " ".join(words), kind


@lru_cache(4)
def _parse(lexicon: str) -> tuple[dict[str, str], dict[str, int]]:
    """Each mention's kind, and the length of the longest mention that starts with each word."""
    kinds = dict(line.split("\t") for line in lexicon.splitlines())
    return kinds, {words[0]: len(words) for words in sorted(map(str.split, kinds), key=len)}
