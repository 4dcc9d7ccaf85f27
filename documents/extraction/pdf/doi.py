"""Finding an article's own DOI among all those that it prints."""

import re
from collections import defaultdict
from collections.abc import Iterator

from documents.extraction.pdf.captions import has_end_matter
from documents.extraction.pdf.layout import Layout, Page
from documents.extraction.pdf.lines import Line
from documents.extraction.text import clean

DOI = re.compile(r"(?<![\d.])10\.\d{4,9}/ ?[^\s\"<>|,]*\w\)?")
# Figures and tables get the article's DOI with a suffix.
PART_SUFFIX = re.compile(r"(?<=\d)\.[gts]?\d{3}$")
CITES_ANOTHER = re.compile(
    r"related|refers to|comment(?:ary)? on|original article|(?:data|code|protocol)\b|supplement|regist"
    r"|dryad|zenodo|figshare|osf\.io",
    re.IGNORECASE,
)
REFERENCES = re.compile(r"(?:references?|literature cited|bibliography)\W*$", re.IGNORECASE)
CITES_ITSELF = re.compile(r"cite this|how to cite|citation:", re.IGNORECASE)
SHORTEST_SUFFIX = 8  # letters; a shorter one that begins another DOI was cut by the end of a line
CITATION_LENGTH = 600  # letters from "Cite this article" to the DOI
LONGEST_PREFIX = len("DOI: https://dx.doi.org/")
CLUE_DISTANCE = 80  # letters
SPARSE_PAGE = 20  # blocks; such a first page is a cover or a graphical abstract
RUNNING, DECLARED, FIRST_PAGE, SELF_CITATION, PART, CITED = 3, 3, 2, 2, 1, 0.2  # the weight of each sighting


def find_doi(layout: Layout, metadata: str) -> str:
    weights: dict[str, float] = defaultdict(float)
    spellings: dict[str, str] = {}
    sightings = [sighting for page in layout.pages for sighting in _sightings(page, layout)]
    for doi, weight in sightings + [(doi, DECLARED) for doi in dict.fromkeys(_dois_in(metadata))]:
        weights[doi.lower()] += weight
        spellings.setdefault(doi.lower(), doi)
    best = max(weights, key=weights.__getitem__, default="")
    if weights[best] < FIRST_PAGE:
        return ""
    whole = [doi for doi in weights if doi.startswith(best) and len(best.partition("/")[2]) < SHORTEST_SUFFIX]
    return spellings[max(whole, key=len, default=best)]


def _sightings(page: Page, layout: Layout) -> Iterator[tuple[str, float]]:
    for line in page.running_lines:
        yield from ((doi, RUNNING) for doi in _dois_in(line.text))
    is_front = page.index == 0 or (
        page.index == 1 and (layout.has_cover_sheet or len(layout.pages[0].blocks) < SPARSE_PAGE)
    )
    for line in page.hidden_lines if is_front else []:
        yield from ((doi, FIRST_PAGE) for doi in _dois_in(line.text))
    for block in page.blocks:
        is_front = is_front and not REFERENCES.match(block.lines[0].text)
        if "10." not in block.text:
            continue
        text = _unbroken(block.lines)
        for doi in _dois_in(text):
            before = text[: text.find(doi)][-CITATION_LENGTH:]
            if PART_SUFFIX.search(doi) and has_end_matter(block):
                yield PART_SUFFIX.sub("", doi), PART
            # BioMed Central prints the DOI first, and "Cite this article" under it.
            if CITES_ITSELF.search(before) or (len(before) <= LONGEST_PREFIX and CITES_ITSELF.search(text)):
                yield doi, SELF_CITATION
            if is_front:
                is_cited = CITES_ANOTHER.search(before[-CLUE_DISTANCE:] + doi) or (
                    layout.is_body(block) and len(block.lines) > 3
                )
                yield doi, CITED if is_cited else FIRST_PAGE + 1 / len(block.text)  # alone on a line wins a tie


def _unbroken(lines: list[Line]) -> str:
    """The lines as one, with no space where a DOI runs over the end of a line."""
    text = ""
    for line in lines:
        last_word = text[-200:].rpartition(" ")[2]
        is_cut = "10." in last_word and last_word[-1] in "./-_(" and re.match(r"[^\s]*\d|[a-z]+\.", line.text)
        text += line.text if is_cut else " " + line.text
    return text


def _dois_in(text: str) -> list[str]:
    dois = [match.replace(" ", "") for match in DOI.findall(clean(text).replace("–", "-").replace("‐", "-"))]
    dois = [doi.removesuffix(")") if doi.count(")") > doi.count("(") else doi for doi in dois]
    return [doi.partition("/-/")[0] for doi in dois if "(ISSN)" not in doi]
