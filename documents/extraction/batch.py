"""Extracting files into a folder of JSON and images, with no database."""

import functools
import json
import multiprocessing
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from documents.extraction.confinement import read_confined
from documents.extraction.panel_types import figure_word
from documents.extraction.problems import MAX_BYTES, problem
from documents.extraction.results import Document, Figure, Problem

if TYPE_CHECKING:
    from documents.extraction.panels.typer import PanelTyper

FIGURES_AT_ONCE = 8  # decoded figures are large, and a thesis has hundreds
PANEL_FIELDS = ("box", "type", "confidence", "letter", "caption")


def extract_files(paths: Sequence[Path], out: Path, workers: int, split: bool) -> Iterator[tuple[Path, list[Problem]]]:
    """Writes each file's results, and yields its problems, in the order given."""
    extract = functools.partial(_extract_file, out=out, split=split)
    stems = distinct_stems(paths)
    if min(workers, len(paths)) <= 1:
        yield from zip(paths, map(extract, paths, stems), strict=True)
        return
    with ProcessPoolExecutor(workers, mp_context=multiprocessing.get_context("spawn")) as pool:
        yield from zip(paths, pool.map(extract, paths, stems), strict=True)


def distinct_stems(paths: Sequence[Path]) -> list[str]:
    """A file whose stem is taken gets "-2", "-3" and so on. Letter case does not tell files apart on every disk."""
    reserved, used, stems = {path.stem.casefold() for path in paths}, set(), []
    for path in paths:
        stem = path.stem
        if stem.casefold() in used:
            stem = next(name for n in count(2) if (name := f"{path.stem}-{n}").casefold() not in reserved)
        reserved.add(stem.casefold())
        used.add(stem.casefold())
        stems.append(stem)
    return stems


class FilesBeside(Mapping[str, bytes]):
    """The files of a folder, read only when asked for."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()

    def __getitem__(self, name: str) -> bytes:
        return _read_capped(self.folder / name)

    def __iter__(self) -> Iterator[str]:
        return (path.name for path in self.folder.iterdir() if path.is_file())

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        return True  # without listing the folder for every PDF in it


def _extract_file(path: Path, stem: str, out: Path, split: bool) -> list[Problem]:
    try:
        data = _read_capped(path)
    except OSError as error:
        document = Document(problems=[problem("unreadable_file", error.strerror)])
    else:
        document = read_confined(data, FilesBeside(path.parent))
    _add_panels([figure for figure in document.figures if figure.image], split)
    figures = [_save(figure, out / f"{stem}.figure-{number}.jpg") for number, figure in enumerate(document.figures, 1)]
    result = {
        "title": document.title,
        "abstract": document.abstract,
        "doi": document.doi,
        "problems": [vars(found) for found in document.problems],
        "figures": figures,
        "sections": [{"heading": one.heading, "text": one.text, "page": one.page} for one in document.sections],
    }
    (out / f"{stem}.json").write_text(json.dumps(result, ensure_ascii=False, indent=1) + "\n", "utf-8", "replace")
    return document.problems


def _read_capped(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)


@functools.cache
def _typer() -> "PanelTyper":
    from documents.extraction.panels.typer import PanelTyper

    return PanelTyper.load()


def _add_panels(figures: list[Figure], split: bool) -> None:
    if not figures:
        return  # without the seconds that importing torch takes
    from documents.extraction.panels.analysis import read_panels

    for start in range(0, len(figures), FIGURES_AT_ONCE):
        some = figures[start : start + FIGURES_AT_ONCE]
        for figure, panels in zip(some, read_panels(some, _typer(), split), strict=True):
            figure.panels = panels


def _save(figure: Figure, image_path: Path) -> dict[str, Any]:
    if figure.image:
        image_path.write_bytes(figure.image)
    return {
        "label": figure.label,
        "caption": figure.caption,
        "page": figure.page,
        "box": figure.box,
        "continues_on": figure.continues_on,
        "image": image_path.name if figure.image else None,
        "figure_word": figure_word(panel.type for panel in figure.panels),
        "panels": [{name: getattr(panel, name) for name in PANEL_FIELDS} for panel in figure.panels],
    }
