import re

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command

from documents.extraction.panel_types import PANEL_TYPES
from documents.extraction.panels import wording
from documents.extraction.panels.typer import PanelTyper
from documents.models import EmbeddingPack, Panel, Paper, PaperFile
from documents.panels import retyping
from documents.panels.corrections import correct, undo_correction
from documents.panels.current import current_name, current_typer
from documents.pipeline import process, warm_up
from jobs.models import Job, Queue
from jobs.running import run_next, work_off

PLATE = "00000000010"


def types():
    return list(Panel.objects.values_list("type", flat=True))


def test_promoting_retypes_all_but_corrections_and_going_back_restores(article, plate_model, client_for):
    admin, before = client_for("admin"), types()
    corrected = Panel.objects.first()
    correct(corrected.pk, "whole_mount", admin.user)
    admin.post(f"/panel-models/{plate_model.pk}/promote/")
    work_off()
    assert current_name() == current_typer().name == plate_model.name
    assert types() == ["whole_mount"] + ["plate"] * (len(before) - 1)
    assert Paper.objects.get().figure_words == ["00000001010", PLATE]
    assert undo_correction(corrected.pk).figure_word == PLATE

    admin.post("/panel-models/shipped/promote/")
    work_off()
    assert current_name() == current_typer().name != plate_model.name
    assert (types(), Paper.objects.get().figure_words) == (before, article.figure_words)


def test_a_correction_made_while_its_figure_is_retyped_stands(article, plate_model, person, monkeypatch):
    type_panels, curator, panel = PanelTyper.type_panels, person("curator"), Panel.objects.first()

    def interrupted(*arguments):
        monkeypatch.setattr(PanelTyper, "type_panels", type_panels)
        correct(panel.pk, "whole_mount", curator)
        return type_panels(*arguments)

    monkeypatch.setattr(PanelTyper, "type_panels", interrupted)
    retyping.promote(plate_model)
    work_off()
    panel.refresh_from_db()
    assert (panel.type, panel.predicted_type) == ("whole_mount", "plate")


def test_a_new_paper_goes_ahead_of_retyping_and_gets_the_new_model(article, add_article, plate_model, monkeypatch):
    monkeypatch.setattr(retyping, "PANELS_A_JOB", 1)
    retyping.promote(plate_model)
    run_next([Queue.PANELS])
    new = add_article("Somites")
    work_off([Queue.PDF])
    run_next([Queue.PANELS])
    assert Paper.objects.get(pk=new.pk).figure_words == [PLATE, PLATE]
    assert {panel.figure.label for panel in retyping.outdated_panels()} == {"Figure 2"}
    work_off()
    assert not retyping.outdated_panels().exists()


def test_a_releases_new_weights_are_noticed(article):
    panels = Panel.objects.values_list("type", "letter", "caption")
    before = list(panels)
    retyping.resume_retyping()
    assert not retyping.is_under_way()
    Panel.objects.update(typed_by="last release", type="other", predicted_type="other", letter="Z", caption="Stale.")
    Panel.objects.update(pack=EmbeddingPack.objects.create())
    retyping.resume_retyping()
    work_off()
    assert list(panels.all()) == before
    assert not Panel.objects.exclude(pack=None).exists()


def test_a_lost_image_stops_nothing_else(article, plate_model):
    lost = article.figures.get(label="Figure 1")
    default_storage.delete(lost.image)
    retyping.promote(plate_model)
    work_off()
    assert Paper.objects.get().figure_words == [lost.figure_word, PLATE]
    assert not Job.objects.exclude(state=Job.State.DONE).filter(queue=Queue.PANELS).exists()


def test_warming_up_loads_the_splitter(db):
    from documents.extraction.panels.splitting.detector import _shipped_network

    _shipped_network.cache_clear()
    warm_up()
    assert _shipped_network.cache_info().currsize == 1


@pytest.mark.parametrize("name", ["123456", "Limbs.pdf", "--all"])
def test_reading_again_keeps_a_correction(article, person, name):
    first, second = article.figures.order_by("position")
    correct(first.panels.first().pk, "plate", person("curator"))
    before = types()
    call_command("reprocess", name)
    assert types() == before
    assert [figure.pk in (first.pk, second.pk) for figure in article.figures.order_by("position")] == [True, False]
    assert Paper.objects.get().state == Paper.State.READY


def test_reading_again_does_the_rest_before_it_fails_for_an_unknown_paper(article, capsys):
    Paper.objects.update(state=Paper.State.ATTENTION)
    PaperFile.objects.update(problems=[{"name": "timed_out", "message": "Stopped."}])
    with pytest.raises(CommandError, match="1 could not be found"):
        call_command("reprocess", "999", "--attention")
    assert "999: no stored paper" in capsys.readouterr().err
    assert Paper.objects.get().state == Paper.State.READY


def test_reading_and_retyping_both_weigh_a_panels_own_words(article, monkeypatch):
    monkeypatch.setattr(wording, "NAMED_ODDS", 1e9)
    monkeypatch.setattr(wording, "PATTERNS", [re.compile("Transcript" if n == "plate" else "$.") for n in PANEL_TYPES])
    process(article.files.get())
    work_off()
    plates = Panel.objects.filter(type="plate").values_list("caption", flat=True)
    assert set(plates.all()) == {"(B) Transcript levels."}
    Panel.objects.update(typed_by="last release", type="other")
    retyping.resume_retyping()
    work_off()
    assert set(plates.values_list("letter", flat=True)) == {"B"}
