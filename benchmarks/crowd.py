"""How long a decision waits on PostgreSQL while imports, merges, undos and training run in four topics.

    python -m benchmarks.crowd [--papers 120]

It starts its own PostgreSQL and Redis, and fails if there was a deadlock or a decision was lost.
"""

import argparse
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.scale.timing import p95
from benchmarks.tables import print_head, print_row
from tests.servers import Postgres, Redis
from tests.triage_site.processes.crowd import TICKED, crowded_site

ROUNDS = 2
KINDS = {"one": "One paper", "bulk": f"{TICKED} ticked papers"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--papers", type=int, default=120)
    papers = parser.parse_args().papers
    with (
        TemporaryDirectory() as folder,
        Postgres() as postgres,
        Redis() as redis,
        crowded_site(Path(folder), papers, DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url) as crowd,
    ):
        crowd.work(ROUNDS)
        deadlocks, lost = Path(postgres.folder, "log").read_text().count("deadlock detected"), crowd.broken_promises()
        print_head("Decision on", "Requests", "Median, s", "p95, s", "Longest, s")
        for kind, waits in crowd.waits.items():
            print_row(KINDS[kind], f"{len(waits):,}", median(waits), p95(waits), max(waits))
        print(f"\n{crowd.site.count('intake_merge'):,} merges, {deadlocks} deadlocks.")
        print(f"Of {len(crowd.promises):,} acknowledged decisions, {len(lost)} were lost.")
    raise SystemExit(bool(deadlocks or lost))


if __name__ == "__main__":
    main()
