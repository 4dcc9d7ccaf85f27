import io
import json
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from documents.sources.articles import articles_in
from documents.sources.files import is_archive
from documents.sources.records import UnreadableFile
from tests.documents.sources.reading import read_records

TITLE, ABSTRACT = "Müller glia need Sox9", "Half (50%) of the cells & more died."
ONE_PAPER = {
    "Web of Science": f"""FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Alder, A
   Birch, B
TI Müller glia
   need Sox9
SO J Test
AB {ABSTRACT}
CR Cedar C, 2005, GENESIS, V2, P9, DOI 10.1000/cited
PY 2020
DI 10.1000/a_b
UT MEDLINE:30237511
ER

EF""",
    "EndNote tagged": f"""%0 Journal Article
%A Alder, A
%A Birch, B
%T {TITLE}
%J J Test
%D 2020
%M 30237511
%R 10.1000/a_b
%X {ABSTRACT}
%~ PubMed""",
    "RefWorks tagged": f"""RT Journal Article
A1 Alder, A
A1 Birch, B
T1 {TITLE}
JF J Test
YR 2020
AB {ABSTRACT}
DO 10.1000/a_b
PM 30237511""",
    "BibTeX": r"""% Encoding: UTF-8
@string{jt = "J Test"}
@ARTICLE {alder2020,
  Author = {Alder, A and
            Birch, B}, journal = jt, year = 2020,
  title = {M{\"u}ller glia need \textit{{Sox9}}},
  abstract = "Half (50%) of the cells \& more died.",
  doi = {10.1000/a\_b}, eprint = {30237511}, eprinttype = {pubmed},
}""",
    "CSL-JSON": json.dumps(
        {
            "items": [
                {
                    "id": 7,
                    "title": "Müller glia need <i>Sox9</i>",
                    "container-title": "J Test",
                    "author": [{"family": "Alder", "given": "A"}, {"family": "Birch", "given": "B"}],
                    "issued": {"date-parts": [[2020, 3]]},
                    "abstract": f"<jats:p>{ABSTRACT.replace('&', '&amp;')}</jats:p>",
                    "DOI": "10.1000/A_B",
                    "note": "PMID: 30237511\nComment in PMID: 31072831",
                }
            ]
        },
        indent=1,
    ),
    "PubMed's abstract text": f"""
1. J Test. 2020 Mar;12(3):100-110. doi: 10.1000/a_b. Epub 2020
Jan 5.

Müller glia
need Sox9

[Article in German]

Alder, A(1)(#), Birch, B(2).

Author information:
(1)Example Institute, Exampletown 7610001.

Erratum in
    J Test. 2021 Apr;12(4):200. doi: 10.1000/erratum.

{ABSTRACT}

© 2020 The Authors.

DOI: 10.1000/a_b
PMID: 30237511 [Indexed for MEDLINE]

Conflict of interest statement: Grant 81670001 was held from
2019.
""".replace("Alder, A", "Alder A").replace("Birch, B", "Birch B"),
    "EBSCO's RIS": f"""TY  - JOUR
AU  - Alder, A
AU  - Birch, B
T1  - {TITLE}
JO  - J Test
Y1  - 2020/03//
N1  - Accession Number: 14201234. Language: English. NLM UID: 8007849. PMID: NLM30237511.
AB  - {ABSTRACT} [ABSTRACT FROM AUTHOR]
AB  - Copyright of J Test is the property of its publisher.
L3  - 10.1000/a_b
AN  - 14201234
DP  - EBSCOhost
DB  - ccm
ER  -""",
    "Cochrane's RIS": f"""Record #1 of 1
Provider: A publisher

TY  - JOUR
AN  - CN-00000001
AU  - Alder, A
AU  - Birch, B
TI  - {TITLE}
JA  - J Test
PY  - 2020
C3  - PUBMED 30237511,EMBASE 2001234
DO  - 10.1000/a_b
AB  - {ABSTRACT}
ER  -""",
    "Cochrane's CSV": f"""CENTRAL ID,Author(s),Title,Source,Year,Abstract,PubMed ID,DOI
CN-1,"Alder, A; Birch, B",{TITLE},J Test,2020,{ABSTRACT},PUBMED 30237511,10.1000/a_b""",
    "OpenAlex's CSV": f"""id,doi,display_name,publication_year,ids.pmid,primary_location.source.display_name,\
authorships.author.display_name,abstract,is_paratext
https://openalex.org/W1,https://doi.org/10.1000/a_b,{TITLE},2020,https://pubmed.ncbi.nlm.nih.gov/30237511,J Test,\
"Alder, A|Birch, B",{ABSTRACT},False""",
    "RefWorks' table": f"""Authors, Primary\tTitle Primary\tPeriodical Full\tPub Year\tAbstract\tDOI\tPMID
Alder, A;Birch, B\t{TITLE}\tJ Test\t2020\t{ABSTRACT}\t10.1000/a_b\t30237511""",
}
SAVED_AS = {
    "UTF-8": str.encode,
    "Windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "pasted from a chat": lambda text: f"```\n{text.replace(chr(10), ' ' + chr(10))}\n```".encode(),
}


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("name", ONE_PAPER)
def test_each_format_gives_the_paper_and_none_that_it_cites(name, saved_as):
    (record,) = read_records(SAVED_AS[saved_as](ONE_PAPER[name]))
    assert (record.pmid, record.doi, record.title, record.abstract) == ("30237511", "10.1000/a_b", TITLE, ABSTRACT)
    assert (record.authors.replace(",", ""), record.journal, record.year) == ("Alder A; Birch B", "J Test", 2020)
    assert not record.problem and not record.decision


@pytest.mark.parametrize("name", [name for name in ONE_PAPER if not name.endswith(("JSON", "CSV", "table"))])
def test_joined_files_give_each_record(name):
    joined = "\n\n\ufeff".join(ONE_PAPER[name].replace("30237511", pmid) for pmid in ("30237511", "31072831"))
    assert [(record.pmid, record.title) for record in read_records(joined)] == [
        ("30237511", TITLE),
        ("31072831", TITLE),
    ]


@pytest.mark.parametrize(
    ("fields", "pmid", "guess"),
    [
        ("AN  - 1234567\nDB  - PubMed", "1234567", ""),
        ("AN  - 1234567\nDB  - cmedm\nDP  - EBSCOhost", "1234567", ""),
        ("ID  - 1234567\nDB  - Ovid MEDLINE(R)", "1234567", ""),
        ("C2  - 1234567\nDB  - Scopus", "1234567", ""),
        ("N1  - PMID: 1234567", "1234567", ""),
        ("AN  - 1234567", "", "1234567"),
        ("AN  - 01234567", "", ""),
        ("AN  - 1234567\nDB  - Embase\nMedline", "", ""),
        ("AN  - 1234567\nDB  - MEDLINE\nDP  - ProQuest", "", ""),
        ("C2  - 2019", "", ""),
        ("C2  - 2019\nDB  - Scopus", "", ""),
        ("C2  - 1234567", "", ""),
        ("N1  - Comment in: J Test. 2020;1:2. PMID: 1234567", "", ""),
    ],
)
def test_a_number_is_a_pmid_only_where_its_database_says_so(fields, pmid, guess):
    (record,) = read_records(f"TY  - JOUR\nTI  - Bridge decks\n{fields}\nER  - ")
    assert (record.pmid, record.guessed_pmid) == (pmid, guess)


def test_endnote_keeps_a_conferences_year_where_an_article_has_its_pmcid():
    xml = "<xml><records><record><titles><title>T</title></titles><custom2>2019</custom2></record></records></xml>"
    assert not read_records(xml)[0].identifier and not read_records("%0 Conference Paper\n%T T\n%2 2019")[0].identifier


@pytest.mark.parametrize("end", ["ER  - \n", "ER\n", "\n"], ids=["end tag", "bare end tag", "blank line"])
def test_ris_fields_before_the_type_belong_to_their_own_record(end):
    text = "".join(f"TI  - Paper {name}\nTY  - JOUR\nDO  - 10.1000/{name}\n{end}" for name in "abc")
    assert [(record.title[-1], record.doi[-1]) for record in read_records(text)] == [(name, name) for name in "abc"]


def test_medline_needs_no_pmid():
    text = "OWN - ERIC\nTI  - One\nAID - http://dx.doi.org/10.1000/a\nAB  - Text.\n\nOWN - ERIC\nTI  - Two\n"
    assert [(one.title, one.doi, one.abstract) for one in read_records(text)] == [
        ("One", "10.1000/a", "Text."),
        ("Two", "", ""),
    ]


def test_a_broken_bibtex_entry_is_reported_and_a_repeated_key_loses_nothing():
    records = read_records('@article{a, title={One}}\n@article{b, title={Open {x},\n@article{a, title="Two"}')
    assert [record.title for record in records] == ["One", "", "Two"] and records[1].place == "line 2"
    assert "brace" in records[1].problem


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("<i>Ldlr</i><sup>-/-</sup> mice", "Ldlr⁻/⁻ mice"),
        ("Alzheimer&#39;s &amp;amp; &beta;-actin", "Alzheimer's & β-actin"),
        ('&lt;span class="x"&gt;CO&lt;sub&gt;2&lt;/sub&gt;&lt;/span&gt;', "CO2"),
        (
            "Shh<tm1Amc> at p<0.05 and a<b or c>d in host&parasite;",
            "Shh<tm1Amc> at p<0.05 and a<b or c>d in host&parasite;",
        ),
    ],
)
def test_markup_goes_and_what_only_looks_like_it_stays(written, read):
    assert read_records(f"TY  - JOUR\nTI  - {written}")[0].title == read


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_one_windows_byte_garbles_nothing(mark):
    data = mark + "TY  - JOUR\nTI  - Müller β at 3 Å in the embryo".encode() + b"\x92s eye"
    assert read_records(data)[0].title == "Müller β at 3 Å in the embryo’s eye"


def test_each_article_of_a_set_is_a_file_of_its_own():
    article = "<article><front><article-meta><title-group>{} &beta;</title-group></article-meta></front></article>"
    doctype = '<!DOCTYPE pmc-articleset PUBLIC "-//NLM//DTD" "set.dtd">'
    one, two = articles_in(f"{doctype}<pmc-articleset>{article.format(1)}{article.format(2)}</pmc-articleset>".encode())
    assert b">1 &beta;<" in one and b">2 &beta;<" in two and b">2 " not in one


def office(*names):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, "application/vnd.oasis.opendocument.spreadsheet")
    assert not is_archive(io.BytesIO(saved.getvalue()))
    return saved.getvalue()


CITES = "Cedar C, Genesis, 2005, doi:10.1000/cited\n"


@pytest.mark.parametrize(
    ("given", "name"),
    [
        (f"Scopus\nEXPORT DATE: 1 May 2024\n\nDOI: 10.1000/a\nREFERENCES: {CITES}", "Scopus"),
        (f"Record #1 of 1\nID: CN-1\nPM: PUBMED 30237511\n{CITES}", "Cochrane"),
        (f"<1>\nUnique Identifier\n  30237511\n{CITES}", "Ovid"),
        (f"Title: Limbs\nAbstract: They grew.\nDOI: 10.1000/a\n{CITES}", "unknown text format"),
        ("Limbs grew in every mouse that we studied.\n" * 40 + CITES * 3, "running text"),
        (f"<!DOCTYPE html><html><p>{CITES}", "web page"),
        ("<modsCollection><mods>10.1000/a</mods></modsCollection>", "MODS"),
        ("<export><paper>30237511</paper></export>", "“export”"),
        ('{\n "results": [{"id": 30237511}]\n}', "neither CSL-JSON"),
        ('[\n {"DOI": "10.1000/a"},\n]', "not valid JSON .*line 3"),
        ("{\\rtf1 30237511}", "RTF"),
        pytest.param(office("[Content_Types].xml", "word/document.xml"), "Word", id="Word"),
        pytest.param(office("mimetype", "content.xml"), "OpenDocument", id="OpenDocument"),
    ],
    ids=lambda value: value[:12],
)
def test_any_other_format_is_refused_by_name(given, name):
    with pytest.raises(UnreadableFile, match=name):
        read_records(given)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.sampled_from(list(ONE_PAPER.values())),
    st.integers(0, 600),
    st.integers(0, 40),
    st.text('{}"\\$@%<\n -', max_size=3),
)
def test_a_damaged_export_gives_records_or_a_clear_refusal(text, start, length, junk):
    with suppress(UnreadableFile):
        records = read_records(text[:start] + junk + text[start + length :])
        assert any(record.identifier or record.has_content for record in records)


@pytest.mark.parametrize(
    ("given", "field", "value"),
    [
        ("TY  - JOUR\nDB  - Embase\nAN  - 63245678\nT1  - Limbs\nPM  - 77 [http://x.org/?term=77]", "pmid", "77"),
        ("TY  - JOUR\nTI  - Limbs\nUR  - https://x.org/central/doi/10.1002/central/CN-00000002/full", "doi", ""),
        ('Title,Author(s)\nLimbs,"Alder, AB, de Birch, C"', "authors", "Alder, AB; de Birch, C"),
        ("title,publicationDate\nLimbs,20200301", "year", 2020),
        ('TI\tPY\n"Limb" buds\t2020', "title", '"Limb" buds'),
        ("title,abstract\nLimbs,<p class=first>Buds grew.</p>", "abstract", "Buds grew."),
    ],
)
def test_each_databases_habits(given, field, value):
    assert getattr(read_records(given)[0], field) == value
