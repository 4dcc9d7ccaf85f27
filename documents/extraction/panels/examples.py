"""Labelled panels to learn from, and the folders and zips that they come in. Imports no torch."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

import numpy as np

from documents.extraction.images import UnreadableImage, decode
from documents.extraction.panel_types import PANEL_TYPES, PLAIN_NAMES, TYPE_NAMES
from documents.sources.content import decoded
from documents.sources.records import UnreadableFile
from documents.sources.sheets.grids import Row, delimited_rows

SHEET_NAMES = {"labels.tsv", "labels.csv"}
IMAGE_SUFFIXES = {".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp", ".gif"}
MAX_PANELS = 100_000  # three times the set that Li et al. trained on
MAX_FILE_BYTES = 64 * 2**20  # a 4,000 x 4,000 TIFF without compression is 48 MB

Files = Mapping[PurePosixPath, Callable[[], IO[bytes]]]


class RetrainingError(ValueError):
    """Says to an admin why these panels cannot be learned from."""


@dataclass(frozen=True)
class Example:
    crop: np.ndarray  # RGB
    type: str
    article: str


class _Label(NamedTuple):
    path: PurePosixPath
    type: str
    article: str


def read_examples(source: Path) -> Iterator[Example]:
    """The panels of a folder or zip, decoded one at a time after all their labels have been checked.

    Types come from a labels.tsv (columns image, type and optionally article), or else from subfolders' names.
    Where no article is given, it is the part of the file's name before "_fig".
    """
    with _files_in(source) as files:
        labels = _labels(files)
        if not labels:
            raise RetrainingError("There are no labelled images. Give a subfolder for each type, or a labels.tsv.")
        if len(labels) > MAX_PANELS:
            raise RetrainingError(f"There are more than {MAX_PANELS:,} panels. Give fewer at a time.")
        for path, panel_type, article in labels:
            try:
                crop = decode(_read(files, path))
            except UnreadableImage as error:
                raise RetrainingError(f"{path} cannot be read: {error}.") from error
            yield Example(crop, panel_type, article or re.split(r"(?i)[_ -]fig", path.stem)[0])


@contextmanager
def _files_in(source: Path) -> Iterator[Files]:
    if source.is_dir():
        found = (path for path in source.rglob("*") if path.is_file())
        yield _visible({path.relative_to(source).as_posix(): partial(io.FileIO, path) for path in found})
        return
    try:
        archive = zipfile.ZipFile(source)
    except (OSError, zipfile.BadZipFile) as error:
        raise RetrainingError(f"{source.name} is neither a folder nor a zip file that can be opened.") from error
    with archive:
        yield _visible({name: partial(archive.open, name) for name in archive.namelist()})


def _visible(files: Mapping[str, Callable[[], IO[bytes]]]) -> Files:
    """Without the hidden files and folders that macOS and editors leave."""
    paths = {_path(name): files[name] for name in sorted(files)}
    return {path: file for path, file in paths.items() if not any(part.startswith(".") for part in path.parts)}


def _path(name: str) -> PurePosixPath:
    return PurePosixPath(name.replace("\\", "/"))


def _read(files: Files, path: PurePosixPath) -> bytes:
    try:
        with files[path]() as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise RetrainingError(f"{path} cannot be read: it is damaged or protected.") from error
    if len(data) > MAX_FILE_BYTES:
        raise RetrainingError(f"{path} is larger than {MAX_FILE_BYTES // 2**20} MB.")
    return data


def _labels(files: Files) -> list[_Label]:
    if sheets := [path for path in files if path.name.lower() in SHEET_NAMES]:
        return [label for sheet in sheets for label in _sheet_labels(files, sheet)]
    images = (path for path in files if path.suffix.lower() in IMAGE_SUFFIXES)
    return [_Label(path, _panel_type(path.parent.name, f"The folder of {path}"), "") for path in images]


def _sheet_labels(files: Files, sheet: PurePosixPath) -> Iterator[_Label]:
    headings, rows = _table(files, sheet)
    for number, cells in rows:
        row, place = dict(zip(headings, cells, strict=False)), f"{sheet}, row {number}"
        path = sheet.parent / _path(row.get("image", ""))
        if path not in files:
            raise RetrainingError(f"{place}: there is no image “{row.get('image', '')}”.")
        yield _Label(path, _panel_type(row.get("type", ""), place), row.get("article", ""))


def _table(files: Files, sheet: PurePosixPath) -> tuple[list[str], Sequence[Row]]:
    try:
        lines = decoded(_read(files, sheet)).split("\n")
    except UnreadableFile as error:
        raise RetrainingError(f"{sheet} is not a text file. Save it as tab-separated text.") from error
    for delimiter in "\t,;":
        rows = delimited_rows(lines, delimiter)
        for _, cells in rows:
            if {"image", "type"} <= set(headings := [cell.lower() for cell in cells]):
                return headings, list(rows)
    raise RetrainingError(f"{sheet} needs a header with the columns “image” and “type”.")


def _panel_type(written: str, place: str) -> str:
    for name in PANEL_TYPES:
        if _plain(written) in map(_plain, (name, TYPE_NAMES[name], PLAIN_NAMES[name])):
            return name
    raise RetrainingError(f"{place}: “{written}” is not a panel type. The types are {', '.join(PANEL_TYPES)}.")


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
