import codecs
import csv
import io

import openpyxl
import pytest
from django.urls import reverse

from classification.models import Origin
from classification.topics.deciding import decide
from curation.listing.export import FORMATS
from curation.visibility import seen_by
from tests.documents.sources.reading import read_records
from tests.factories import add_paper


def exported(topic, name):
    return b"".join(FORMATS[name].export(topic, seen_by(topic)))


@pytest.fixture
def decided(topic):
    for number, verdict in enumerate(["relevant", "irrelevant", "maybe", ""], 1):
        membership = add_paper(topic, pmid=str(number), title=f"β-catenin {number}", is_retracted=number == 2)
        if verdict:
            decide(topic, {membership.pk: verdict}, None, Origin.IMPORTED)
    return {"1": "relevant", "2": "irrelevant", "3": "maybe", "4": ""}


@pytest.mark.parametrize("name", ["csv", "xlsx", "ris", "jsonl"])
def test_decisions_and_retractions_come_back(topic, decided, name):
    records = read_records(exported(topic, name))
    assert {record.pmid: record.decision for record in records} == decided
    assert [record.pmid for record in records if record.flags == ["retracted"]] == ["2"]


def test_asreview_finds_its_label_column_and_its_notes(topic, decided):
    rows = csv.DictReader(io.StringIO(exported(topic, "csv").decode()))
    assert {row["pmid"]: (row["included"], row["retracted"]) for row in rows} == {
        "1": ("1", ""),
        "2": ("0", "yes"),
        "3": ("", ""),
        "4": ("", ""),
    }
    ris = exported(topic, "ris").decode()
    assert ris.count("N1  - ASReview_relevant") == ris.count("N1  - ASReview_irrelevant") == 1
    assert ris.count("KW  - Retracted Publication") == 1


def test_a_decision_that_was_changed_in_another_tool_wins(topic, decided):
    ris = exported(topic, "ris").decode()
    for changed in (ris.replace("ASReview_relevant", "ASReview_irrelevant"), ris.replace("- relevant", "- exclude")):
        assert {record.pmid: record.decision for record in read_records(changed)} == decided | {"1": "irrelevant"}


def test_ris_survives_zotero_which_drops_the_label_and_the_accession_number(topic, decided):
    lines = [line for line in exported(topic, "ris").decode().splitlines() if not line.startswith(("LB", "AN"))]
    saved = "\n".join(f"N1  - <p>{line[6:]}</p>" if line.startswith("N1") else line for line in lines)
    assert {record.pmid: record.decision for record in read_records(saved)} == decided


@pytest.mark.parametrize(
    ("authors", "written"),
    [
        ("Griffin DK; van der Berg É; Alder A Jr", ["Griffin, D.K.", "van der Berg, É.", "Alder, A., Jr"]),
        ("Griffin DK, O'Connor RE.", ["Griffin, D.K.", "O'Connor, R.E."]),
        ("Yang Z., Jiang B., McNamara M.E.", ["Yang, Z.", "Jiang, B.", "McNamara, M.E."]),
        ("Yang, Z. and Dos Santos, H.B.", ["Yang, Z.", "Dos Santos, H.B."]),
        ("Björn A. Blomberg; Ann van Birch", ["Blomberg, Björn A.", "van Birch, Ann"]),
        ("Dos Santos, Ana Maria", ["Dos Santos, Ana Maria"]),
        ("Alder A; Mouse Genome Database Group", ["Alder, A.", "Mouse Genome Database Group"]),
    ],
)
def test_ris_gives_people_surname_first_and_leaves_groups_whole(topic, authors, written):
    add_paper(topic, authors=authors)
    assert [line[6:] for line in exported(topic, "ris").decode().splitlines() if line.startswith("AU")] == written


def test_a_cell_that_xlsx_cuts_says_so(topic):
    add_paper(topic, abstract="𝛃 word " * 6000)
    header, row = openpyxl.load_workbook(io.BytesIO(exported(topic, "xlsx"))).active.values
    cell = row[header.index("abstract")]
    assert "Cut here" in cell and 32_000 < len(cell.encode("utf-16-le")) / 2 <= 32_767


@pytest.mark.parametrize("route", ["export", "api-export"])
def test_a_downloaded_csv_tells_excel_that_it_is_utf8(topic, decided, client_for, route):
    data = b"".join(client_for("viewer").get(reverse(route, args=[topic.pk, "csv"])).streaming_content)
    assert data.startswith(codecs.BOM_UTF8) and "β-catenin".encode() in data
