import pytest

from classification.models import Origin
from classification.topics.deciding import decide
from jobs.running import work_off
from tests.curation.sampling.reading import Curator, arrive


@pytest.fixture
def stream(topic):
    """A topic whose imported history backs its cut-off."""
    history = arrive(topic, relevant=25, irrelevant=25)
    decide(topic, history, None, Origin.IMPORTED)
    work_off()
    topic.refresh_from_db()
    return topic


@pytest.fixture
def ann(client_for, topic):
    return Curator(client_for("curator", "ann"), topic)


@pytest.fixture
def lead(client_for, topic):
    return Curator(client_for("admin"), topic)
