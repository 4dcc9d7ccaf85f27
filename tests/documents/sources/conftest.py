from pathlib import Path

import pytest

from documents.sources.services.transport import Service
from tests.literature import serving_literature

SHARED = Path(__file__).resolve().parents[4] / "shared"


@pytest.fixture
def literature():
    with serving_literature() as server:
        yield server


@pytest.fixture
def service(literature):
    def connect(name, **options):
        return Service(name, f"{literature.url}/{name}/", lambda: None, backoff_seconds=0, **options)

    return connect


@pytest.fixture
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the recorded replies and sample files in ../shared")
    return SHARED
