"""Installations to measure, and calling a function inside one."""

import os
import pkgutil
import re
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from multiprocessing import get_context
from pathlib import Path
from shutil import rmtree
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import django
import psutil
import psycopg2
from psycopg2.sql import SQL, Identifier

from tests.installation import Installation

SQLITE, POSTGRESQL = "sqlite", "postgresql"
# The papers' identifiers are made up, so no service must be asked about them.
OFFLINE = {
    f"FIGTRIAGE_{service}_URL": "http://127.0.0.1:9/"
    for service in ("EUTILS", "IDCONV", "PMC", "PUBTATOR", "EUROPEPMC")
}


class Outcome(NamedTuple):
    value: Any
    seconds: float
    cpu_seconds: float  # without those of a database server
    megabytes: float  # the process's peak


@contextmanager
def installation(folder: Path, database: str = SQLITE, keep: bool = False) -> Iterator[Installation]:
    """On PostgreSQL it gets a database of its own, beside the one that DATABASE_URL names."""
    environment = OFFLINE | {"DJANGO_SETTINGS_MODULE": "triage_site.settings", "FIGTRIAGE_S3_BUCKET": ""}
    name = f"figtriage_benchmark_{folder.name}"
    if database == POSTGRESQL:
        environment["DATABASE_URL"] = urlsplit(os.environ["DATABASE_URL"])._replace(path=name).geturl()
        if not folder.exists():
            _administer("CREATE DATABASE {}", name)
    try:
        with Installation(folder, **environment) as site:
            yield site
    finally:
        if not keep:
            rmtree(folder)
            if database == POSTGRESQL:
                _administer("DROP DATABASE {} WITH (FORCE)", name)


def _administer(statement: str, name: str) -> None:
    with closing(psycopg2.connect(os.environ["DATABASE_URL"])) as connection:
        connection.autocommit = True
        connection.cursor().execute(SQL(statement).format(Identifier(name)))


def call(site: Installation, function: str, *args: Any) -> Outcome:
    """Call "module:function" of this package in a new process of the installation. Its start is not timed."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_call, site.environment, function, args).result()


def _call(environment: dict[str, str], name: str, args: tuple[Any, ...]) -> Outcome:
    os.environ.clear()
    os.environ.update(environment)
    sys.stdout = sys.stderr  # standard output is for the figures
    django.setup()
    pkgutil.resolve_name("jobs.command:migrate_if_needed")()
    function = pkgutil.resolve_name(f"{__package__}.{name}")
    started, cpu = time.perf_counter(), time.process_time()
    try:
        value = function(*args)
    except Exception as error:  # a model's own exception could not be unpickled by a process without Django
        raise RuntimeError(f"{name} failed.") from error
    return Outcome(value, time.perf_counter() - started, time.process_time() - cpu, peak_megabytes(os.getpid()))


def peak_megabytes(pid: int) -> float:
    """Of the process or any of its living descendants, whichever has been the largest. Only Linux tells."""
    family = [pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))]
    statuses = "".join(Path(f"/proc/{member}/status").read_text() for member in family)
    return max(map(int, re.findall(r"VmHWM:\s*(\d+) kB", statuses))) / 1024
