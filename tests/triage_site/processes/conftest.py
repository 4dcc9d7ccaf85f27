import shutil
from types import SimpleNamespace

import pytest

from tests.installation import REPOSITORY
from tests.servers import Postgres, Redis


@pytest.fixture(scope="package")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="package")
def redis():
    with Redis() as server:
        yield server


@pytest.fixture(scope="module", params=["embedded", "server"])
def mode(request):
    """The settings for SQLite and its broker, or for PostgreSQL and Redis with the servers themselves."""
    if request.param == "embedded":
        return SimpleNamespace(settings={}, postgres=None, redis=None)
    postgres, redis = request.getfixturevalue("postgres"), request.getfixturevalue("redis")
    settings = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
    return SimpleNamespace(settings=settings, postgres=postgres, redis=redis)


@pytest.fixture
def source_copy(tmp_path):
    return shutil.copytree(REPOSITORY, tmp_path / "source", ignore=shutil.ignore_patterns(".*", "__pycache__", "build"))
