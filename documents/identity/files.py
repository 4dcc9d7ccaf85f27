"""Giving a paper a file, once."""

from collections.abc import Mapping
from typing import NamedTuple

from documents.identity.catalogue import changing_identities
from documents.models import FileImage, Paper, PaperFile
from documents.processing import process
from documents.sources.records import tidy
from documents.storage import store


class Stored(NamedTuple):
    kind: str
    content: str
    images: dict[str, str]


def store_article(data: bytes, kind: str, images: Mapping[str, bytes] | None = None) -> Stored:
    """Call this before any transaction, which a slow disk would hold up."""
    stored_images = {name: store(pixels, "") for name, pixels in (images or {}).items()}
    return Stored(kind, store(data, ".xml" if kind == PaperFile.Kind.JATS else ".pdf"), stored_images)


def add_file(
    name: str, stored: Stored, paper: Paper | None = None, priority: int | None = None
) -> tuple[PaperFile, bool]:
    """Have a file read, and say whether it is new. Without a paper, a new file gets one of its own."""
    with changing_identities():
        same = (paper.files if paper else PaperFile.objects).filter(content=stored.content, removed_at=None)
        if known := same.order_by("pk").first():
            return known, False
        file = PaperFile.objects.create(
            paper=paper or Paper.objects.create(), kind=stored.kind, name=tidy(name)[-255:], content=stored.content
        )
        FileImage.objects.bulk_create(FileImage(file=file, name=key, content=at) for key, at in stored.images.items())
        process(file, priority)
    return file, True
