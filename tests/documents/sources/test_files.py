import io
import tarfile
import zipfile
from collections import Counter

import pytest

from documents.sources.archives import files_under, unzip
from documents.sources.files import FileKind, is_archive, kind_of
from documents.sources.records import UnreadableFile
from tests.documents.sources.reading import read_records

MEDLINE = """
PMID- 123
DP  - 2020 Feb
TI  - Sox9 in
      the limb.
LID - S1769 [pii]
LID - 10.1000/ABC [doi]
AB  - An abstract.
PT  - Review
RIN - Some J. 2021
PMC - PMC77
"""
RIS = """Provider: a database
TY  - JOUR
TI  - Sox9 in
the limb.
AN  - 123
DO  - https://doi.org/10.1000/ABC
C2  - PMC77
AB  - An abstract.
PY  - 2020///
LB  - relevant
ER  -
"""
ENDNOTE = """<?xml version="1.0" encoding="UTF-8"?><xml><records><record>
<titles><title><style>Sox9</style><style> in the limb.</style></title></titles><dates><year>2020</year></dates>
<accession-num>123</accession-num><custom2>PMC77</custom2><abstract>An abstract.</abstract>
<electronic-resource-num>10.1000/abc</electronic-resource-num></record></records></xml>"""


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writing:
        for name, data in files.items():
            writing.writestr(name, data)
    archive.seek(0)
    return archive


@pytest.mark.parametrize("text", [MEDLINE, RIS, ENDNOTE], ids=["MEDLINE", "RIS", "EndNote"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_citation_files_are_told_apart_by_content(text, encoding):
    (record,) = read_records(text.replace("\n", "\r\n").encode(encoding))
    assert (record.pmid, record.pmcid, record.doi) == ("123", "PMC77", "10.1000/abc")
    assert (record.title, record.abstract, record.year) == ("Sox9 in the limb.", "An abstract.", 2020)


def test_medline_flags_retractions_and_reviews():
    assert read_records(MEDLINE.encode())[0].flags == ["retracted", "review"]


def test_ris_keeps_records_without_an_end_tag_and_takes_only_words_for_decisions():
    text = RIS.replace("ER  -\n", "") + "TY  - JOUR\nTI  - Second\nLB  - 1"
    assert [record.decision for record in read_records(text.encode())] == ["relevant", ""]


def test_another_databases_accession_number_is_not_a_pmid():
    assert read_records(RIS.replace("ER  -", "DB  - CINAHL\nER  -").encode())[0].pmid == ""


@pytest.mark.parametrize(
    ("votes", "decision"), [('"A"=>"Excluded"', "irrelevant"), ('"A"=>"Excluded", "B"=>"Included"', "")]
)
def test_rayyan_decisions_count_when_reviewers_agree(votes, decision):
    assert read_records(f"TY  - JOUR\nTI  - T\nN1  - RAYYAN-INCLUSION: {{{votes}}}".encode())[0].decision == decision


def test_xml_entities_are_not_expanded(tmp_path):
    (tmp_path / "private").write_text("private")
    declared = f'<!DOCTYPE xml [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]><xml>'
    (record,) = read_records(ENDNOTE.replace("<xml>", declared).replace("An abstract.", "&e;").encode())
    assert "private" not in record.abstract


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "empty"),
        (b"<xml><records>", "not well-formed"),
        (b"\xd0\xcf\x11\xe0", "XLSX"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "not a PDF"),
        pytest.param(b"1\n" * 500_001, "500,000 lines", id="too many lines"),
        (b"gene,count\nSox9,12", "No papers"),
        (zipped({"[Content_Types].xml": "<Types/>"}).getvalue(), "not an XLSX"),
    ],
)
def test_an_unreadable_file_names_the_cause(data, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read_records(data)


def test_kinds_of_file():
    assert kind_of(b"\n%PDF-1.7") is FileKind.PDF
    assert kind_of(b'<?xml version="1.0"?>\n<!DOCTYPE article>\n<article>') is FileKind.JATS
    assert is_archive(zipped({"a.pdf": b"%PDF-"})) and not is_archive(zipped({"[Content_Types].xml": b""}))
    assert kind_of(ENDNOTE.encode()) is FileKind.RECORDS


def test_zips_and_folders_skip_clutter(tmp_path):
    archive = zipped({"new/a.pdf": b"a", "__MACOSX/new/._a.pdf": b"", "new/.DS_Store": b"", "Thumbs.db": b""})
    assert [(member.name, member.data) for member in unzip(archive)] == [("new/a.pdf", b"a")]
    zipfile.ZipFile(archive).extractall(tmp_path)
    assert files_under(tmp_path) == [tmp_path / "new" / "a.pdf"]


def test_a_damaged_member_spoils_no_other():
    data = bytearray(zipped({"a.txt": b"a" * 100, "b.txt": b"b"}).getvalue())
    data[37] ^= 0xFF
    first, second = unzip(io.BytesIO(data))
    assert "damaged" in first.problem and second.data == b"b"


def test_a_zip_that_would_unpack_enormously_is_refused():
    with pytest.raises(UnreadableFile, match="times its size"):
        list(unzip(zipped({"zeros": bytes(4 * 2**20)})))


REAL_EXPORTS = {  # records, then how many have a PMID, a DOI, an abstract and a decision
    "asreview_baseline.xlsx": (100, 90, 100, 98, 0),
    "embase.csv": (10, 10, 10, 8, 0),
    "embase.ris": (10, 10, 10, 8, 0),
    "endnote.ris": (10, 0, 10, 8, 0),
    "endnote_xml_from_mendeley.xml": (25, 25, 24, 20, 0),
    "endnote_xml_from_zotero.xml": (25, 0, 24, 20, 0),
    "eppireviewer.xlsx": (10, 0, 0, 0, 10),
    "excel.csv": (10, 10, 10, 8, 0),
    "mgi_triage_predictions_2019.txt": (4198, 4198, 0, 0, 4198),
    "mycoset_labels_semicolon.csv": (7651, 7651, 0, 0, 7651),
    "pubmed.csv": (10, 10, 10, 0, 0),
    "pubmed_balloon.nbib": (75, 75, 74, 70, 0),
    "pubmed_medline_named_ris.ris": (50, 50, 50, 49, 0),
    "pubmed_single.nbib": (1, 1, 1, 1, 0),
    "rayyan.csv": (10, 0, 10, 8, 6),
    "rayyan.ris": (10, 0, 10, 8, 6),
    "zotero.csv": (10, 0, 10, 8, 0),
    "zotero.ris": (10, 0, 10, 8, 0),
}


@pytest.mark.parametrize("name", REAL_EXPORTS)
def test_real_exports(shared, name):
    records = read_records((shared / "imports" / name).read_bytes(), "True Class" if name.startswith("mgi") else "")
    fields = ("pmid", "doi", "abstract", "decision")
    filled = Counter(field for record in records for field in (*fields, "problem") if getattr(record, field))
    assert (len(records), *(filled[field] for field in fields)) == REAL_EXPORTS[name]
    assert not filled["problem"]


def test_medline_keeps_a_field_whose_hyphen_a_word_processor_made_a_dash():
    (record,) = read_records("PMID- 1\nOWN - NLM\nTI  – Sox9 in the limb\nAB  - Text".encode())
    assert (record.title, record.abstract) == ("Sox9 in the limb", "Text")


@pytest.mark.parametrize(
    "text",
    [
        "PMID- 1\nPT  - Review\nMH  - *Mice, Knockout/genetics/*growth\nMH  - Humans\nOT  - Sox9",
        """<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>1</PMID><Article><PublicationTypeList>
        <PublicationType>Review</PublicationType></PublicationTypeList></Article><MeshHeadingList><MeshHeading>
        <DescriptorName>Mice, Knockout</DescriptorName><QualifierName>genetics</QualifierName></MeshHeading>
        <MeshHeading><DescriptorName>Humans</DescriptorName></MeshHeading></MeshHeadingList>
        <KeywordList><Keyword><i>Sox9</i></Keyword></KeywordList></MedlineCitation></PubmedArticle></PubmedArticleSet>""",
        '{"pmid": 1, "mesh": ["Mice, Knockout", "Humans"], "keywords": "Sox9", "publication_types": ["Review"]}',
    ],
    ids=["MEDLINE", "XML", "set"],
)
def test_records_carry_mesh_keywords_and_publication_types(text):
    (paper,) = read_records(text.encode())
    assert (paper.mesh, paper.keywords, paper.publication_types) == (["Mice, Knockout", "Humans"], ["Sox9"], ["Review"])


def test_a_tar_of_pdfs_is_not_taken_for_its_first_pdf():
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        (member := tarfile.TarInfo("a.pdf")).size = 8
        archive.addfile(member, io.BytesIO(b"%PDF-1.7"))
    assert kind_of(packed.getvalue()) is FileKind.RECORDS
    with pytest.raises(UnreadableFile, match="archive other than a zip"):
        read_records(packed.getvalue())


def test_a_linked_folder_is_read_once(tmp_path):
    for name in ("new", "shelf"):
        (tmp_path / name).mkdir()
    (tmp_path / "shelf" / "a.pdf").touch()
    (tmp_path / "new" / "link").symlink_to(tmp_path / "shelf")
    (tmp_path / "shelf" / "back").symlink_to(tmp_path / "new")
    assert files_under(tmp_path / "new") == [tmp_path / "new" / "link" / "a.pdf"]
