import csv
import io
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from documents.sources.records import UnreadableFile
from documents.sources.sheets.labelling import Unsettled
from tests.documents.sources.reading import read_records, reading_of

SHEET = "pmid,title,label\n30237511,Café cells,1\n31072831,Naïve cells,0\n31248985,Other cells,\n"
EXPECTED = [
    ("30237511", "Café cells", "relevant"),
    ("31072831", "Naïve cells", "irrelevant"),
    ("31248985", "Other cells", ""),
]


def decisions(text, **options):
    return [(record.identifier, record.decision) for record in read_records(text.encode(), **options)]


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


SAVED_AS = {
    "clean": SHEET.encode(),
    "semicolons": SHEET.replace(",", ";").encode(),
    "tabs and CRLF": SHEET.replace(",", "\t").replace("\n", "\r\n").encode(),
    "BOM": SHEET.encode("utf-8-sig"),
    "UTF-16": SHEET.encode("utf-16"),
    "Windows-1252": SHEET.encode("cp1252"),
    "title row": f"Triage, 2019\nPMIDs\n\n{SHEET}".encode(),
    "blank rows": SHEET.replace("\n", "\n,,\n\n").encode(),
    "Markdown": SHEET.replace(",", " | ").replace("label\n", "label\n--- | --- | ---\n").encode(),
    "letter case": SHEET.replace("pmid,title,label", "PubMed ID,TITLE,Label").replace(",1\n", ",YES\n").encode(),
    "prefixes": SHEET.replace("\n3", "\nPMID: 3").encode(),
    "decimals": SHEET.replace("11,", "11.0,").replace(",0\n", ",0.0\n").encode(),
    "repeated header": SHEET.replace("\n31248985", "\npmid,title,label\n31248985").encode(),
    "stray quote": SHEET.replace("Café", '"Café').encode(),
    "XLSX": workbook(notes=[["Screened in", 2019]], papers=[["Triage"], [], *csv.reader(SHEET.splitlines())]),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_sheet_reads_the_same_however_it_was_saved(form):
    records = read_records(SAVED_AS[form])
    assert [(record.pmid, record.title, record.decision) for record in records] == EXPECTED
    assert not any(record.problem for record in records)


@pytest.mark.parametrize(
    "words", ["1/0", "yes/no", "Include/Exclude", "keep/discard", "POSITIVE/NEGATIVE", "relevant/irrelevant"]
)
@pytest.mark.parametrize(
    "layout", ["Paper,Class\n30237511,{}\n31072831,{}", "30237511\t{}\n31072831\t{}", "30237511 {}\n31072831 {}"]
)
def test_labels_are_found_under_a_plain_heading_or_none(words, layout):
    assert decisions(layout.format(*words.split("/"))) == [("30237511", "relevant"), ("31072831", "irrelevant")]


def test_yes_under_exclude_means_irrelevant():
    assert decisions("id,pmid,Exclude?\n1,30237511,yes") == [("30237511", "irrelevant")]


def test_where_two_columns_could_be_the_label_the_user_chooses():
    sheet = "ID|Pred Class|True Class\n30237511|keep|discard"
    with pytest.raises(Unsettled, match=r"Pred Class.*True Class"):
        decisions(sheet)
    assert decisions(sheet, label_column="true class") == [("30237511", "irrelevant")]
    assert decisions(sheet, label_column="none") == [("30237511", "")]
    with pytest.raises(UnreadableFile, match="no column “Class”"):
        decisions(sheet, label_column="Class")


def test_an_unknown_label_or_identifier_is_reported_with_its_row():
    records = read_records(b"Title row\npmid,include\n1,yes\n2,dunno\n3.02375E+07,what")
    assert [(record.pmid, record.place) for record in records if record.problem] == [("2", "row 4"), ("", "row 5")]
    assert "dunno" in records[1].problem and "rounded" in records[2].problem


def test_a_tools_own_numbering_is_not_a_pmid_and_counts_are_not_labels():
    (record,) = read_records(b"ID,Title,Issue,Cited by\n10219919,Some paper,1,0")
    assert (record.pmid, record.title, record.decision) == ("", "Some paper", "")


def test_a_list_under_a_heading_may_have_several_identifiers_on_a_line():
    assert decisions("PMIDs\n123, 456\n789") == [("123", ""), ("456", ""), ("789", "")]


def test_row_numbers_are_not_pmids_and_a_crowded_cell_is_reported():
    assert decisions("1,30237511\n2,30237512\n3,30237513") == [(f"3023751{n}", "") for n in (1, 2, 3)]
    assert "several" in read_records(b"pmid,label\nPMID:1 PMID:2,yes")[0].problem
    assert "several" in read_records(b'pmid,label\n27452273,no\n"27452274, 22737085",yes')[1].problem


def test_no_sheet_or_column_of_papers_is_passed_over():
    book = workbook(labelled=[["pmid", "label"], [30237511, 1]], more=[[31072831], [31248985]], totals=[["All", 3]])
    assert [record.pmid for record in read_records(book)] == ["30237511", "31072831", "31248985"]
    with pytest.raises(UnreadableFile, match="one column"):
        decisions("Relevant,Irrelevant\n30237511,31072831")


def test_an_export_reads_back_with_its_decisions():
    header = "rank,score,decision,pmid,pmcid,doi,title,abstract,journal,year,figures,tags"
    records = read_records(
        f"{header}\n1,1.0,maybe,5,PMC7,10.1000/a,'-1 frameshifts,'=x,J,2020,1,\n2,0,,,,,B,,,,0,".encode()
    )
    assert [(record.title, record.decision) for record in records] == [("-1 frameshifts", "maybe"), ("B", "")]
    assert (records[0].pmid, records[0].pmcid, records[0].doi, records[0].abstract) == ("5", "PMC7", "10.1000/a", "=x")


words = st.text(st.sampled_from("ab é,;\"|\t\n'"), max_size=12).map(lambda text: f"T{text}t")


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(st.tuples(st.integers(1, 10**8), words, st.booleans()), min_size=1, max_size=5), st.sampled_from(",;\t|")
)
def test_any_written_sheet_is_read_back(rows, delimiter):
    written = io.StringIO()
    csv.writer(written, delimiter=delimiter).writerows([("pmid", "title", "label"), *rows])
    read = [(int(record.pmid), record.title, record.label) for record in read_records(written.getvalue().encode())]
    assert read == [(pmid, " ".join(title.split()), label) for pmid, title, label in rows]


pieces = [
    "pmid",
    "title",
    "label",
    "12",
    "yes",
    "10.1000/",
    "PMC",
    "TY  - ",
    "<",
    "{",
    '"',
    ",",
    ";",
    "\n",
    " ",
    "\0",
    ")",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(pieces), max_size=14).map("".join))
def test_any_text_gives_papers_or_a_clear_refusal(text):
    with suppress(UnreadableFile):
        assert any(record.identifier or record.has_content for record in read_records(text.encode()))


@pytest.mark.parametrize(
    "text",
    [
        "PMID,Include\n30237511,yes\n\nPMID,Exclude\n30237512,yes",
        "PMID,Include\n30237511,yes\nDOI,Exclude\n10.1000/a,yes",
        "PMID,Label\n30237511,yes\n\nPMID,Title,Label\n30237512,Limbs,no",
    ],
)
def test_a_second_table_is_not_read_by_the_first_ones_headings(text):
    with pytest.raises(UnreadableFile, match="another table"):
        read_records(text)


@pytest.mark.parametrize("heading", ["PubMed ID (PMID)", "PubMed No.", "PMID number", "MEDLINE ID"])
def test_pmids_beside_titles_and_dois_are_found_under_other_headings(heading):
    assert read_records(f"{heading},DOI,Title\n30237511,,Limbs")[0].pmid == "30237511"


def test_a_rounded_pmid_is_reported_even_beside_a_title():
    (record,) = read_records("PMID,Title,Label\n3.02E+07,Limbs,yes")
    assert "rounded" in record.problem and (record.title, record.decision) == ("Limbs", "relevant")


@pytest.mark.parametrize(
    "text",
    [
        '"PMID","label"\n"1",30237511,1\n"2",30237512,0',
        "PMID,Label\n30237511,1\npmid,label,\n30237512,0",
        "PMID,Found by,Label\n,DOI,\n30237511,PMID,1\n30237512,PMID,0",
    ],
)
def test_one_table_is_not_taken_for_two(text):
    assert [record.label for record in read_records(text) if record.pmid] == [1, 0]


def test_a_hidden_sheet_is_left_out_with_a_remark():
    book = openpyxl.Workbook()
    for sheet, pmid in ((book.active, 30237511), (book.create_sheet("Last year"), 30237512)):
        sheet.append(["PMID", "Label"])
        sheet.append([pmid, "include"])
    book["Last year"].sheet_state = book.create_sheet("Empty").sheet_state = "hidden"
    book.save(saved := io.BytesIO())
    reading = reading_of(saved.getvalue())
    assert [record.pmid for record in reading.records] == ["30237511"]
    assert "Hidden sheets were not read: “Last year”." in reading.remarks
