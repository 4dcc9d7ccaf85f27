"""The labels that open captions: "Figure 2.", "FIG. S3", "Extended Data Fig. 1 |", "Table IV"."""

import re
from collections.abc import Set
from dataclasses import dataclass
from itertools import count, takewhile

LABEL = re.compile(
    r"""(?: [^\w(\[“"‘]{1,3} | \w\ ?(?=(?-i:Fig)) | \(see\ figure\ on\ \w+\ page\.?\)\s* )?  # an arrow, in any encoding
    (?P<series> (?:supplement(?:ary|al)|suppl?\.?|supporting|extended\ data|appendix|online)\s+ )?
    (?: (?P<number_first> S\d{1,2}) \s+ )?
    (?P<kind> f\ ?i\ ?g(?:\ ?u\ ?r\ ?[ea])?s? | abb(?:ildung)? | s\ ?c\ ?h\ ?e\ ?m\ ?e | chart | graph | plate | image
        | photo | diagram
        | t\ ?a\ ?b(?:\ ?l\ ?[ea]|elle|ela)? | box )
    (?(number_first) \b | (?:
        [\s.\-–:]{0,3}
        (?P<number> (?-i: (?:EV|[SAEe][\ .-]?)? \d{1,3} (?:\.\d{1,2}(?=[.:]?\s))? (?!\d) | [IVX]{1,4}\b ))
        | (?-i: (?<=igure|IGURE|Table|TABLE|Image) (?<!figure) (?=[.:]\s+[A-Z]|\n[A-Z(]) )  # an only figure
    ))
    (?: [a-z] (?:(?:\ and\ |\ to\ |[,–-])[a-z])* (?=:|\.\s) )?  # "Figs 1A and B:"
    (?P<supplement> \s*[—–-]\s*figure\ supplement\ \d+ )?
    (?P<separator> \s*(?:[.:|│∣]|[—–-](?!\d)) )* \s*""",
    re.IGNORECASE | re.VERBOSE,
)
CITED_FIGURE = re.compile(r"F(?<!ary F)(?<!tal F)(?<!ata F)(?:ig(?:ure)?s?|IG(?:URE)?S?)\.? ?(\d{1,2})(?!\d)")
KINDS = {
    name[:2].lower(): name for name in ("Figure", "Scheme", "Chart", "Graph", "Plate", "Image", "Photo", "Diagram")
}
KINDS["ab"] = "Figure"


@dataclass(frozen=True)
class Label:
    name: str  # the same however it is printed: "Figure 2"; empty for a table or a box
    is_punctuated: bool
    rest: str

    @property
    def is_supplementary(self) -> bool:
        return " S" in self.name or "supplement" in self.name


def parse_label(text: str) -> Label | None:
    match = LABEL.match(text)
    if not match:
        return None
    kind = KINDS.get(match["kind"].replace(" ", "")[:2].lower())
    series = (match["series"] or "").strip().title()
    number = re.sub(r"(?<=\D)[ .-]", "", match["number_first"] or match["number"] or "1")
    if series.startswith("Sup"):
        series, number = "", "S" + number.removeprefix("S")
    supplement = re.sub(r"^\W+", "—", match["supplement"] or "").lower()
    name = f"{series} {kind} {number}{supplement}".strip() if kind else ""
    return Label(name, bool(match["separator"]), text[match.end() :])


def cited_but_missing(text: str, found: Set[str]) -> list[str]:
    """Figures count up from 1 to the first number never mentioned; higher numbers belong to other papers."""
    cited = {f"Figure {number}" for number in CITED_FIGURE.findall(text)}
    if not found:
        return sorted(cited, key=lambda name: (len(name), name))
    names = takewhile((cited | found).__contains__, (f"Figure {number}" for number in count(1)))
    return [name for name in names if name not in found]
