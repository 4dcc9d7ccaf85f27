from datetime import UTC, datetime

import pytest

from documents.sources.records import History, UnreadableFile
from documents.sources.sheets import grids
from documents.sources.sheets.labelling import Unsettled
from tests.documents.sources.reading import read_records, reading_of
from tests.documents.sources.test_tables import workbook


def sheet(heading, *labels):
    return f'PMID,"{heading}"\n' + "".join(f"{30237511 + number},{label}\n" for number, label in enumerate(labels))


def decisions(given, **choices):
    return [record.decision for record in read_records(given, **choices)]


@pytest.mark.parametrize(
    "heading",
    [
        "Exclude (Y/N)",
        "is_excluded",
        "isExcluded",
        "To exclude",
        "Irrelevant?",
        "Not relevant",
        "REJECT",
        "discard_flag",
    ],
)
def test_yes_under_a_plainly_negative_heading_is_irrelevant(heading):
    assert decisions(sheet(heading, "Y", "N", 1, "FALSE")) == ["irrelevant", "relevant"] * 2


@pytest.mark.parametrize(
    "heading", ["Include (yes/no)", "is_relevant", "label_included", "Label", "Final decision", "Keep?"]
)
def test_yes_under_a_plainly_positive_heading_is_relevant(heading):
    assert decisions(sheet(heading, "yes", 0)) == ["relevant", "irrelevant"]


@pytest.mark.parametrize(
    "heading",
    [
        "Off topic",
        "Skip",
        "GXD",
        "Not included",
        "Include/Exclude",
        "Label (1=exclude)",
        "Screened",
        "Triage",
        "排除",
        "!keep",
    ],
)
def test_under_any_other_heading_the_user_says_what_yes_means(heading):
    for choices in ({}, {"label_column": heading}):
        with pytest.raises(Unsettled, match="--relevant"):
            decisions(sheet(heading, "Y", "N"), **choices)
    assert decisions(sheet(heading, "Y", "N"), meanings={"n": "relevant", "y": "irrelevant"}) == [
        "irrelevant",
        "relevant",
    ]
    assert decisions(sheet(heading, "Y", "N"), label_column="none") == ["", ""]


@pytest.mark.parametrize("labels", [(1, 2), (1, 0, -1), (0, 1, 2)])
def test_numbers_on_another_scale_are_not_guessed(labels):
    with pytest.raises(Unsettled, match="“1”"):
        decisions(sheet("label", *labels))


def test_the_mapping_is_told():
    assert reading_of(sheet("Exclude", "Y", "y", "N", "")).remarks == [
        "Label column “Exclude”. Y: irrelevant, 2 rows; N: relevant, 1 row; empty: undecided, 1 row."
    ]


@pytest.mark.parametrize("heading", ["Triage", "GXD"])
def test_a_teams_own_words_are_pointed_out_until_they_are_explained(heading):
    given = sheet(heading, "Selected", "not_routed", "Indexed", "Pending")
    unexplained = reading_of(given)
    assert not any(record.decision for record in unexplained.records)
    assert f"“{heading}”" in unexplained.remarks[0] and "--relevant" in unexplained.remarks[0]
    meanings = {"selected": "relevant", "Indexed": "relevant", "Not Routed": "irrelevant"}
    records = read_records(given, meanings=meanings, labels_as_stages=True)
    assert [(one.decision, one.history.stage, one.problem) for one in records] == [
        ("relevant", "Selected", ""),
        ("irrelevant", "", ""),
        ("relevant", "Indexed", ""),
        ("", "", ""),
    ]


def test_labels_that_no_column_holds_are_refused():
    with pytest.raises(Unsettled, match="“keep”, “discard”"):
        decisions(sheet("Triage", "keep", "discard"), meanings={"kept": "relevant"})


def test_each_sheet_of_a_workbook_has_its_own_columns():
    book = workbook(
        old=[["PMID", "Include"], [30237511, "yes"]],
        new=[["Exclude?", "DOI"], ["yes", "10.1000/a"]],
        waiting=[["Title", "PMID"], ["Limbs", 31072831]],
    )
    assert decisions(book) == ["relevant", "irrelevant", ""]
    named = reading_of(book, "Include")
    assert [record.decision for record in named.records] == ["relevant", "", ""]
    assert "Sheet “new”: Column “Exclude?”" in named.remarks[1]


@pytest.mark.parametrize(
    ("header", "rows", "expected"),
    [
        (
            "(internal) id,title,consensus,ann",
            ["7,A,1,1", "8,B,-1,-1", "9,C,0,0", "6,D,o,"],
            ["relevant", "irrelevant", "maybe", ""],
        ),
        ("title,included,asreview_ranking", ["A,1,1", "B,0,2", "C,-1,3"], ["relevant", "irrelevant", ""]),
        ("title,included,asreview_prior,asreview_label", ["A,0,1,1", "B,1,0,0"], ["relevant", "irrelevant"]),
        ('"title" "abstract" "included"', ['"1" "A b" NA 1', '"2" "C d" "Text" NA'], ["relevant", ""]),
    ],
    ids=["Abstrackr", "ASReview 1", "ASReview 2", "R"],
)
def test_screening_tools_own_scales_are_known(header, rows, expected):
    records = read_records("\n".join([header, *rows]))
    assert [record.decision for record in records] == expected and not any(record.problem for record in records)
    assert not any(record.abstract == "NA" or record.pmid for record in records)


@pytest.mark.parametrize("total", ["Total,,2", "TOTAL (n=2),,", "Sum:,61310342,2", "Grand total,2,2"])
def test_a_total_is_no_paper(total):
    reading = reading_of(f"Title,PMID,Included\nTotal synthesis,,1\nLimbs,31072831,1\n{total}")
    assert [record.title for record in reading.records] == ["Total synthesis", "Limbs"] and "Row 4" in reading.remarks[
        0
    ]


def test_the_stated_limits_hold(monkeypatch):
    wide = [["PMID", *["x"] * 499, "label"], ["30237511", *[""] * 499, "1"]]
    for given in ("\n".join(map(",".join, wide)), workbook(wide=wide)):
        with pytest.raises(UnreadableFile, match="Row 1 has more than 500 columns"):
            read_records(given)
    with pytest.raises(UnreadableFile, match="Row 2 has a cell of more than 1,000,000"):
        read_records('title,abstract,label\nA,"' + "Some, words.\n" * 80_000 + '",1')
    monkeypatch.setattr(grids, "MAX_ROWS", 3)
    with pytest.raises(UnreadableFile, match="more than 3 rows"):
        read_records(workbook(one=[["PMID"], [30237511]], two=[["PMID"], [31072831]]))


def test_a_sheet_brings_its_history():
    header = "Our ID,PMID,Decision,Curator,Date,Stage,Assigned to,Tags,Comments"
    (record,) = read_records(
        f'{header}\nMGI:5600001,30237511,keep,Zoë,25/03/2024,Indexed,Bo,"limb, Sox9","Fig. 2\nand 3"'
    )
    assert record.history == History(
        accession="MGI:5600001",
        decided_by="Zoë",
        decided_at=datetime(2024, 3, 25),
        stage="Indexed",
        assignee="Bo",
        tags=("limb", "Sox9"),
        notes="Fig. 2\nand 3",
    )
    assert record.year is None


def test_a_databases_notes_and_dates_are_no_history():
    (record,) = read_records("Title,Date,Notes,Manual Tags,a,b,c,d,e\nLimbs,2020-03-01,Cited by: 3,limb,,,,,")
    assert (record.history, record.year) == (History(), 2020)


def dates(*cells, **choices):
    reading = reading_of(
        "PMID,Date\n" + "".join(f'{30237511 + n},"{cell}"\n' for n, cell in enumerate(cells)), **choices
    )
    return [record.history.decided_at for record in reading.records], " ".join(reading.remarks)


@pytest.mark.parametrize(
    "cell", ["2024-02-01", "2024/02/01", "1 Feb 2024", "February 1, 2024", "01-Feb-24", "45323", "20240201"]
)
def test_a_date_that_names_one_day_is_read(cell):
    assert dates(cell)[0] == [datetime(2024, 2, 1)]


def test_the_column_shows_whether_the_day_comes_first_or_else_the_user_says():
    assert dates("01/02/2024", "25/03/2024")[0][0] == datetime(2024, 2, 1)
    assert dates("01/02/2024", "03/25/2024")[0][0] == datetime(2024, 1, 2)
    assert dates("01.02.24", date_order="day-first")[0] == [datetime(2024, 2, 1)]
    assert dates("2024-02-01T10:00:00Z")[0] == [datetime(2024, 2, 1, 10, tzinfo=UTC)]
    for cells in (["01/02/2024"], ["01/02/2024", "25/03/2024", "03/25/2024"]):
        found, remark = dates(*cells)
        assert not any(found) and "01/02/2024" in remark and "--date-order" in remark


@pytest.mark.parametrize("cell", ["2024", "March 2024", "soon", "2999-01-01", "31/02/2024"])
def test_what_names_no_past_day_is_left_out_with_a_word(cell):
    found, remark = dates(cell)
    assert found == [None] and cell in remark


def test_a_wide_sheets_groups_are_offered_but_not_guessed():
    given = "PMID,GXD,a,b,c,d,e,f,g\n30237511,1,,,,,,,\n31072831,0,,,,,,,"
    assert decisions(given) == ["", ""] and "“GXD”" in reading_of(given).remarks[0]
    assert decisions(given, meanings={"1": "relevant"}) == ["relevant", ""]


def test_positive_answers_a_heading_that_asks_to_exclude():
    assert decisions(sheet("Irrelevant", "pos", "neg")) == ["irrelevant", "relevant"]
    assert decisions(sheet("Triage", "positive", "negative")) == ["relevant", "irrelevant"]


def test_abstrackrs_consensus_is_known_by_its_scale():
    given = "citation_id,title,consensus,ann,bo\n1,One,1,1,1\n2,Two,-1,-1,-1\n3,Three,0,0,1"
    assert decisions(given) == ["relevant", "irrelevant", "maybe"]


def test_a_label_with_a_question_mark_is_no_decision():
    assert decisions(sheet("Decision", "exclude?", "exclude", "include")) == ["", "irrelevant", "relevant"]


def test_the_decision_on_the_full_text_is_not_passed_over_for_that_on_the_abstract():
    both = "PMID,Abstract screening,Full text decision,Full text\n1,include,exclude,yes\n2,include,include,no"
    with pytest.raises(Unsettled, match="“Abstract screening”, “Full text decision”"):
        read_records(both)


def test_a_question_mark_leaves_a_maybe_a_maybe():
    assert decisions(sheet("Decision", "Maybe?", "unsure??", "include")) == ["maybe", "maybe", "relevant"]
