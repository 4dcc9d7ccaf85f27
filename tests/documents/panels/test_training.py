import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from PIL import Image
from playwright.sync_api import expect

from documents.models import Panel, PanelModel
from documents.panels import forms, retyping
from documents.panels.corrections import correct
from documents.panels.current import current_name, shipped_name
from jobs.running import work_off
from tests.browsing import serious_axe_findings


@pytest.fixture(autouse=True)
def short_training(monkeypatch):
    monkeypatch.setattr("documents.extraction.panels.retraining.HEAD_STEPS", 60)


@pytest.fixture
def folder(tmp_path):
    """120 panels, which is more files than Django takes in one request: 6 from each of 20 articles."""
    for panel_type, colour in ("plate", "red"), ("gel_blot", "blue"):
        (tmp_path / "panels" / panel_type).mkdir(parents=True)
        for number in range(60):
            path = tmp_path / "panels" / panel_type / f"article{number % 20}_fig{number}.png"
            Image.new("RGB", (20, 20), colour).save(path)
    return tmp_path / "panels"


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return SimpleUploadedFile("panels.zip", data.getvalue())


def zip_of(folder):
    return zipped({str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*.png")})


def retrain(client, **fields):
    return client.post("/panel-models/", {"backbone": "current", **fields}, follow=True)


def test_an_admin_uploads_a_folder_compares_and_promotes(page_for, folder):
    page = page_for("admin")
    page.goto("/panel-models/")
    page.get_by_label("Or a folder").set_input_files(folder)
    page.get_by_role("button", name="Retrain").click()
    expect(page.get_by_role("status")).to_contain_text("Waiting for a worker")
    work_off()
    expect(page.locator(".confusion")).to_have_count(2)
    expect(page.locator(".confusion").first.get_by_role("row", name="Plate 12 12/12")).to_be_visible()
    assert serious_axe_findings(page) == []
    model = PanelModel.objects.get()
    assert (model.source, model.examples, model.baseline) == ("panels", 120, shipped_name())
    assert model.evaluation["accuracy"] > model.baseline_evaluation["accuracy"]
    assert current_name() == shipped_name()
    page.get_by_role("button", name="Promote").click()
    expect(page.get_by_role("row", name=model.name)).to_contain_text("Current")
    assert serious_axe_findings(page) == []
    assert current_name() == model.name


def test_corrections_are_learned(article, client_for):
    admin, panel = client_for("admin"), Panel.objects.last()
    correct(panel.pk, "3d_structure", admin.user)
    address = retrain(admin).request["PATH_INFO"]
    work_off()
    assert "Accuracy cannot be measured" in admin.get(address).text
    retyping.promote(PanelModel.objects.get(examples=1))
    work_off()
    assert Panel.objects.last().predicted_type == "3d_structure"
    assert Panel.objects.first().predicted_type == "fluorescence_microscopy"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        (dict, "No panel has been corrected"),
        (lambda: {"archive": SimpleUploadedFile("panels.zip", b"words")}, "nor a zip file"),
        (lambda: {"archive": zipped({"photos/a.png": b""})}, "“photos” is not a panel type"),
        (lambda: {"archive": zipped({"a": b"0" * 2000})}, "Run train_panels on the server"),
        (lambda: {"archive": zipped({}), "folder": zipped({})}, "not both"),
        (lambda: {"folder": zipped({}), "listing": SimpleUploadedFile("a", b"[1]")}, "did not arrive whole"),
    ],
)
def test_unusable_examples_are_refused_at_once(client_for, monkeypatch, fields, message):
    monkeypatch.setattr(forms, "MAX_UPLOAD_BYTES", 1000)
    assert message in retrain(client_for("admin"), **fields()).text
    assert not PanelModel.objects.exists()


def test_a_failed_training_says_why_and_cannot_be_promoted(client_for, folder):
    admin = client_for("admin")
    address = retrain(admin, archive=zip_of(folder), backbone="vgg16").request["PATH_INFO"]
    work_off()
    assert "needs at least 5 panels of every type" in admin.get(address).text
    assert admin.post(f"{address}promote/").status_code == 404
    assert current_name() == shipped_name()


def test_training_can_be_stopped(client_for, folder):
    admin = client_for("admin")
    address = retrain(admin, archive=zip_of(folder)).request["PATH_INFO"]
    assert "Cancelled by an admin" in admin.post(f"{address}stop/", follow=True).text
    work_off()
    assert PanelModel.objects.get().name == ""


def test_curators_cannot_retrain_or_promote(client_for, plate_model):
    curator = client_for("curator")
    for path in "", "shipped/promote/", f"{plate_model.pk}/promote/", f"{plate_model.pk}/stop/":
        assert curator.post(f"/panel-models/{path}").status_code == 403


def test_the_command_trains_promotes_and_retypes(article, folder, capsys):
    call_command("train_panels", folder, "--promote")
    said = capsys.readouterr().out
    assert "Accuracy on 24 panels of held-out articles: 1.000" in said
    assert f"Of {Panel.objects.count()} stored panels" in said
    assert set(Panel.objects.values_list("typed_by", flat=True)) == {PanelModel.objects.get(is_current=True).name}


def test_the_command_names_a_missing_folder(db, tmp_path):
    with pytest.raises(CommandError, match="nowhere is neither a folder nor a zip"):
        call_command("train_panels", tmp_path / "nowhere")
    assert not PanelModel.objects.exists()


def test_the_page_foretells_what_promoting_changes(article, plate_model, client_for):
    admin, address = client_for("admin"), f"/panel-models/{plate_model.pk}/"
    correct(Panel.objects.last().pk, "histogram", admin.user)
    assert "It has not been tried" in admin.get(address).text
    admin.post(f"{address}try/")
    work_off()
    page, before = admin.get(address), dict(Panel.objects.values_list("pk", "type"))
    retyping.promote(plate_model)
    work_off()
    retyped = {panel.pk for panel in Panel.objects.all() if panel.type != before[panel.pk]}
    assert {panel.pk for _, panels in page.context["changes"].by_types for panel in panels} == retyped
    assert f"{len(before) - 1} of the {len(before)} panels" in page.text
