"""A real installation: real processes, in a temporary home, on a free loopback port.

with Installation(tmp_path) as site:
    site.serve()
    page.goto(site.first_admin_link())
"""

import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import psutil
import psycopg2
import requests

from tests.servers import PATIENCE_SECONDS, free_port, wait_until

REPOSITORY = Path(__file__).resolve().parent.parent
CHOSEN_BY_THE_TEST = ("DATABASE_URL", "REDIS_URL", "DJANGO_SETTINGS_MODULE", "DJANGO_ALLOW_ASYNC_UNSAFE")


def kill_family(process):
    """kill -9 a process of ours and all its descendants."""
    if process.poll() is None:
        parent = psutil.Process(process.pid)
        for member in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()


class Installation:
    """On SQLite, unless `environment` names a DATABASE_URL. Outside services stay pointed at a closed port."""

    def __init__(self, folder, program=(sys.executable, REPOSITORY / "manage.py"), **environment):
        self.folder, self.home, self.program = folder, folder / "home", list(program)
        folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.address = f"http://127.0.0.1:{self.port}"
        inherited = {name: value for name, value in os.environ.items() if name not in CHOSEN_BY_THE_TEST}
        self.environment = inherited | {"FIGTRIAGE_HOME": str(self.home), "OMP_NUM_THREADS": "1"} | environment
        self.log_path = folder / "log"
        self.log_path.touch()
        self.processes = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        while self.processes:
            kill_family(self.processes.pop())

    def log(self):
        return self.log_path.read_text(errors="replace")

    def wait_until(self, condition, what):
        return wait_until(condition, what, explain=lambda: self.log()[-6000:])

    def run(self, *command, check=True):
        """Run a command to its end."""
        done = subprocess.run(
            [*self.program, *map(str, command)],
            env=self.environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=3 * PATIENCE_SECONDS,
        )
        assert done.returncode == 0 or not check, done.stderr
        return done

    def start(self, *command):
        """Start a command in the background; its output goes to `log()`."""
        with self.log_path.open("ab") as log:
            process = subprocess.Popen(
                [*self.program, *map(str, command)], env=self.environment, cwd=self.folder, stdout=log, stderr=log
            )
        self.processes.append(process)
        return process

    def serve(self):
        """Gives the `serve` process once the site answers; its workers follow a little later."""
        return self.answering(self.start("serve", "--port", self.port))

    def start_web(self):
        return self.answering(self.start("web", f"--bind=127.0.0.1:{self.port}"))

    def answering(self, process):
        self.wait_until(lambda: process.poll() is not None or self.health().get("database"), "the site to answer")
        assert process.poll() is None, self.log()
        return process

    def health(self):
        try:
            return requests.get(f"{self.address}/health/", timeout=PATIENCE_SECONDS).json()
        except requests.ConnectionError:
            return {}

    def wait_for_workers(self):
        self.wait_until(lambda: all(self.health().get(part) for part in ("workers", "scheduler")), "every worker")

    def first_admin_link(self):
        return re.findall(r"Create the first admin at (\S+)", self.log())[-1]

    def query(self, sql):
        """The rows that a statement gives, straight from the installation's database."""
        if url := self.environment.get("DATABASE_URL"):
            connection = psycopg2.connect(url)
        else:
            connection = sqlite3.connect(self.home / "figtriage.sqlite3", timeout=PATIENCE_SECONDS)
        with closing(connection), connection:
            cursor = connection.cursor()
            cursor.execute(sql)
            return cursor.fetchall() if cursor.description else []

    def count(self, rows):
        """count("jobs_job WHERE state = 'failed'")"""
        return self.query(f"SELECT count(*) FROM {rows}")[0][0]
