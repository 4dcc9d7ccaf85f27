"""Fill installations of each size, and time their long jobs and every page.

    python -m benchmarks.scale SETS FIGURES

SETS is a folder of labelled .jsonl(.gz) sets, some with captions; FIGURES is a folder of figure images.
PostgreSQL is measured too if DATABASE_URL is set, in new databases on that server.
"""

import argparse
import os
import sys
import time
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.scale.sites import POSTGRESQL, SQLITE, Outcome, call, installation, peak_megabytes
from benchmarks.scale.timing import logged_in, milliseconds, p95
from benchmarks.tables import print_head, print_row
from tests.installation import Installation

WARM_UP_SECONDS = 8  # the web server loads scikit-learn a little after it starts
Figures = Iterator[tuple[str, str]]  # what was measured, and the result


def cost(outcome: Outcome) -> str:
    return f"{outcome.seconds:.2f} s ({outcome.cpu_seconds:.2f}), {outcome.megabytes:,.0f} MB"


def time_import(folder: Path, database: str, sets: Path, size: int) -> Figures:
    with installation(folder, database) as empty:
        path = call(empty, "work:write_abstracts", sets, size, size // 10).value
        yield "Import of abstracts", cost(call(empty, "work:add", path))


def time_full_training(folder: Path, database: str, sets: Path, size: int) -> Figures:
    with installation(folder, database) as labelled:
        call(labelled, "work:add", call(labelled, "work:write_abstracts", sets, size, size).value)
        yield "Training, every abstract decided", cost(call(labelled, "work:training"))


def time_job(name: str, site: Installation, _: argparse.Namespace) -> Figures:
    yield name.capitalize(), cost(call(site, f"work:{name}"))


def time_exports(site: Installation, _: argparse.Namespace) -> Figures:
    for file_format in ("csv", "xlsx", "ris", "jsonl", "pmids"):
        yield f"Export, {file_format}", cost(call(site, "work:export", file_format))


def time_pages(module: str, site: Installation, options: argparse.Namespace) -> Figures:
    people = {name: logged_in(key) for name, key in call(site, "pages:sessions").value.items()}
    groups = call(site, f"{module}:asks").value
    web = site.answering(site.start("web", f"--bind=127.0.0.1:{site.port}", "--processes=1"))
    time.sleep(WARM_UP_SECONDS)
    for group, asks in groups.items():
        slow_ends = []
        for ask in asks:
            times = [milliseconds(people[ask.who], site.address, ask) for _ in range(options.repeats)]
            slow_ends.append(p95(times))
            told = f"first {times[0]:4.0f}, median {median(times):4.0f}, p95 {p95(times):4.0f} ms"
            print(f"{told}  {ask.who} {ask.address[:100]}", file=sys.stderr)
        yield f"{group} ({len(asks)} addresses)", f"{median(slow_ends):.0f} / {max(slow_ends):.0f} ms"
    yield f"Web process, {module}", f"{peak_megabytes(web.pid):,.0f} MB"
    site.stop()


def check_look_alikes(site: Installation, _: argparse.Namespace) -> Figures:
    yield "Closest 24 panels found", f"{call(site, 'work:look_alikes_found').value:.0%}"


IN_AN_EMPTY_SITE = {"import": time_import, "full-training": time_full_training}
IN_A_FILLED_SITE = {
    **{name: partial(time_job, name) for name in ("training", "rescoring", "report")},
    "exports": time_exports,
    "pages": partial(time_pages, "pages"),
    "look-alikes": check_look_alikes,
}
PARTS = [*IN_AN_EMPTY_SITE, *IN_A_FILLED_SITE, "reranking", "groups"]


def measure(folder: Path, database: str, size: int, options: argparse.Namespace) -> Figures:
    for name, from_empty in IN_AN_EMPTY_SITE.items():
        if name in options.parts:
            yield from from_empty(folder / f"empty_{database}_{size}", database, options.sets, size)
    if parts := [part for name, part in IN_A_FILLED_SITE.items() if name in options.parts]:
        with installation(folder / f"{database}_{size}", database, keep=bool(options.keep)) as site:
            fill_once(site, "filling:fill", options.sets, options.figures, size)
            for part in parts:
                yield from part(site, options)
    if "reranking" in options.parts:
        with installation(folder / f"reranking_{database}_{size}", database, keep=bool(options.keep)) as site:
            fill_once(site, "reranking:fill", options.sets, size)
            outcome = call(site, "reranking:after_decisions")
            for part, (seconds, cpu_seconds) in zip(("Head", "All"), outcome.value, strict=True):
                yield f"{part} of the queue after a decision", f"{seconds:.2f} s ({cpu_seconds:.2f})"
    if "groups" in options.parts:
        with installation(folder / f"groups_{database}_{size}", database, keep=bool(options.keep)) as site:
            fill_once(site, "groups:fill", options.sets, size)
            yield from time_pages("groups", site, options)


def fill_once(site: Installation, function: str, *args: object) -> None:
    if not (filled := site.folder / "filled").exists():
        call(site, function, *args)
        filled.touch()


def parsed_options() -> argparse.Namespace:
    databases = [SQLITE, POSTGRESQL] if os.environ.get("DATABASE_URL") else [SQLITE]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", type=Path)
    parser.add_argument("figures", type=Path)
    parser.add_argument("--papers", type=int, nargs="+", default=[6_000, 60_000])
    parser.add_argument("--databases", nargs="+", choices=databases, default=databases)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--repeats", type=int, default=20, help="how often each address is asked for")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the filled installations here, or reuse them")
    return parser.parse_args()


def main() -> None:
    options, table = parsed_options(), {}
    columns = list(product(options.databases, options.papers))
    with TemporaryDirectory() as temporary:
        for column in columns:
            for name, figure in measure(Path(options.keep or temporary).resolve(), *column, options):
                print(*column, name, figure, file=sys.stderr)
                table.setdefault(name, {})[column] = figure
    print_head("", *(f"{database}, {size:,}" for database, size in columns))
    for name, figures in table.items():
        print_row(name, *map(figures.get, columns))


if __name__ == "__main__":
    main()
