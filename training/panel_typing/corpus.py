"""The real panels of a data folder, and which articles each fold of cross-validation holds out.

The folder holds panels/ (images and labels.tsv), split/ (figures and truth.jsonl), and the figures and PDFs that the
files in labels/ point into.
"""

import csv
import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
import pymupdf

from documents.extraction.images import decode
from documents.extraction.panel_types import PANEL_TYPES
from documents.extraction.panels.examples import Example, read_examples

LABELS = Path(__file__).with_name("labels")
LONGEST_SIDE = 320  # as in panels/; more than the network sees
PDF_ZOOM = 2.5
FOLDS = 4
DRAWN_SHARE = 0.25  # of the draws of a type that has drawn panels


def articles_in(list_name: str) -> set[str]:
    return set((LABELS / list_name).read_text(encoding="utf-8").split())


def held_out_articles(data: Path, fold: int) -> set[str]:
    """Fold 0 of panels/ is a fixed list. Its other articles, and those of rare_figures/, are dealt out by hash."""
    listed = articles_in("fold_0_articles.txt")
    others = {article_key(row["article"]) for row in _rows(data / "panels" / "labels.tsv")} - listed
    rare = {row["article"] for row in labelled_boxes("rare_panels.tsv")} - others - listed
    return (_dealt(others, FOLDS - 1, fold - 1) if fold else listed) | _dealt(rare, FOLDS, fold)


def _dealt(articles: set[str], hands: int, hand: int) -> set[str]:
    return {article for article in articles if hashlib.sha256(article.encode()).digest()[0] % hands == hand}


def article_key(article: str) -> str:
    """One spelling for an article that several sets hold."""
    return article.lower().split("/-/")[0].replace("/", "_")


def real_examples(data: Path) -> Iterator[Example]:
    for example in read_examples(data / "panels"):
        yield Example(example.crop, example.type, article_key(example.article))
    yield from _split_examples(data)
    yield from boxed_examples(data, "panels.tsv")
    yield from boxed_examples(data, "blot_strips.tsv")
    yield from boxed_examples(data, "rare_panels.tsv")


def labelled_boxes(sheet_name: str) -> Iterator[dict[str, str]]:
    return _rows(LABELS / sheet_name)


def boxed_examples(data: Path, sheet_name: str) -> Iterator[Example]:
    for row in labelled_boxes(sheet_name):
        box = [int(edge) for edge in row["box"].split()]
        yield Example(cut(data / row["file"], int(row["page"] or 0), box), row["type"], row["article"])


def embryos(data: Path) -> Iterator[Example]:
    """The whole mounts of panels/ that are bright-field embryos."""
    names = (LABELS / "embryos.txt").read_text(encoding="utf-8").split()
    for row in _rows(data / "panels" / "labels.tsv"):
        if row["image"] in names:
            yield Example(decode((data / "panels" / row["image"]).read_bytes()), row["type"], row["article"])


def cut(file: Path, page: int, box: list[int]) -> np.ndarray:
    """A box is in pixels of an image (page 0), or of a PDF's page at PDF_ZOOM."""
    left, top, right, bottom = box
    crop = _pixels(file, page)[top:bottom, left:right]
    scale = min(LONGEST_SIDE / max(crop.shape), 1)
    size = [max(round(length * scale), 1) for length in crop.shape[1::-1]]
    return cv2.resize(crop, size, interpolation=cv2.INTER_AREA)


def chances_of(real: Sequence[Example], drawn: Sequence[Example]) -> np.ndarray:
    """Forty tiles of one figure teach less than forty articles do, and rare types need more than their share."""
    alike = Counter((example.type, example.article) for example in real)
    of_real = np.array([alike[example.type, example.article] ** -0.6 for example in real])
    of_drawn = np.zeros(len(drawn))
    for name in PANEL_TYPES:
        is_real, is_drawn = (np.array([example.type == name for example in part]) for part in (real, drawn))
        of_real[is_real] /= of_real[is_real].sum() ** 0.5
        of_drawn[is_drawn] = of_real[is_real].sum() * DRAWN_SHARE / (1 - DRAWN_SHARE) / max(is_drawn.sum(), 1)
    chances = np.concatenate([of_real, of_drawn])
    return chances / chances.sum()


def split_figures(data: Path) -> list[dict]:
    return [json.loads(line) for line in (data / "split" / "truth.jsonl").read_text(encoding="utf-8").splitlines()]


def _rows(sheet: Path) -> Iterator[dict[str, str]]:
    return csv.DictReader(sheet.read_text(encoding="utf-8").splitlines(), delimiter="\t")


def _split_examples(data: Path) -> Iterator[Example]:
    for figure in split_figures(data):
        for box, panel_type in zip(figure["boxes"], figure.get("types") or [], strict=False):
            if panel_type:
                yield Example(cut(data / "split" / figure["image"], 0, box), panel_type, article_key(figure["article"]))


@lru_cache(maxsize=1)
def _pixels(file: Path, page: int) -> np.ndarray:
    if not page:
        return decode(file.read_bytes())
    with pymupdf.open(file) as pdf:
        return np.array(pdf[page - 1].get_pixmap(matrix=pymupdf.Matrix(PDF_ZOOM, PDF_ZOOM)).pil_image())
