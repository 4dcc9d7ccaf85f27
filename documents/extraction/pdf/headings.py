"""The headings of an article, and which of them stand under which."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

from documents.extraction.pdf.lines import Line, same_size
from documents.extraction.text import letters

LONGEST_HEADING = 250  # letters
SYMBOL_AND_WORD = 10  # letters
NUMBER = re.compile(r"(?:(?P<arabic>\d{1,2}(?:\.\d{1,2})*)\.?|[IVX]{1,4}\.)\s*\|?\s*(?=[^\W\d_])|[^\w(\[]+")
RUN_IN_END = re.compile(r"[.:—]\s*")
# The standard headings are matched by their letters alone, since many are letter-spaced.
METHODS = re.compile(
    r"""(?:(?:materials?|patients?|subjects?|participants|data|researchdesign|studydesign)(?:and)?)?
    (?:online|star|experimental|research|supplementa(?:ry|l))?(?:methods?|methodology|procedures)
    (?:andmaterials?|summary)? | experimental(?:section|details|part)?""",
    re.VERBOSE,
)
OTHER_MAIN_PARTS = re.compile(
    r"""introduction|background|findings|results?(?:anddiscussions?)?|discussion(?:andconclusions?)?|conclusions?
    | concludingremarks|case(?:report|presentation|description)s?""",
    re.VERBOSE,
)
CREDITS = re.compile(r"acknowledge?ments?|(?:credit)?author(?:s|ship)?contributions?(?:statement)?")
BACK_MATTER = re.compile(
    r"""funding(?:information|sources?)?|abbreviations|appendix\w?
    | (?:declarationof)?(?:competing|conflicts?of)(?:financial)?interests?(?:statement)?|disclosures?
    | (?:supplementa(?:ry|l)|supporting|additional)(?:information|materials?|data|files?)
    | dataavailability(?:statement)?""",
    re.VERBOSE,
)
REFERENCES = re.compile(
    r"references?(?:andnotes|cited|list)?|notesandreferences|(?:literature|works)cited|bibliography"
)


@dataclass(frozen=True)
class Heading:
    text: str
    size: float = 0  # none for one that runs in to its paragraph, which is the lowest kind
    fonts: frozenset[str] = frozenset()

    @classmethod
    def of(cls, line: Line, text: str) -> "Heading":
        return cls(text, line.size, frozenset({line.font, line.first_font, line.last_font}))

    @cached_property
    def name(self) -> str:
        """Without its number or ornament."""
        number = NUMBER.match(self.text)
        return self.text[number.end() if number else 0 :].rstrip(".:— ")

    @property
    def depth(self) -> int | None:
        number = NUMBER.match(self.text)
        return number["arabic"].count(".") if number and number["arabic"] else None

    def names(self, *kinds: re.Pattern[str]) -> bool:
        spelling = letters(self.name)
        return self.name[:1].isupper() and any(kind.fullmatch(spelling) for kind in kinds)

    @cached_property
    def is_standard(self) -> bool:
        return self.names(METHODS, OTHER_MAIN_PARTS, CREDITS, BACK_MATTER, REFERENCES)

    def is_set_like(self, other: "Heading") -> bool:
        is_cased_alike = self.name.isupper() == other.name.isupper()
        return bool(self.fonts & other.fonts) and same_size(self.size, other.size) and is_cased_alike

    def outranks(self, other: "Heading") -> bool:
        return self.size > other.size and not same_size(self.size, other.size)


def is_symbol_led(heading: Heading, line: Line) -> bool:
    """The symbols of genes keep their small letters, as in "sty Is a Target of miR-274"."""
    return line.opens_bold and heading.name[0].islower() and any(map(str.isupper, heading.name[:SYMBOL_AND_WORD]))


def run_in_heading(line: Line) -> tuple[Heading, Line] | None:
    """A heading that opens its paragraph, as in "*Mice.* All strains were…", and the rest of the line."""
    heading = Heading(line.lead.rstrip(".:— "), fonts=frozenset({line.first_font}))
    end = RUN_IN_END.match(line.text, len(heading.text))
    if not end or len(heading.name) < len("Mice") or not (heading.name[0].isupper() or is_symbol_led(heading, line)):
        return None
    opening, rest = line.text[: end.end()], line.text[end.end() :]
    cuts = (mark.end() for mark in RUN_IN_END.finditer(line.typeset))
    cut = next((cut for cut in cuts if letters(line.typeset[:cut]) == letters(opening)), None)
    title, typeset = (line.typeset[:cut], line.typeset[cut:]) if cut else (opening, rest)
    return replace(heading, text=title.rstrip(".:— ")), replace(line, text=rest, typeset=typeset)


@dataclass
class Outline:
    """The headings under which the reading stands."""

    open: list[Heading] = field(default_factory=list)

    def __str__(self) -> str:
        return " > ".join(heading.name for heading in self.open)

    @property
    def is_in_credits(self) -> bool:
        """Where "Methodology:" opens a list of names, and no part of the paper."""
        return any(heading.names(CREDITS) for heading in self.open[-1:])

    def enter(self, heading: Heading, follows_heading: bool) -> None:
        last = self.open[-1] if follows_heading and self.open else None
        is_new = heading.is_standard or heading.depth is not None
        if last and not is_new and not last.is_standard and heading.fonts & last.fonts and not last.outranks(heading):
            self.open[-1] = replace(last, text=f"{last.text} {heading.text}")
        elif last and not is_new and not last.is_standard and not heading.size and heading.fonts <= last.fonts:
            self.open[-1] = replace(last, text=f"{last.text} {heading.text}", size=0)  # a run-in heading of two lines
        else:
            self.open[self._level(heading) :] = [heading]

    def _level(self, heading: Heading) -> int:
        if not self.open:
            return 0
        top = self.open[0]
        if heading.depth is not None and (heading.depth or top.depth is not None or heading.is_standard):
            return sum(1 for above in self.open[: heading.depth] if above is top or above.depth is not None)
        is_in_methods = top.names(METHODS)
        is_part_of_methods = is_in_methods and top.outranks(heading) and not heading.names(OTHER_MAIN_PARTS, CREDITS)
        if heading.is_standard and not is_part_of_methods:
            return 0
        # Some journals set the parts of the methods just like "Methods" itself.
        for level, above in list(enumerate(self.open))[is_in_methods:]:
            if heading.is_set_like(above) or (heading.outranks(above) and not above.is_standard):
                return level
        return len(self.open)
