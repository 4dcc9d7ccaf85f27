import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from documents.sources.identifiers import find_identifiers, identifier_in
from documents.sources.lists import read_identifier_list

SICI = "10.1002/(sici)1097-0177(199901)214:1<1::aid-x>3.0.co;2-e"


def values(text):
    return [identifier.value for identifier in find_identifiers(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("123, 456;789|12\t13 and 14", ["123", "456", "789", "12", "13", "14"]),
        ("PMID: 123 pmid456 PubMed ID 789", ["123", "456", "789"]),
        ("1. 30237511\n2) 30237512", ["30237511", "30237512"]),
        ("pmc123, PMCID: PMC 45, PMC67.2", ["PMC123", "PMC45", "PMC67"]),
        ("(see doi:10.1016/S0140-6736(24)02600-X).", ["10.1016/s0140-6736(24)02600-x"]),
        (f"{SICI};10.1000/b", [SICI, "10.1000/b"]),
        ("https://doi.org/10.1000%2FAbc", ["10.1000/abc"]),
        ("https://pubmed.ncbi.nlm.nih.gov/123/?from_page=5", ["123"]),
        ("https://pmc.ncbi.nlm.nih.gov/articles/PMC99/pdf/main.pdf", ["PMC99"]),
        ("https://europepmc.org/article/MED/55", ["55"]),
        (
            "https://journals.plos.org/plosone/article?id=10.1371/journal.pone.01&type=print",
            ["10.1371/journal.pone.01"],
        ),
        ("https://www.biorxiv.org/content/10.1101/2020.01.01.123456v2.full.pdf", ["10.1101/2020.01.01.123456"]),
        ("Smith J, Nature, 2020, 12, 345. 30237511", ["30237511"]),
        ("123 123 PMID:123", ["123"]),
    ],
)
def test_identifiers_are_found_as_people_paste_them(text, expected):
    assert values(text) == expected


def test_what_is_not_an_identifier_is_reported_with_its_line():
    records = list(read_identifier_list("30237511\n\n3023x511, 30237512"))
    assert [record.pmid for record in records] == ["30237511", "30237512", ""]
    assert records[2].place == "line 3" and "3023x511" in records[2].problem


@pytest.mark.parametrize(
    "cell", ["30237511", "30237511.0", "30,237,511", "3.0237511E+07", "PMID: 30237511", "030237511"]
)
def test_a_spreadsheet_may_spell_a_pmid_in_many_ways(cell):
    assert identifier_in(cell) == ("pmid", "30237511")


@pytest.mark.parametrize("cell", ["3.02375E+07", "0", "123.5", "12345678901", "n/a"])
def test_a_damaged_number_is_never_taken_for_another_paper(cell):
    assert identifier_in(cell) is None


identifier = st.one_of(
    st.integers(1, 99_999_999).map(str),
    st.integers(1, 99_999_999).map("PMC{}".format),
    st.from_regex(r"10\.[0-9]{4,5}/[a-z][a-z0-9._-]{0,12}[a-z0-9]", fullmatch=True),
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(identifier, unique=True, max_size=6), st.sampled_from([" ", ",", "; ", "\n", "\t", " | ", "\r\n"]))
def test_any_list_is_read_back_whatever_separates_it(identifiers, separator):
    assert values(separator.join(identifiers)) == identifiers
