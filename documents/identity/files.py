"""Giving a paper a file, once, and what the file then tells of the paper."""

from collections.abc import Mapping
from typing import NamedTuple

from django.utils import timezone

from documents.extraction.results import Document
from documents.fetching.models import Lookup
from documents.identity.catalogue import DESCRIPTION, merge_twins
from documents.identity.matching import identifier_keys, texts_disagree
from documents.identity.models import Original
from documents.models import FileImage, Paper, PaperFile
from documents.sources.flags import FLAGS
from documents.sources.identifiers import KINDS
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
    add_images(file, stored)
    return file


def add_images(file: PaperFile, stored: Stored) -> bool:
    """Says whether any is new to the file. They come later than their JATS if fetching them failed at first."""
    names = stored.images.keys() - set(file.images.values_list("name", flat=True)) if stored.images else set()
    FileImage.objects.bulk_create(
        FileImage(file=file, name=name, content=stored.images[name]) for name in sorted(names)
    )
    return bool(names)


def inherit_copy(stored: Stored, paper: Paper) -> PaperFile | None:
    """If the same article was uploaded before and could not be identified, that was this paper."""
    copies = PaperFile.objects.filter(content=stored.content, removed_at=None).exclude(kind=PaperFile.Kind.SUPPLEMENT)
    copy = copies.filter(kind=stored.kind, paper__pmid=None, paper__pmcid=None, paper__doi=None).first()
    # With a PMID, it is the one that a merge keeps. Without a title, nothing says that the file is the right one.
    if copy and paper.pmid and paper.title and not texts_disagree(paper, copy.paper):
        merge_twins(paper.pk, copy.paper_id)
    return copies.filter(paper=paper).first()


def fill_in(file: PaperFile, document: Document) -> None:
    """A citation record knows its title and abstract better than we can read them."""
    paper = Paper.objects.select_for_update(no_key=True).get(pk=file.paper_id)
    if paper.title and not identifier_keys(paper) and not any(one.supplied for one in paper.files.all()):
        known = {field: getattr(paper, field) for field in (*KINDS, *DESCRIPTION, *(f"is_{flag}" for flag in FLAGS))}
        aliases = list(paper.aliases.values_list("key", flat=True))
        Original.objects.get_or_create(file=file, defaults={"paper": paper, "fields": known, "aliases": aliases})
    gained = {field: text for field in ("title", "abstract") if (text := getattr(document, field))}
    gained = {field: text for field, text in gained.items() if not getattr(paper, field)}
    Paper.objects.filter(pk=paper.pk).update(**gained)
    file.supplied += gained
    file.save(update_fields=["supplied"])


def withdraw_text(file: PaperFile) -> None:
    """Take from the paper what the file supplied. The services are asked again for what it now lacks."""
    Paper.objects.filter(pk=file.paper_id).update(**dict.fromkeys(file.supplied, ""))
    file.supplied = []
    file.save(update_fields=["supplied"])
    Lookup.objects.filter(paper=file.paper_id).exclude(due_at=None).update(due_at=timezone.now())


def restore_original(original: Original) -> None:
    """With the identifiers that the file led to goes all that was fetched by them."""
    paper = original.paper
    Paper.objects.filter(pk=paper.pk).update(**original.fields)
    paper.aliases.exclude(key__in=original.aliases).delete()
    paper.lookups.all().delete()
    PaperFile.objects.filter(pk=original.file_id).update(supplied=[])
    original.delete()
