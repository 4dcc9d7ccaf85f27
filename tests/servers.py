"""Throwaway PostgreSQL, Redis and S3 servers on loopback.

`python -m tests.servers COMMAND...` runs a command with DATABASE_URL naming such a PostgreSQL.
"""

import itertools
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psycopg2
import pytest
import requests

PATIENCE_SECONDS = 300  # long, since a test must pass on a machine that is busy with something else


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition, what, explain=str):
    """Gives the condition's first true value."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}.\n{explain()}"
        time.sleep(0.2)
    return value


def program(name, *folders):
    path = shutil.which(name) or shutil.which(name, path=os.pathsep.join(map(str, folders)))
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {name}, which is not installed.")
    return path


class Server:
    def __init__(self):
        self.port = free_port()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self.process = subprocess.Popen(self.command(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        wait_until(lambda: is_listening(self.port) or self.process.poll() is not None, type(self).__name__)
        assert self.process.poll() is None, f"{self.command()} did not start."

    def stop(self):
        self.process.kill()
        self.process.wait()


class Redis(Server):
    def command(self):
        return [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}"


class S3(Server):
    def command(self):
        return [sys.executable, "-m", "moto.server", "--host", "127.0.0.1", "--port", str(self.port)]

    def new_bucket(self):
        """Gives the settings that use it."""
        url, bucket = f"http://127.0.0.1:{self.port}", "papers"
        requests.put(f"{url}/{bucket}", timeout=PATIENCE_SECONDS).raise_for_status()
        keys = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_DEFAULT_REGION": "us-east-1"}
        return {"FIGTRIAGE_S3_URL": url, "FIGTRIAGE_S3_BUCKET": bucket, "AWS_EC2_METADATA_DISABLED": "true", **keys}


class Postgres(Server):
    def __enter__(self):
        self.pg_ctl = program("pg_ctl", *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
        self.folder, self.numbers = tempfile.mkdtemp(prefix="figtriage-postgres-"), itertools.count()
        self.user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self.user:
            shutil.chown(self.folder, self.user)
        self.control("initdb", "--options=--username=figtriage --auth=trust --encoding=UTF8 --locale=C.UTF-8 --no-sync")
        return super().__enter__()

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def control(self, *arguments):
        options = ["--pgdata=data", "--silent", f"--timeout={PATIENCE_SECONDS}"]
        subprocess.run([self.pg_ctl, *arguments, *options], cwd=self.folder, user=self.user, check=True)

    def start(self):
        self.control("start", "--log=log", f"--options=-h 127.0.0.1 -p {self.port} -k '' -c fsync=off")

    def stop(self):
        """As a crash would."""
        self.control("stop", "--mode=immediate")

    def new_database(self):
        """Gives its URL."""
        server, name = f"postgresql://figtriage@127.0.0.1:{self.port}", f"site{next(self.numbers)}"
        with closing(psycopg2.connect(f"{server}/postgres")) as connection:
            connection.autocommit = True
            connection.cursor().execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"


if __name__ == "__main__":
    with Postgres() as postgres:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"DATABASE_URL": postgres.new_database()}))
