import csv
import io

import pytest

from classification.models import Topic


@pytest.fixture
def listed(topic):
    """listed(client, "sort=stage") gives the PMIDs of a list, as one string."""

    def read(client, query=""):
        page = client.get(f"/topics/{topic.pk}/queue/?{query}")
        assert not page.context["filter"].errors
        return "".join(row.paper.pmid for row in page.context["rows"])

    return read


@pytest.fixture
def exported(topic):
    def read(client, topic=topic):
        text = b"".join(client.get(f"/topics/{topic.pk}/queue/export/csv/")).decode("utf-8-sig")
        return {row["pmid"]: row for row in csv.DictReader(io.StringIO(text, newline=""))}

    return read


@pytest.fixture
def tumours(db):
    return Topic.objects.create(name="Tumours", description="Tumours in mice")
