import uuid
from datetime import UTC, datetime

import pytest
from django.core.exceptions import ValidationError

from curation.intake.merging.merges import merge
from curation.routing.handling import add_stages, set_handling, undo_handling
from curation.routing.models import Change, Handling
from tests.factories import add_paper


def test_each_change_is_recorded_once_and_stays(topic, person):
    paper, ann = add_paper(topic), person("curator", "Ann")
    assert set_handling(topic, "stage", {paper.pk: "In  Progress"}, ann.pk) == 1
    assert set_handling(topic, "stage", {paper.pk: "in progress"}, ann.pk) == 0
    set_handling(topic, "assignee", {paper.pk: "ann"}, ann.pk)
    assert list(paper.changes.order_by("pk").values_list("value", flat=True)) == ["in progress", "Ann"]
    assert paper.handling.staged_at
    with pytest.raises(TypeError):
        Change.objects.all().delete()


def test_a_sheets_stage_has_its_own_date_or_none(topic):
    dated, undated, day = add_paper(topic), add_paper(topic), datetime(2019, 10, 21, tzinfo=UTC)
    stages = dict.fromkeys([dated.pk, undated.pk], "curated")
    set_handling(topic, "stage", stages, None, imported=True, dates={dated.pk: day})
    assert (dated.handling.staged_at, undated.handling.staged_at) == (day, None)


def test_an_unknown_stage_is_refused_until_it_is_added(topic):
    paper = add_paper(topic)
    with pytest.raises(ValidationError, match="to curate, in progress, curated"):
        set_handling(topic, "stage", {paper.pk: "Indexed"}, None)
    add_stages(topic, ["Indexed", "CURATED", ""])
    assert topic.stage_names == ["to curate", "in progress", "Indexed", "curated"]


def test_undoing_spares_what_was_changed_since(topic):
    one, other, batch = add_paper(topic), add_paper(topic), uuid.uuid4()
    set_handling(topic, "priority", {one.pk: "low"}, None)
    set_handling(topic, "priority", {one.pk: "high", other.pk: "high"}, None, batch=batch)
    set_handling(topic, "priority", {other.pk: "normal"}, None)
    assert (undo_handling(topic, batch, None), undo_handling(topic, batch, None)) == (1, 0)
    assert (one.handling.priority, other.handling.priority) == ("low", "")


def test_a_paper_merged_meanwhile_is_followed(topic):
    kept, absorbed = add_paper(topic), add_paper(topic)
    merge(kept.paper_id, absorbed.paper_id)
    set_handling(topic, "accession", {absorbed.pk: "MGI:1"}, None)
    assert Handling.objects.get(accession="MGI:1").pk == kept.pk
