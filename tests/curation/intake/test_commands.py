import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from classification.models import Topic
from documents.fetching.management.commands.check_services import KNOWN_PAPER
from tests.curation.intake.reading import decisions
from tests.literature import Article
from tests.pdfs import make_pdf

pytestmark = pytest.mark.django_db(transaction=True)


def test_add_returns_when_all_is_fetched_read_and_scored(topic, tmp_path, literature, capsys):
    literature.articles = [Article("1", "Mouse embryo", pmcid="PMC1", files={"article.pdf": make_pdf("Mouse embryo")})]
    (tmp_path / "new").mkdir()
    (tmp_path / "new" / "a.pdf").write_bytes(make_pdf())
    call_command("add", "--topic", topic.name.upper(), "--label", "yes", str(tmp_path / "new"), "PMID:1")
    assert (
        list(topic.current_memberships.values_list("paper__state", "paper__figure_count", "decision"))
        == [("ready", 2, "relevant")] * 2
    )
    assert not topic.current_memberships.filter(prediction__score=None).exists()
    assert "2 added, 0 already here, 0 need attention" in capsys.readouterr().err


def test_add_asks_no_service_about_records_with_their_own_text(tmp_path, literature):
    (tmp_path / "set.jsonl").write_text('{"pmid": 1, "title": "A", "abstract": "B", "label": 0}')
    call_command("add", "--topic", "New", str(tmp_path / "set.jsonl"))
    assert decisions(Topic.objects.get(name="New")) == {"1": "irrelevant"} and not literature.requests


def test_add_does_the_rest_and_then_fails(topic, tmp_path, literature, capsys):
    literature.articles = [Article("1", "One")]
    (tmp_path / "two.csv").write_text("pmid,predicted,true\n1,keep,discard")
    with pytest.raises(CommandError):
        call_command("add", "--topic", topic.name, "PMC5.pdf", "1", "99", str(tmp_path / "two.csv"))
    said = capsys.readouterr().err
    assert "1 added, 0 already here, 3 need attention" in said
    assert "PMC5.pdf: There is no such file" in said and "PMID 99" in said and "--label-column" in said


def test_a_pmid_whose_record_has_another_title_is_pointed_out(topic, tmp_path, literature, capsys, client_for):
    literature.articles = [Article("1", "Formate assay in body fluids of rats"), Article("2", "Sox9 in the limb")]
    (tmp_path / "sheet.csv").write_text("pmid,title\n1,Shh in the limb\n2,Sox9 in the limb")
    call_command("add", "--topic", topic.name, str(tmp_path / "sheet.csv"))
    page = client_for("curator").get(reverse("intake:import", args=[topic.pk, topic.imports.get().pk]))
    for said in (capsys.readouterr().err, page.text):
        assert "PubMed has another title for 1 of these papers" in said and "PMID 1." in said


@pytest.fixture
def known_paper(literature):
    jats = b'<article><fig><graphic href="g1"/></fig></article>'
    files = {"article.xml": jats, "g1.jpg": b"image"}
    pmid, pmcid, doi = KNOWN_PAPER
    paper = Article(pmid, "Known", doi=doi, pmcid=pmcid, entities=[("cancer", "Disease")], in_europe=files)
    paper.files = files | {"article.pdf": b"%PDF-1.7"}
    literature.articles = [paper]
    return paper


def test_check_services_passes_when_every_route_gives_the_known_paper(known_paper, literature, capsys):
    call_command("check_services")
    assert capsys.readouterr().out.count("ok  ") == 12
    assert any("article.pdf" in address for address, _ in literature.requests)


def test_check_services_fails_on_empty_answers(literature):
    with pytest.raises(CommandError, match="12 of 12"):
        call_command("check_services")


@pytest.mark.parametrize(
    ("address", "named"),
    [("article.pdf", "PMC, PDF"), ("supplementaryFiles", "Europe PMC, JATS"), ("full=true", "PubTator, full text")],
)
def test_check_services_names_the_route_that_fails(known_paper, literature, capsys, address, named):
    literature.broken = {address: (403, "Forbidden")}
    with pytest.raises(CommandError, match="1 of 12"):
        call_command("check_services")
    assert f"FAILED  {named}" in capsys.readouterr().out
