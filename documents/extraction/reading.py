"""The way in: the bytes of a PDF, a JATS file or a figure image become a Document."""

import logging
import re
from collections.abc import Iterator, Mapping

from documents.extraction.images import UnreadableImage, figure_from_image, is_image
from documents.extraction.jats import read_jats
from documents.extraction.pdf.reader import read_pdf
from documents.extraction.problems import MAX_BYTES, problem
from documents.extraction.results import Document
from documents.sources.articles import is_pdf

XML_OPENING = re.compile(rb"\xff\xfe|\xfe\xff|(?:\xef\xbb\xbf)?\s*<")
OUT_OF_MEMORY = re.compile(r"alloc.* failed|out of memory|insufficient memory", re.IGNORECASE)

logger = logging.getLogger(__name__)


def read_document(data: bytes, images: Mapping[str, bytes] | None = None) -> Document:
    """Bad input gives problems, not exceptions. `images` are the files beside a JATS file, by name."""
    *_, document = read_in_stages(data, images or {})
    return document


def read_in_stages(data: bytes, images: Mapping[str, bytes]) -> Iterator[Document]:
    """The document as it grows, so that a reader that has to be stopped has already handed over the text."""
    document = Document()
    try:
        for _ in _read(data, images, document):
            yield document
    except UnreadableImage as error:
        document.problems.append(problem("unreadable_image", "The image", error))
    except Exception as error:  # MuPDF has many errors of its own, with no common base
        logger.debug("Reading failed", exc_info=True)
        is_memory = isinstance(error, MemoryError) or OUT_OF_MEMORY.search(str(error))
        document.problems.append(problem("out_of_memory") if is_memory else problem("damaged", error))
    yield document


def _read(data: bytes, images: Mapping[str, bytes], document: Document) -> Iterator[None]:
    if not data or data.isspace():
        document.problems.append(problem("empty"))
    elif len(data) > MAX_BYTES:
        document.problems.append(problem("too_large"))
    elif is_image(data):
        document.figures.append(figure_from_image(data))
    elif is_pdf(data):
        yield from read_pdf(data, document)
    elif XML_OPENING.match(data):
        read_jats(data, images, document)
    else:
        document.problems.append(problem("not_a_pdf"))
