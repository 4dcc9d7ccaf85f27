"""Saying what a sheet's labels mean, through `add`, the API and the page; and reading our own exports."""

import csv
import io
from collections import Counter

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse
from playwright.sync_api import expect

from classification.models import Topic
from curation.listing.export import FORMATS
from curation.models import Note
from curation.visibility import seen_by
from tests.browsing import faults_on_a_phone, serious_axe_findings
from tests.curation.intake.reading import counts, decisions
from tests.documents.sources.test_tables import workbook

STATUSES = """PMID,Title,Abstract,gxdStatus,goStatus,Triage date
1,One,Text a,Chosen,Rejected,01/02/2024
2,Two,Text b,Indexed,Not Routed,03/04/2024
3,Three,Text c,Rejected,Chosen,
4,Four,Text d,Not Routed,Routed,
"""


def rows_of(topic, name="csv"):
    return list(csv.DictReader(io.StringIO(b"".join(FORMATS[name].export(topic, seen_by(topic))).decode())))


def standings(topic):
    return Counter((row["decision"], row["stage"]) for row in rows_of(topic))


@pytest.mark.django_db(transaction=True)
def test_add_refuses_an_uncertain_heading_and_then_takes_the_meanings_given(topic, tmp_path, capsys):
    (sheet := tmp_path / "sheet.csv").write_text("PMID,Title,Abstract,Off topic\n1,A,a,Y\n2,B,b,N\n3,C,c,later")
    with pytest.raises(CommandError):
        call_command("add", "--topic", topic.name, str(sheet))
    assert "--relevant" in capsys.readouterr().err and not topic.current_memberships.exists()
    with pytest.raises(CommandError, match="both relevant and maybe"):
        call_command("add", "--topic", topic.name, "--relevant", "N", "--maybe", "n", str(sheet))
    call_command("add", "--topic", topic.name, "--relevant", "no,n", "--irrelevant", "y", str(sheet))
    assert "Y: irrelevant, 1 row; N: relevant, 1 row; later: undecided, 1 row" in capsys.readouterr().err
    assert decisions(topic) == {"1": "irrelevant", "2": "relevant", "3": ""}


def test_the_api_fills_two_topics_from_one_sheet(topic, client_for, work):
    client, other = client_for("admin"), Topic.objects.create(name="GO")
    upload = {"files": [SimpleUploadedFile("sheet.csv", STATUSES.encode())], "also_to": [other.pk], "preview": True}
    first = client.post(f"/api/topics/{topic.pk}/imports/", upload).json()
    work()
    meanings = {"relevant": ["Chosen", "Indexed"], "irrelevant": ["Rejected"], "labels_as_stages": True}
    for one, column in zip(
        ({"id": first["id"], "topic": topic.pk}, *first["others"]), ("gxdStatus", "goStatus"), strict=True
    ):
        address = f"/api/topics/{one['topic']}/imports/{one['id']}/"
        (source,) = client.get(address).json()["sources"]
        given = {"source": source["id"], "label_column": column, "date_order": "day-first", **meanings}
        client.post(f"{address}columns/", given, "application/json")
    work()
    assert standings(topic) == {
        ("relevant", "Chosen"): 1,
        ("relevant", "Indexed"): 1,
        ("irrelevant", ""): 1,
        ("", ""): 1,
    }
    assert decisions(other) == {"1": "irrelevant", "2": "", "3": "relevant", "4": ""}
    assert {row["decided_at"][:10] for row in rows_of(topic) if row["pmid"] == "1"} == {"2024-02-01"}
    assert "Chosen: relevant, 1 row" in client.get(address).json()["sources"][0]["remarks"][0]


def test_the_page_has_a_choice_for_each_sheet_and_can_turn_a_meaning_around(topic, client_for, work):
    book = workbook(
        a=[["Title", "Exclude"], ["One", "Y"], ["Two", "N"]], b=[["Title", "Triage"], ["Three", "Selected"]]
    )
    client = client_for("curator")
    report = client.post(
        reverse("intake:add", args=[topic.pk]), {"text": "", "files": [SimpleUploadedFile("book.xlsx", book)]}
    ).url
    work()
    confirm = reverse("intake:confirm-columns", args=[topic.pk, topic.imports.get().sources.get().pk])
    chosen = {"label_column": "Exclude", "meaning_0_0_0": "maybe", "label_column_1": "Triage"}
    assert "Say what is meant by “Selected”" in client.post(confirm, chosen, follow=True).text
    client.post(confirm, chosen | {"meaning_1_0_0": "relevant"})
    work()
    assert decisions(topic, "title") == {"One": "maybe", "Two": "relevant", "Three": "relevant"}
    assert "Y: maybe, 1 row" in client.get(report).text


def test_the_page_asks_what_words_and_dates_mean(topic, page_for, work, tmp_path):
    (tmp_path / "sheet.csv").write_text(STATUSES)
    page = page_for("curator")
    page.goto(reverse("intake:add", args=[topic.pk]))
    page.get_by_label("Choose files").set_input_files(tmp_path / "sheet.csv")
    expect(page.get_by_text("Reading sheet.csv")).to_be_visible()
    work()
    page.get_by_role("radio", name="gxdStatus").check()
    page.get_by_role("radio", name="The month").check()
    page.get_by_role("button", name="Import 4 rows").click()
    expect(page.get_by_role("combobox", name="Chosen")).to_be_focused()
    expect(page.get_by_role("combobox", name="Rejected")).to_have_value("irrelevant")
    for word, meaning in {"Chosen": "relevant", "Indexed": "relevant", "Not Routed": "undecided"}.items():
        page.get_by_role("combobox", name=word).select_option(meaning)
    page.get_by_role("checkbox", name="as its stage").check()
    assert serious_axe_findings(page) == [] and faults_on_a_phone(page) == []
    page.get_by_role("button", name="Import 4 rows").click()
    expect(page.get_by_text("Reading sheet.csv")).to_be_visible()
    work()
    expect(page.get_by_text("Indexed: relevant, 1 row")).to_be_visible()
    assert standings(topic) == {
        ("relevant", "Chosen"): 1,
        ("relevant", "Indexed"): 1,
        ("irrelevant", ""): 1,
        ("", ""): 1,
    }
    assert {row["decided_at"][:10] for row in rows_of(topic) if row["pmid"] == "1"} == {"2024-01-02"}


HISTORY = """PMID,Title,Abstract,Decision,Accession,Curator,Date,Reason,Stage,Assignee,Priority,Tags,Notes
1,One,Text a,include,MGI:1,Zoë,2024-03-25,,Indexed,Bo,high,limb; sox9,"=See figure 2, then 3"
2,Two,Text b,exclude,MGI:2,Bo,2023-01-02 10:30,No mice,,,,,
3,Three,Text c,maybe,,,,,,,,eye,
4,Four,Text d,,MGI:4,,,,,,,,Ask Bo
"""
TOLD = ("decision", "accession", "decided_by", "decided_at", "reason", "stage", "assignee", "priority", "tags", "notes")


def told(topic):
    return {row["pmid"]: [" ".join(row[name].split()) for name in TOLD] for row in rows_of(topic)}


@pytest.mark.parametrize("name", ["csv", "xlsx", "ris", "jsonl"])
def test_an_export_comes_back_whole_and_doubles_nothing(add, topic, name):
    add(HISTORY.encode())
    Note.objects.create(membership=topic.memberships.get(paper__pmid="4"), text="Bo says\nyes")
    before, exported = told(topic), b"".join(FORMATS[name].export(topic, seen_by(topic)))
    assert all(before["1"][:4] + before["1"][5:]) and before["2"][4] == "No mice"
    assert counts(add(exported, to=(other := Topic.objects.create(name="Other")))) == {"added": 4}
    assert counts(add(exported)) == {"already_here": 4}
    assert told(other) == told(topic) == before


def test_each_article_of_a_pmc_set_becomes_a_paper(add, topic):
    title = "<title-group><article-title>{}</article-title></title-group>"
    article = f"<article><front><article-meta>{title}</article-meta></front></article>"
    add(
        f"<pmc-articleset>{article.format('Limb buds')}{article.format('The lens')}</pmc-articleset>".encode(),
        "set.xml",
    )
    assert set(decisions(topic, "title")) == {"Limb buds", "The lens"}
