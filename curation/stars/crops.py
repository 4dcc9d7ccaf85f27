"""The starred figures and panels of a list of papers as a zip: their images, and a sheet that says what each is."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZipFile

from django.utils.text import slugify

from classification.models import Person, Topic
from curation.listing.writers import Record, as_csv
from curation.models import Star
from curation.stars.starring import figures_of
from curation.stars.targets import Target, target_of
from curation.visibility import Papers, stars_seen_by
from documents.fetching.models import Lookup
from documents.models import Paper, PaperFile
from documents.storage import load

MOST_STARS = 1000  # about twenty seconds of cutting
COLUMNS = ("image", "starred", "caption", "figure_caption", "citation", "licence", "pmid", "doi", "starred_by")
UNKNOWN_LICENCE = "Not known: ask the publisher before reusing it."


class TooManyStars(Exception):
    """The message is for the caller."""


def starred_crops(topic: Topic, papers: Papers, user: Person) -> IO[bytes]:
    stars = stars_seen_by(topic, user).filter(membership__in=papers.values("pk")).order_by("membership", "pk")
    if (count := stars.count()) > MOST_STARS:
        raise TooManyStars(f"A download takes {MOST_STARS:,} stars, and these papers have {count:,}. Narrow the list.")
    by_paper = defaultdict(list)
    for star in stars.select_related("user", "membership__paper"):
        by_paper[star.membership.paper].append(star)
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    with ZipFile(file, "w") as archive:
        records = [record for paper, own in by_paper.items() for record in _written(paper, own, archive)]
        archive.writestr("starred.csv", codecs.BOM_UTF8 + b"".join(as_csv(records, COLUMNS)))
    file.seek(0)
    return file


def _written(paper: Paper, stars: list[Star], archive: ZipFile) -> Iterator[Record]:
    """A figure that the paper no longer has, or has no image of, still gets its line."""
    figures, alike = figures_of(paper.pk), defaultdict(list)
    for star in stars:
        alike[star.name, target_of(star, figures)].append(star)
    licence = cache(partial(_licence, paper))
    for number, ((name, target), same) in enumerate(alike.items(), 1):
        figure, panel = target
        path = f"{paper.pmid or f'paper-{paper.pk}'}/{number}-{slugify(name)}.jpg"
        if image := _crop(target):
            archive.writestr(path, image)
        yield {
            "image": path if image else "",
            "starred": name,
            "caption": (panel and panel.caption) or same[0].caption,
            "figure_caption": figure.caption if figure else "",
            "citation": _citation(paper),
            "licence": licence(figure.file if figure else None) or UNKNOWN_LICENCE,
            "pmid": paper.pmid,
            "doi": paper.doi,
            "starred_by": "; ".join(dict.fromkeys(str(star.user) for star in same)),
        }


def _crop(target: Target) -> bytes | None:
    from documents.extraction.images import UnreadableImage, decode, encode

    with suppress(FileNotFoundError, UnreadableImage):  # `verify` reports it, and it must not cost the rest
        if target.figure and target.figure.image:
            image = load(target.figure.image)
            if not target.panel:
                return image
            left, top, right, bottom = target.panel.box
            return encode(decode(image)[top:bottom, left:right])
    return None


def _citation(paper: Paper) -> str:
    source = " ".join(filter(None, [paper.journal, str(paper.year or "")]))
    parts = [paper.authors, str(paper), source, paper.doi and f"https://doi.org/{paper.doi}"]
    return ". ".join(part.rstrip(".") for part in parts if part)


def _licence(paper: Paper, file: PaperFile | None) -> str:
    """What the file itself says, or else the service that it came from."""
    from documents.extraction.licence import licence_statement

    with suppress(FileNotFoundError):
        if file and (statement := licence_statement(load(file.content))):
            return statement
    credits = " ".join(paper.lookups.filter(want=Lookup.Want.FULL_TEXT).values_list("reason", flat=True))
    return found[1] if (found := re.search(r"Licence: (?!not stated)(.+)\.$", credits)) else ""
