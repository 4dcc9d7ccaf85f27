"""Input that a database would refuse, or that differs from other input only in its spelling."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from classification.models import Topic
from curation.intake.imports.sources import resume_source
from documents.sources.sheets.labelling import Choices
from tests.curation.intake.reading import counts, decisions
from tests.factories import add_paper


@pytest.mark.parametrize("junk", [r"\u0000", r"\ud800", "%00"])
def test_an_unstorable_character_in_a_doi_spoils_no_file(add, topic, junk):
    add(f'{{"doi": "10.1000/a{junk}", "title": "A"}}\n{{"doi": "10.1000/b", "title": "B"}}'.encode())
    assert decisions(topic, "doi") == {"10.1000/a": "", "10.1000/b": ""}


def test_an_unstorable_character_in_a_heading_spoils_no_report(add):
    assert "no column “verdict”" in add(b"pmid,title,a\0b\n1,A,x", label_column="verdict").rows.get().problem


@pytest.mark.parametrize("heading", ["Relevant?", "Relevant " + "to us " * 50 + "now"], ids=["alike", "long"])
def test_the_chosen_label_column_is_the_one_that_is_read(add, work, topic, heading):
    this_import = add(f"pmid,title,Relevant,{heading}\n1,A,no,yes".encode())
    resume_source(this_import.sources.get(), {"": Choices(heading, {"yes": "relevant"})})
    work()
    assert counts(this_import) == {"added": 1} and decisions(topic) == {"1": "relevant"}


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("typed", ["ÉTUDE  Β", "e\u0301tude β"])
def test_a_topic_has_one_name_however_it_is_typed(topic, client_for, tmp_path, typed):
    Topic.objects.update(name="Étude  β")
    (tmp_path / "set.jsonl").write_text('{"title": "A", "abstract": "B"}')
    call_command("add", "--topic", typed, str(tmp_path / "set.jsonl"))
    assert topic.current_memberships.count() == 1
    admin = client_for("admin")
    for url in (reverse("api-topics"), reverse("new-topic")):
        reply = admin.post(url, {"name": typed, "description": "Mice", "target_recall": 90})
        assert "Another topic has this name" in reply.text


def test_a_tag_is_measured_as_it_is_stored(topic, client_for):
    url = reverse("api-tags", args=[topic.pk, add_paper(topic).paper_id])
    assert client_for("curator").put(url, {"tags": ["İ" * 50]}, "application/json").status_code == 400


@pytest.mark.parametrize(
    ("data", "options", "limit"),
    [
        ({"text": "1234567 " * 400_000}, {"content_type": "application/json"}, "2.5 MB"),
        ({"text": "1234567 " * 400_000}, {}, "2.5 MB"),
        ({"files": [SimpleUploadedFile(f"{number}.txt", b"1") for number in range(501)]}, {}, "500 files"),
    ],
    ids=["JSON", "form", "files"],
)
def test_an_oversize_request_is_told_its_limit(topic, client_for, data, options, limit):
    reply = client_for("curator").post(f"/api/topics/{topic.pk}/imports/", data, **options)
    assert reply.status_code == 413 and limit in reply.json()["detail"] and not topic.imports.exists()
