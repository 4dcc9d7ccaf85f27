"""Giving a paper a file, once."""

from collections.abc import Mapping
from typing import NamedTuple

from documents.identity.catalogue import merge_twins, texts_disagree
from documents.models import FileImage, Paper, PaperFile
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


def known_copy(stored: Stored, paper: Paper | None) -> PaperFile | None:
    """Among this paper's files, or without a paper among all that are with their right papers."""
    same = (paper.files if paper else PaperFile.objects).filter(content=stored.content, removed_at=None)
    return next((file for file in same.order_by("pk") if paper or not file.is_misplaced), None)


def create_file(name: str, stored: Stored, paper: Paper) -> PaperFile:
    file = PaperFile.objects.create(paper=paper, kind=stored.kind, name=tidy(name)[-255:], content=stored.content)
    FileImage.objects.bulk_create(FileImage(file=file, name=key, content=at) for key, at in stored.images.items())
    return file


def inherit_copy(stored: Stored, paper: Paper) -> PaperFile | None:
    """If the same article was uploaded before and could not be identified, that was this paper."""
    copies = PaperFile.objects.filter(content=stored.content, removed_at=None).exclude(kind=PaperFile.Kind.SUPPLEMENT)
    copy = copies.filter(kind=stored.kind, paper__pmid=None, paper__pmcid=None, paper__doi=None).first()
    if copy and paper.pmid and not texts_disagree(paper, copy.paper):  # with a PMID, it is the one that a merge keeps
        merge_twins(paper.pk, copy.paper_id)
    return copies.filter(paper=paper).first()
