"""A paper's full text, at the best level that a service has."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from lxml import etree

from documents.sources.content import xml_tree

IMAGE_EXTENSIONS = (".jpg", ".jpeg", ".webp", ".png", ".tif", ".tiff", ".gif")  # the best first: GIFs are thumbnails


@dataclass
class FullText:
    source: str
    licence: str = ""
    pdf: bytes = b""
    jats: bytes = b""
    images: dict[str, bytes] = field(default_factory=dict)  # by file name


def figure_files(jats: bytes, names: Iterable[str]) -> list[str]:
    """Those of an article's files that its figures show. JATS may name them with or without an extension."""
    try:
        hrefs = xml_tree(jats).xpath("//fig//graphic/@*[local-name()='href']")
    except etree.XMLSyntaxError:
        return []  # reading the article will say what is wrong with it
    available = set(names)
    choices = ([name for ending in ("", *IMAGE_EXTENSIONS) if (name := href + ending) in available] for href in hrefs)
    return list(dict.fromkeys(found[0] for found in choices if found))
