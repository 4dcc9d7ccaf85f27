"""What a curator should know about a paper before reading it."""

from collections.abc import Iterable

FLAGS = RETRACTED, ERRATUM, REVIEW = "retracted", "erratum", "review"

# PubMed's publication types, and its link to a retraction as its XML and its MEDLINE format name it.
FLAG_FOR = {
    "retracted publication": RETRACTED,
    "retractionin": RETRACTED,
    "rin": RETRACTED,
    "published erratum": ERRATUM,
    "retraction notice": ERRATUM,  # a notice about a paper, which is not itself retracted
    "retraction of publication": ERRATUM,
    "review": REVIEW,
    "systematic review": REVIEW,
}


def flags_for(types_and_links: Iterable[str]) -> list[str]:
    return sorted({FLAG_FOR[name] for name in map(str.lower, types_and_links) if name in FLAG_FOR})
