"""A real team's sheet, with a status for each of its groups."""

import csv
from collections import Counter
from pathlib import Path

import pytest
from django.core.management import call_command

from classification.models import Topic
from curation.routing.stages import checked_stages
from curation.topics import update_topic
from curation.visibility import with_handling
from documents.models import Paper
from tests.literature import Article

SHEET = Path(__file__).resolve().parents[4] / "shared/imports/mgi_triage_predictions_2019.txt"
GROUPS = ("ap", "gxd", "go", "tumor")
STAGES = ("Chosen", "Indexed", "Full-coded")
STANDINGS = {stage: ("relevant", stage) for stage in STAGES} | {"Rejected": ("irrelevant", "")}


@pytest.mark.slow
@pytest.mark.skipif(not SHEET.exists(), reason="needs MGI's sheet in ../shared")
def test_one_import_fills_four_topics_with_each_status(db, literature):
    rows = {row["ID"]: row for row in csv.DictReader(SHEET.read_text().splitlines(), delimiter="|")}
    literature.articles = [Article(pmid, f"Paper {pmid}") for pmid in rows]
    topics = [word for group in GROUPS for word in ("--topic", group, "--label-column", f"{group}Status")]
    call_command("add", SHEET, *topics, "--relevant", ",".join(STAGES), "--irrelevant=Rejected", "--labels-as-stages")

    assert Paper.objects.count() == len(rows)
    for group in GROUPS:
        topic = Topic.objects.get(name=group)
        update_topic(topic, {"stages": checked_stages("\n".join(STAGES), topic)})  # as the manual says to
        stored = with_handling(topic.current_memberships, topic, None).values_list("paper__pmid", "decision", "stage")
        told = [(pmid, *STANDINGS.get(row[f"{group}Status"], ("", ""))) for pmid, row in rows.items()]
        assert Counter(stored) == Counter(told)
