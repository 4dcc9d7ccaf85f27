"""Giving a paper a file, once."""

from collections.abc import Mapping
from typing import NamedTuple

from documents.identity.catalogue import changing_identities, texts_disagree, twins_found
from documents.models import FileImage, Paper, PaperFile
from documents.pipeline import process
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
        if known := next((file for file in same.order_by("pk") if paper or not file.is_misplaced), None):
            return known, False
        if paper and (inherited := _inherit(paper, stored)):
            return inherited, True
        file = PaperFile.objects.create(
            paper=paper or Paper.objects.create(), kind=stored.kind, name=tidy(name)[-255:], content=stored.content
        )
        FileImage.objects.bulk_create(FileImage(file=file, name=key, content=at) for key, at in stored.images.items())
        process(file, priority)
    return file, True


def _inherit(paper: Paper, stored: Stored) -> PaperFile | None:
    """If the same article was uploaded before and could not be identified, that was this paper."""
    copies = PaperFile.objects.filter(content=stored.content, removed_at=None).exclude(kind=PaperFile.Kind.SUPPLEMENT)
    copy = copies.filter(kind=stored.kind, paper__pmid=None, paper__pmcid=None, paper__doi=None).first()
    if copy and paper.pmid and not texts_disagree(paper, copy.paper):  # with a PMID, it is the one that a merge keeps
        twins_found.send(Paper, one=paper.pk, other=copy.paper_id)
    return copies.filter(paper=paper).first()
