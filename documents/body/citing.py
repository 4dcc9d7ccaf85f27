"""The sentences that cite each figure."""

import re
from collections import defaultdict
from collections.abc import Iterator

from documents.body.passages import Passage, paragraphs
from documents.extraction.pdf.labels import parse_label

LONGEST_RANGE = 12  # "Figures 1-3"
NUMBER = r"(?:EV|S)?\d{1,2}(?![\d%]|\.\d)"
PANELS = r"\s?\(?[A-Za-z]?[′'’\d]*\)?(?:(?:,\s?|\sand\s|[–-])[A-Za-z][′'’]*\b)*"
CITATION = re.compile(
    rf"""(?P<series>(?i:supplement(?:ary|al)|suppl?\.|supporting|extended\ data|appendix)\s)?
    (?: (?P<first>S\d\d?)\ Fig
    | (?P<kind>\b(?i:fig(?:ure)?s?\.?|schemes?))\s?
      (?P<numbers>{NUMBER}(?:{PANELS}(?:,\sand\s|,\s?|\sand\s|\s?&\s?|[–-]){NUMBER}(?!\s(?!and\b|show)[a-zµ]))*)
      (?P<supplement>[—–-]figure\ supplement\ \d+)? )""",
    re.VERBOSE,
)


def figure_name(label: str) -> str:
    """The same however the label is printed."""
    parsed = parse_label(label)
    return parsed.name if parsed else ""


def citing_passages(sections: list[dict]) -> dict[str, list[Passage]]:
    """By the figure's name."""
    citing = defaultdict(list)
    for paragraph in paragraphs(sections):
        for passage in paragraph.passages() if _may_cite(paragraph.text) else ():
            for name in dict.fromkeys(_cited_in(passage.text)) if _may_cite(passage.text) else ():
                citing[name].append(passage)
    return citing


def _may_cite(text: str) -> bool:
    return any(word in text for word in ("Fig", "fig", "FIG", "cheme"))


def _cited_in(text: str) -> Iterator[str]:
    for citation in CITATION.finditer(text):
        kind = "Scheme" if (citation["kind"] or "").lower().startswith("s") else "Figure"
        for number in _numbers(citation["first"] or citation["numbers"]):
            yield figure_name(f"{citation['series'] or ''}{kind} {number}{citation['supplement'] or ''}")


def _numbers(listed: str) -> Iterator[str]:
    for series, first, last in re.findall(r"(?<![A-Za-z\d])(EV|S|)(\d+)(?:[–-]S?(\d+))?", listed):
        end = int(last) if last and 0 < int(last) - int(first) < LONGEST_RANGE else int(first)
        yield from (f"{series}{number}" for number in range(int(first), end + 1))
