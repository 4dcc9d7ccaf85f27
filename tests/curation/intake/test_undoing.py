"""Undoing an import leaves what the others would have made without it."""

import csv
import io
import itertools
import random
import zipfile

import pytest
from django.core.files.storage import default_storage

from classification.models import Topic
from classification.topics.deciding import decide
from curation.intake.imports import importing, report
from curation.intake.imports.importing import Intake, unpack
from curation.intake.imports.undoing import undo_import
from curation.intake.merging.merges import merge, undo_merge
from curation.intake.removing import bring_back, remove_from_topic
from curation.routing.handling import set_handling
from documents.models import Paper
from tests.curation.intake.reading import counts, decisions, the_paper
from tests.literature import Article
from tests.pdfs import TITLE, make_pdf

CELLS = {
    "label": ["relevant", "irrelevant", "maybe", ""],
    "stage": ["in progress", "curated", ""],
    "accession": ["MGI:1", "MGI:2", ""],
    "tags": ["limb", "limb; heart", ""],
    "notes": ["See Fig. 2", "Ask Ann", ""],
    "decided_at": ["2019-03-20", "2021-11-25", ""],
}
PDF = make_pdf(doi="10.1000/a", figures=())


def random_sheet(chance):
    text = io.StringIO()
    sheet = csv.writer(text)
    sheet.writerow(["title", "abstract", *CELLS])
    for number in chance.choices(range(6), k=4):
        sheet.writerow([f"Paper {number}", "Text", *(chance.choice(values) for values in CELLS.values())])
    return text.getvalue().encode()


def result(topic):
    def told(one):
        handling = getattr(one, "handling", None)
        stage, accession = (handling.stage, handling.accession) if handling else ("", "")
        notes = sorted(note.text for note in one.notes.all())
        years = [day.year for day in (one.added_at, one.decided_at) if day]
        return one.decision, stage or topic.stage_names[0], accession, list(map(str, one.tags.all())), notes, years

    return {one.paper.title: told(one) for one in topic.current_memberships.all()}


@pytest.mark.parametrize("seed", range(8))
def test_any_imports_and_undos_come_to_the_imports_left_standing(add, work, topic, admin, seed):
    """Curators decide and remove papers in between. The same is then done in a fresh topic, less the undone imports."""
    chance, steps, standing = random.Random(seed), [], {}

    def do(kind, given, where):
        if kind == "import":
            return add(given, to=where, label_column="label")
        for one in where.current_memberships.filter(paper__title=given):
            if kind == "remove":
                remove_from_topic(where, [one.paper_id], admin.pk)
            else:
                decide(where, {one.pk: kind}, admin.pk)
        return None

    steps.append(("import", b"title,abstract,label\nPaper 0,Text,\nPaper 1,Text,"))  # the curators' papers
    steps.append((chance.choice(["relevant", "irrelevant"]), "Paper 0"))
    for step in steps:
        do(*step, topic)
    for number in range(10):
        if number == seed % 10:
            steps.append(("remove", f"Paper {seed % 2}"))
            do(*steps[-1], topic)
        if standing and chance.random() < 0.45:
            undo_import(undone := chance.choice(list(standing)), admin)
            work()
            steps[standing.pop(undone)] = None
        else:
            steps.append(("import", random_sheet(chance)))
            standing[do(*steps[-1], topic)] = len(steps) - 1
    fresh = Topic.objects.create(name="Fresh")
    for step in filter(None, steps):
        do(*step, fresh)
    assert result(topic) == result(fresh)


@pytest.mark.parametrize("seed", range(6))
def test_undos_after_a_merge_come_to_the_merge_of_the_imports_left_standing(add, work, topic, admin, seed):
    """Two imports label each of two papers before they are merged, and one after. They are undone in any order."""
    chance = random.Random(seed)
    labelled = [(number, chance.choice(["yes", "no"])) for number in [*chance.sample([0, 0, 1, 1], 4), seed % 2]]

    def play(where, standing):
        pmids = [f"{where.pk}{number}" for number in range(2)]
        add(f"pmid,title\n{pmids[0]},Limbs\n{pmids[1]},Limbs".encode(), to=where)
        imports = {}
        for step, (number, label) in enumerate(labelled):
            if step == len(labelled) - 1:
                merge(*(Paper.objects.get(pmid=pmid).pk for pmid in pmids), admin)
            if step in standing:
                imports[step] = add(f"pmid,title,label\n{pmids[number]},Limbs,{label}".encode(), to=where)
        return imports

    def standing_in(where):
        return where.current_memberships.values_list("decision", "disputed").get()

    imports = play(topic, range(len(labelled)))
    for step in chance.sample([4, *chance.sample(range(4), 2)], 3):
        undo_import(imports.pop(step), admin)
        work()
        play(fresh := Topic.objects.create(name=f"Without {step}"), imports)
        assert standing_in(topic) == standing_in(fresh)


def test_an_undo_brings_out_the_dispute_that_its_label_hid_from_a_merge(add, work, topic, admin):
    add(b"pmid,title,label\n1,Limbs,yes")
    add(b"pmid,title,label\n2,Limbs,no")
    hiding = add(b"pmid,title,label\n2,Limbs,yes")
    step = merge(*Paper.objects.values_list("pk", flat=True), admin)
    undo_import(hiding, admin)
    work()
    assert topic.current_memberships.get().disputed
    undo_merge(step, admin)
    assert decisions(topic) == {"1": "relevant", "2": "irrelevant"}


def test_undoing_january_leaves_the_labels_of_februarys_cumulative_sheet(add, work, topic, admin):
    january = add(b"pmid,title,label\n1,One,yes\n2,Two,no")
    add(b"pmid,title,label\n1,One,yes\n3,Three,no")
    undo_import(january, admin)
    work()
    assert decisions(topic) == {"1": "relevant", "3": "irrelevant"}


def test_a_paper_that_was_brought_back_by_hand_stays(add, work, topic, admin):
    first = add(b"pmid,title\n1,One")
    remove_from_topic(topic, [the_paper(topic).pk], admin.pk)
    bring_back(topic.memberships.get(), admin.pk)
    undo_import(first, admin)
    work()
    assert topic.current_memberships.exists()


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_a_pdf_goes_with_the_last_import_that_brought_it(add, work, topic, admin, order):
    inputs = [f"doi,title\n10.1000/a,{TITLE}".encode(), PDF, PDF]
    imports = {number: add(inputs[number], name="a.pdf" if number else "a.csv") for number in order}
    for number, has_pdf in ((1, True), (2, False)):
        undo_import(imports[number], admin)
        work()
        assert the_paper(topic).has_pdf == has_pdf


def test_a_sheet_with_its_columns_out_of_step_does_not_outlive_its_undoing(add, work, topic, admin):
    undo_import(add(b"pmid,title\n1,Liver cells\n2,Limb buds"), admin)
    work()
    assert counts(add(b"pmid,title\n1,Limb buds\n2,Liver cells")) == {"added": 2}
    assert dict(topic.current_memberships.values_list("paper__pmid", "paper__title")) == {
        "1": "Limb buds",
        "2": "Liver cells",
    }


def test_nothing_is_fetched_for_an_undone_import_until_its_paper_is_back(add, later, topic, admin, literature):
    literature.articles, literature.down = [Article("1", "One")], {"eutils", "europepmc"}
    undo_import(this_import := add("1"), admin)
    literature.down, literature.requests = set(), []
    later()
    assert not literature.requests and report.is_finished(this_import)
    bring_back(topic.memberships.get(), admin.pk)
    later()
    assert the_paper(topic).title == "One"


def test_a_sheet_never_overwrites_or_takes_back_what_a_person_set(add, work, topic, admin):
    add(b"pmid,title\n1,One")
    one = topic.current_memberships.get()
    set_handling(topic, "accession", {one.pk: "MGI:9"}, admin.pk)
    one.tags.create(name="limb")
    sheet = add(f"pmid,label,accession,tags,curator,stage\n1,yes,MGI:1,limb,Ann Lee,{'x' * 200}".encode())
    assert one.decisions.get().sheet_curator == "Ann Lee" and "stage could not be kept" in sheet.rows.get().problem
    undo_import(sheet, admin)
    work()
    assert (topic.current_memberships.get().handling.accession, one.tags.get().name) == ("MGI:9", "limb")


@pytest.fixture
def half_unpacked(topic, monkeypatch):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writing:
        for number in range(3):
            writing.writestr(f"{number}.csv", f"title,year\nPaper {number},2020")
    Intake(this_import := topic.imports.create()).add_file("all.zip", archive)
    source = this_import.sources.get()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(importing, "report_progress", lambda _: 1 / 0)
        unpack(source.pk)
    return source


def test_a_zip_that_was_cut_short_is_unfinished_and_goes_on(half_unpacked, work):
    assert not report.is_finished(half_unpacked.in_import)
    work()
    assert counts(half_unpacked.in_import) == {"added": 3} and report.is_finished(half_unpacked.in_import)
    assert not default_storage.exists(half_unpacked.content)


def test_an_undone_zip_is_unpacked_no_further(half_unpacked, work, admin):
    undo_import(half_unpacked.in_import, admin)
    work()
    assert not Paper.objects.exists() and not default_storage.exists(half_unpacked.content)
