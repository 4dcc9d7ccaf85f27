"""Reading an article in JATS, the XML that PubMed Central and publishers use."""

import html.entities
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from lxml import etree

from documents.extraction.images import UnreadableImage, figure_from_image
from documents.extraction.problems import problem
from documents.extraction.results import Document, Figure, Problem, Section
from documents.extraction.superscripts import raised
from documents.extraction.text import clean
from documents.sources.articles import image_of, images_by_stem

SET_APART = {"p", "title", "label", "sec", "list-item", "break", "td", "th", "term", "def", "disp-formula"}
NOT_BODY = {"ref-list", "fig", "fig-group", "supplementary-material", "media", "fn-group", "object-id", "sec-meta"}
LEFT_OUT = NOT_BODY | {"tex-math", "annotation", "table-wrap", "fn"}
HEADED = {"sec", "app", "ack", "boxed-text", "notes"}


def read_jats(data: bytes, images: Mapping[str, bytes], document: Document) -> None:
    parser = etree.XMLParser(
        recover=True, resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    root = etree.fromstring(data.lstrip(), parser)
    meta = None if root is None else next(root.iter("{*}article-meta"), None)
    if meta is None:
        document.problems.append(problem("not_a_pdf"))
        return
    if errors := parser.error_log.filter_from_fatals():
        document.problems.append(problem("damaged", f"line {errors[0].line}, {errors[0].message}"))
    document.title = _text(meta.find("{*}title-group/{*}article-title"))
    document.abstract = _abstract(meta)
    document.doi = _text(meta.find("{*}article-id[@pub-id-type='doi']"))
    by_stem = images_by_stem(images.keys())
    # A sub-article is a review or a reply; its figures are not the paper's.
    parts = [part for part in meta.getparent().getparent() if _tag(part) not in ("sub-article", "response")]
    for part in parts:
        if _tag(part) in ("body", "back", "floats-group"):
            document.sections += [section for section in _sections(part, []) if section.text]
    for element in (element for part in parts for element in part.iter("{*}fig")):
        name = image_of(element, by_stem)
        figure = _with_image(name, images, document.problems) if name else Figure()
        figure.label = _text(element.find("{*}label")).rstrip(".: ")
        figure.caption = _text(element.find("{*}caption"))
        document.figures.append(figure)


def _abstract(meta: etree._Element) -> str:
    """The main one: digests, highlights and graphical abstracts carry a type."""
    abstract = min(meta.findall("{*}abstract"), key=lambda element: "abstract-type" in element.attrib, default=None)
    if abstract is not None and _text(title := abstract.find("{*}title")).lower().rstrip(".:") in (
        "abstract",
        "summary",
    ):
        title.clear(keep_tail=True)
    return _text(abstract)


def _sections(element: etree._Element, headings: list[str]) -> Iterator[Section]:
    """Text that follows a subsection is a section of its own, so that the order is kept. So is each table."""
    heading = " > ".join(filter(None, headings))
    for is_headed, children in groupby(_body_parts(element), key=lambda child: _tag(child) in HEADED):
        parts = list(children)
        if is_headed:
            for part in parts:
                yield from _sections(part, [*headings, _text(part.find("{*}title")).rstrip(".:")])
            continue
        yield Section(heading, _lines(p for p in parts if _tag(p) != "table-wrap" and not _is_doi_line(p)))
        for table in (table for part in parts for table in part.iter("{*}table-wrap")):
            name = _text(table.find("{*}label")).rstrip(".:") or "Table"
            yield Section(f"{heading} > {name}".removeprefix(" > "), _lines(table.iter("{*}tr")))


def _body_parts(element: etree._Element) -> Iterator[etree._Element]:
    for child in element.iterchildren(etree.Element):
        if _tag(child) == "app-group":
            yield from _body_parts(child)
        elif _tag(child) not in {*NOT_BODY, "title", "label"}:
            yield child


def _lines(elements: Iterable[etree._Element]) -> str:
    return "\n".join(filter(None, map(_text, elements)))


def _with_image(name: str, images: Mapping[str, bytes], problems: list[Problem]) -> Figure:
    try:
        return figure_from_image(images[name])
    except (UnreadableImage, OSError) as error:
        problems.append(problem("unreadable_image", name, error))
        return Figure()


def _tag(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _text(element: etree._Element | None) -> str:
    return "" if element is None else clean("".join(_pieces(element)))


def _pieces(element: etree._Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if child.tag is etree.Entity:  # named in a DTD that is not fetched
            yield html.entities.html5.get(child.name + ";", "")
        elif _tag(child) == "sup":
            yield raised("".join(_pieces(child)))
        elif _tag(child) not in LEFT_OUT and not _is_doi_line(child):
            space = " " if _tag(child) in SET_APART else ""
            yield from (space, *_pieces(child), space)
        yield child.tail or ""


def _is_doi_line(element: etree._Element) -> bool:
    return _tag(element) == "p" and "".join(element.itertext()).lstrip().startswith("DOI:")
