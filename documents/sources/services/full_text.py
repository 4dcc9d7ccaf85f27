"""A paper's full text, at the best level that a service has."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from lxml import etree

from documents.sources.articles import image_of, images_by_stem
from documents.sources.content import xml_tree


@dataclass
class FullText:
    source: str
    licence: str = ""
    pdf: bytes = b""
    jats: bytes = b""
    images: dict[str, bytes] = field(default_factory=dict)  # by file name
    failure: str = ""  # why the images could not be had, which is no reason to drop the captions


def figure_files(jats: bytes, names: Iterable[str]) -> list[str]:
    """Those of an article's files that its figures show."""
    try:
        figures = xml_tree(jats).iter("{*}fig")
    except etree.XMLSyntaxError:
        return []  # reading the article will say what is wrong with it
    by_stem = images_by_stem(set(names))
    return list(dict.fromkeys(name for figure in figures if (name := image_of(figure, by_stem))))
