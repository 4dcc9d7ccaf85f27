import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from documents.sources.records import UnreadableFile
from tests.documents.sources.reading import read_records, reading_of

A, B, C, D = "25227738", "24244394", "26885420", "25589057"
LANCET = "10.1016/s0140-6736(20)30183-5"


def papers(text):
    return [record.identifier for record in read_records(text) if record.identifier]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Hello, please add these\n{A}, {B}\n{C}, {D}", [A, B, C, D]),
        (f"Hi Anna; two more\n{A}; PMC77\n10.1000/a; {B}\nThanks, Bo", [A, "PMC77", "10.1000/a", B]),
        (f"Please add {A}, and these\n{B}, from Anna\n{C}, from Bo", [A, B, C]),
        (f"PMIDs, as promised\n{A}, {B}, {C}\n{D}", [A, B, C, D]),
        (f"PMIDs, DOIs\n{A}, {B}, 10.1000/a\n{C}", [A, B, "10.1000/a", C]),
        (f"pmid, doi\n{A}, {B}", [A, B]),
        (f"pmid, doi\n{A}, 10.1000/a", [A]),
        (f"Hi,\n{A}\n{B}\nAnn Lee\nWeizmann Institute, Rehovot 7610001\nPhone +49 30 94062345", [A, B]),
        (f"{A} Mobile phone use in 2 cities\n{B} Road salt, a study from a university", [A, B]),
        (f"Also {A}\nPMID\n{B}\n{C}", [A, B, C]),
        (f"PMCIDs:\nPMC7529449\nPMIDs:\n{A}", ["PMC7529449", A]),
        (f"PMIDs:\n{A}\nPMCIDs:\n7529449\n\n4562040\nOthers\n{B}", [A, "PMC7529449", "PMC4562040", B]),
        (f"PMCIDs: 7529449, 4562040 PMIDs: {A}", ["PMC7529449", "PMC4562040", A]),
        (f"PMCID\nPMC7529449\n{A}", ["PMC7529449", A]),
        ("PMCID\n7529449\n4562040", ["PMC7529449", "PMC4562040"]),
        (f"DOIs\n10.1000/a\n{A}", ["10.1000/a", A]),
        (f"Title: for this week\n{A}\n{B}", [A, B]),
        (f"• {A}\n- {B}\n[3] {C}", [A, B, C]),
        (f"{A}, 2019\n{B}, 2020", [A, B]),
        (f"{A} funded by grant 31771234\n{B} order no. 4500123, 1234567 reads", [A, B]),
        (f"Thanks a lot. {A}\nHox genes set limb position. {B}\ncat. no. 1234567", [A, B]),
        (f"Please add {A}, {B} (NSFC 81870123)", [A, B]),
        (f"{A} (Alder), {B} (Birch) and PubMed number {C}", [A, B, C]),
        ("25,227,738\n24,244,394\n9,237,512", [A, B, "9237512"]),
        ("25\u202f227\u202f738\n24.244.394", [A, B]),
        (f"17\t{A}\n25\t{B}", [A, B]),
        (f"1. 654321, {A}\n2. 123456, {B}", ["654321", A, "123456", B]),
        (f"In this order: {A}, then {B}\n{C} variants in Sox9", [A, B, C]),
        (f"{A},2\n{B},1\n{C},2", [A, B, C]),
        (f"Searched PubMed 2019-2024\nPubMed: 245 hits\n{A}", [A]),
        ("Author manuscript; available in PMC 2019 June 1. PMC1234567", ["PMC1234567"]),
        ("[10.1000/a](https://doi.org/10.1000/b)\n`10.1000/c`", ["10.1000/a", "10.1000/b", "10.1000/c"]),
        ("**10.1000/a**\n‘10.1000/b’\n10.1016/S0140–6736(20)30183‐5", ["10.1000/a", "10.1000/b", LANCET]),
        (f"{A}\u200b\n\u200e{B}\n10.1000/a\u200b", [A, B, "10.1000/a"]),
        (f"{A}[uid] OR {B}[PMID]", [A, B]),
        (f"https://pubmed-ncbi-nlm-nih-gov.proxy.example.edu/{A}/\nhttps://pubmed.ncbi.nlm.nih.gov/?term={B}", [A, B]),
        (f"https://example.edu/med/2019/report\nhttps://www.ncbi.nlm.nih.gov/pubmed/?term=5-HT\n{A}", [A]),
        (f"<https://pubmed.ncbi.nlm.nih.gov/{A}/>\n{B}", [A, B]),
        ("10.1892/0891-6640(2004)18<100:HMIS>2.0.CO;2", ["10.1892/0891-6640(2004)18<100:hmis>2.0.co;2"]),
        (f"10.1000/a.co;{A}", ["10.1000/a.co", A]),
        ("https://www.ncbi.nlm.nih.gov/pmc/articles/7529449", ["PMC7529449"]),
        ("Alder, A. (2023). Limbs. Frontiers in Tests, 11, 1154321. https://doi.org/10.1000/a", ["10.1000/a"]),
        (
            "Alder A, Birch B. Limb buds of mice. J Test.\n2013.\nCedar C. The lens of the chick. doi:10.1000/a",
            ["10.1000/a"],
        ),
    ],
)
def test_every_paper_of_a_paste_is_found_and_none_is_invented(text, expected):
    assert papers(text) == expected


def test_pubmeds_summaries_give_their_own_pmids_and_spare_what_stands_between():
    text = f"""1: Alder A, Birch B. Limb buds. Front Tests. 2023 May 9;11:
1154321. doi: 10.1000/a. Erratum in: Front Tests. 2024;12:1. doi:
10.1000/erratum. PMID:
{A}; PMCID: PMC77.

{B}
2: Cedar C. The lens. J Test. 2019;1(2):3. PubMed PMID: {C}; PubMed Central PMCID: PMC78.
Dogwood D. The tongue of the mouse. J Test. 2020;4:5. doi: 10.1000/d. PMID: {D}."""
    records = read_records(text)
    assert [(one.pmid, one.place) for one in records] == [(A, "line 1"), (B, "line 6"), (C, "line 7"), (D, "line 8")]


def test_references_without_identifiers_are_no_papers():
    with pytest.raises(UnreadableFile, match="No papers"):
        read_records(
            "Alder A, Birch B (2013) Limbs. J Test 6: 2.\nElm E, Fir F, In: Proceedings, 2013, Exampletown, 2013."
        )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"gene,chrom,start,end\nSox9,11,{A},{B}\nShh,5,{C},{D}", "which column"),
        (f"Title: Limb buds\nYear: 2020\nAccession: {A}", "unknown text format"),
    ],
)
def test_other_peoples_numbers_are_no_papers(text, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read_records(text)


def test_a_table_tells_of_identifiers_in_a_column_that_it_does_not_read():
    reading = reading_of(f"PMID,See also\n{A},{B}")
    assert [record.pmid for record in reading.records] == [A] and B in reading.remarks[0]


pmids = st.lists(st.integers(10**7, 4 * 10**7).map(str), min_size=1, max_size=4)
words = st.sampled_from(
    ["", "Hello, please add these", "New: mouse; fly", "PMIDs:", "Thanks, Anna", "PMID", "So, more", "mouse | fly"]
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(words, pmids, st.sampled_from([", ", ",", "; ", "\t", " ", "|"])), min_size=1, max_size=4))
def test_whatever_words_stand_between_the_lines_every_pmid_is_added(parts):
    text = "\n".join(f"{said}\n{separator.join(listed)}" for said, listed, separator in parts)
    assert set(papers(text)) == {pmid for _, listed, _ in parts for pmid in listed}
