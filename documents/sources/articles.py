"""Files that are papers themselves: PDF and JATS."""

import re
from collections.abc import Mapping, Set
from pathlib import PurePosixPath

from lxml import etree

from documents.sources.content import xml_tree

PDF_SIGNATURE_WITHIN = 1024  # bytes; PDF readers accept this much before it
JATS_ROOT_WITHIN = 4096  # its declarations come first
JATS_ROOT = re.compile(rb"\A(?:\xef\xbb\xbf)?\s*(?:<[?!][^<]*)*<(article|pmc-articleset)[\s>]")
IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp", ".gif")  # best first: PMC's GIFs are thumbnails


def is_pdf(data: bytes) -> bool:
    return b"%PDF-" in data[:PDF_SIGNATURE_WITHIN]


def is_jats(data: bytes) -> bool:
    return bool(JATS_ROOT.match(data[:JATS_ROOT_WITHIN]))


def articles_in(jats: bytes) -> list[bytes]:
    """Each article of a pmc-articleset as a file of its own."""
    if b"<pmc-articleset" not in jats[:JATS_ROOT_WITHIN]:
        return [jats]
    root = xml_tree(jats.lstrip(), recover=True)  # the whole articles of a download that was cut short still count
    articles = [] if root is None else root.findall("{*}article")
    if len(articles) < 2:
        return [jats]
    doctype = root.getroottree().docinfo.doctype  # without it, entities such as &beta; would be errors
    return [etree.tostring(article, doctype=doctype or None, with_tail=False) for article in articles]


def images_by_stem(names: Set[str]) -> dict[str, str]:
    return {_stem(name): name for suffix in reversed(IMAGE_SUFFIXES) for name in names if name.lower().endswith(suffix)}


def image_of(figure: etree._Element, by_stem: Mapping[str, str]) -> str | None:
    """The file that a <fig> shows. Articles name it with another suffix than it has, or with none."""
    hrefs = figure.xpath(".//*[local-name()='graphic']/@*[local-name()='href']")
    return next(filter(None, (by_stem.get(_stem(href)) for href in hrefs)), None)


def _stem(name: str) -> str:
    path = PurePosixPath(name.lower())
    return path.stem if path.suffix in (*IMAGE_SUFFIXES, ".eps") else path.name
