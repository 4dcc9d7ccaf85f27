"""From a file's bytes to its text or its XML tree."""

import codecs
import gzip
import io
import re
import zlib
from typing import IO, Any

from bs4.dammit import EncodingDetector
from lxml import etree

from documents.sources.records import UnreadableFile, tidy

# 60,000 abstracts are about 100 MB, and a PDF with all its supplements seldom passes 200 MB.
MAX_FILE_BYTES = 512 * 2**20
TOO_LARGE = f"The file holds more than {MAX_FILE_BYTES // 2**20} MB. Split it into smaller files."
# Bytes that are not UTF-8 are Windows-1252, be they a whole file or one pasted apostrophe.
AS_WINDOWS_1252 = "figtriage.windows-1252"


def _as_windows_1252(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("windows-1252", "replace"), error.end


codecs.register_error(AS_WINDOWS_1252, _as_windows_1252)


def read_whole(file: IO[bytes] | gzip.GzipFile) -> bytes:
    data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise UnreadableFile(TOO_LARGE)
    return data


def gunzipped(data: bytes) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        return read_whole(gzip.GzipFile(fileobj=io.BytesIO(data)))
    except (OSError, EOFError, zlib.error) as error:
        raise UnreadableFile("The gzip file is damaged or cut short. Download or compress it again.") from error


def decoded(data: bytes) -> str:
    data, marked = EncodingDetector.strip_byte_order_mark(data)
    # Joined files have a byte-order mark before each part.
    return re.sub(r"\r*\n|\r", "\n", data.decode(marked or "utf-8", AS_WINDOWS_1252)).replace("\ufeff", "")


def xml_tree(data: bytes, recover: bool = False) -> etree._Element:
    """Raises etree.XMLSyntaxError. Never fetches a DTD or expands an entity."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, recover=recover)
    return etree.fromstring(data, parser)


def text_at(element: etree._Element, *paths: str) -> str:
    """All the text, through any markup, at the first of the paths that has some."""
    texts = (tidy("".join(found.itertext())) for path in paths for found in element.iterfind(path))
    return next(filter(None, texts), "")
