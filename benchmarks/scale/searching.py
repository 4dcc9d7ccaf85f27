"""How long a search takes among many full texts, and the disk that each takes.

    python -m benchmarks.scale.searching SET [--papers 60000] [--database postgresql]

SET is a set whose papers have `sections`. It is imported, and its rows are then copied until there are enough: every
word is as common as in real papers, though there are fewer rare words. A search is the ranked list's whole page, with
its passages. For PostgreSQL, DATABASE_URL must name a server on this machine.
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.scale import sites
from benchmarks.scale.timing import p95
from benchmarks.tables import print_head, print_row

ROUNDS = 5
SQLITE_SIZE = "sum(pgsize) FROM dbstat WHERE name IN (SELECT name FROM sqlite_schema WHERE name LIKE %s || '%%')"
GENES = "Shh Gli1 Pax6 Sox9 Fgf8 Wnt3a Bmp4 Notch1 Tbx5 Hoxa13 Nkx2-5 Lhx2 Foxg1 Olig2 Myod1 Pitx2 Six1 Eya1 Msx1 Dlx5"
SEARCHES = [
    *({"q": text} for text in ("knockout", "Bloomington", "Shh", "cells", "the", "xyzzy", "mouse embryo expression")),
    *({"q": text} for text in ("embry*", "hybridiz*", "mouse NOT review", "-mouse", "Shh<tm1Amc>", "C57BL/6J")),
    *({"q": f'"{text}"'} for text in ("in situ", "limb bud", "gene expression", "western blot", "wild type mice")),
    {"q": '"in situ hybridization"'},
    {"q": "(mouse OR mice) AND (embry* OR fetal) NOT (tumor OR cancer)"},
    {"q": "knockout", "part": "methods"},
    {"q": '"cell culture"', "part": "methods"},
    {"species": "mouse", "not_kind": "review"},
    {"genes": GENES},
]


def fill(path: Path, count: int) -> dict[str, float]:
    """Gives the kilobytes that a paper's body and its part of the index take."""
    from django.core.management import call_command
    from django.db import connection

    from classification.models import Topic
    from classification.topics.membership import add_to_topic
    from documents.models import Body, Paper
    from documents.search.matching import engine
    from documents.search.tables import PAPERS

    call_command("add", str(path), "--topic=Everything")
    real, cursor = Paper.objects.count(), connection.cursor()
    is_postgresql = connection.vendor == "postgresql"
    if is_postgresql:  # building them at the end is many times quicker than keeping them up
        cursor.execute(f"DROP INDEX {PAPERS.table}_words, {PAPERS.table}_pairs; SET maintenance_work_mem = '2GB'")
    for table, renumbered in (
        (Body._meta.db_table, ("id", "imported_for_id")),
        (Paper._meta.db_table, ("id", "body_id")),
        (PAPERS.table, ("id",)),
    ):
        described = connection.introspection.get_table_description(cursor, table)
        columns = [column.name for column in described if column.name not in ("pmid", "pmcid", "doi")]
        with connection.constraint_checks_disabled():
            for offset in range(real, count, real):
                values = ", ".join(f"{name} + {offset}" if name in renumbered else name for name in columns)
                values = values.replace(f"imported_for_id + {offset}", "NULL")
                source = f"FROM {table} WHERE id <= {min(real, count - offset)}"
                cursor.execute(f"INSERT INTO {table} ({', '.join(columns)}) SELECT {values} {source}")
    for statement in engine().creation(PAPERS):
        cursor.execute(statement)
    add_to_topic(Topic.objects.get(), range(1, count + 1))
    if is_postgresql:
        cursor.execute("VACUUM ANALYZE")  # as autovacuum soon would
    sized = "pg_total_relation_size(%s)" if is_postgresql else SQLITE_SIZE
    kilobytes = {}
    for name, table in (("Body", Body._meta.db_table), ("Index", PAPERS.table)):
        cursor.execute(f"SELECT {sized}", [table])
        kilobytes[name] = cursor.fetchone()[0] / count / 1000
    return kilobytes


def search() -> list[tuple[int, list[float], list[float]]]:
    """For each search: the papers found, and each round's milliseconds on the clock and of CPU, the server's too."""
    from django.db import connection
    from django.test import Client

    from triage_site.accounts.models import User

    client, processes = Client(SERVER_NAME="localhost"), [psutil.Process()]
    client.force_login(User.objects.get_or_create(username="admin", role="admin")[0])
    if connection.vendor == "postgresql":
        processes.append(psutil.Process(connection.connection.get_backend_pid()))

    def clocks() -> tuple[float, float]:
        return time.perf_counter(), sum(sum(process.cpu_times()[:2]) for process in processes)

    results = []
    for filters in SEARCHES:
        found, times = client.get("/api/topics/1/papers/", filters).json()["count"], []
        for _ in range(ROUNDS):
            before = clocks()
            assert client.get("/topics/1/queue/", filters).status_code == 200
            times.append([1000 * (end - start) for start, end in zip(before, clocks(), strict=True)])
        results.append((found, [clock for clock, _ in times], [cpu for _, cpu in times]))
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", type=Path)
    parser.add_argument("--papers", type=int, default=60_000)
    parser.add_argument("--database", choices=[sites.SQLITE, sites.POSTGRESQL], default=sites.SQLITE)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="fill this folder once, and measure it again later")
    options = parser.parse_args()
    folder = options.keep or Path(tempfile.mkdtemp()) / "search"
    is_new = not folder.exists()
    with sites.installation(folder, options.database, keep=bool(options.keep)) as site:
        if is_new:
            filled = sites.call(site, "searching:fill", options.set.absolute(), options.papers)
            print("Kilobytes a paper:", {name: round(size) for name, size in filled.value.items()}, flush=True)
        results = sites.call(site, "searching:search").value
    print_head("Search", "Papers found", "Median ms", "Median CPU ms")
    for filters, (found, *times) in zip(SEARCHES, results, strict=True):
        print_row(" ".join(filters.values())[:60], f"{found:,}", *(f"{statistics.median(ms):.0f}" for ms in times))
    print_row("p95 of all", "", *(f"{p95([ms for result in results for ms in result[i]]):.0f}" for i in (1, 2)))


if __name__ == "__main__":
    main()
