import pytest
from django.test import Client

from documents.models import Panel, Paper
from documents.signals import papers_changed
from tests.factories import add_figure


@pytest.fixture
def figure(db):
    return add_figure(Paper.objects.create(title="Limbs"), panel_types=["histogram", "gel_blot"])


def url_of(panel):
    return f"/api/panels/{panel.pk}/correction/"


def put(client, panel, panel_type):
    return client.put(url_of(panel), {"type": panel_type}, content_type="application/json")


def test_the_figure_word_and_the_paper_follow_a_correction(figure, client_for):
    curator, changed = client_for("curator"), []

    def note(paper_ids, **_):
        changed.extend(paper_ids)

    papers_changed.connect(note)
    reply = put(curator, figure.panels.first(), "whole_mount")
    panel, paper = figure.panels.first(), Paper.objects.get()
    assert reply.json()["figure_word"] == "00000001100"
    assert (panel.type, panel.predicted_type, panel.corrected_by) == ("whole_mount", "histogram", curator.user)
    assert (paper.figure_words, paper.panel_counts) == (["00000001100"], {"whole_mount": 1, "gel_blot": 1})
    assert changed == [paper.pk]


def test_a_residual_sets_no_bit(figure, client_for):
    assert (
        put(client_for("curator"), figure.panels.last(), "separation_residual").json()["figure_word"] == "10000000000"
    )


def test_taking_a_correction_back_restores_the_models_type(figure, client_for):
    curator = client_for("curator")
    put(curator, figure.panels.first(), "whole_mount")
    put(curator, figure.panels.first(), "plate")
    assert curator.delete(url_of(figure.panels.first())).json()["figure_word"] == "10000000100"
    panel = figure.panels.first()
    assert (panel.type, panel.corrected_by, panel.corrected_at) == ("histogram", None, None)
    assert Paper.objects.get().figure_words == ["10000000100"]


def test_only_curators_correct(figure, client_for):
    panel, viewer = figure.panels.first(), client_for("viewer")
    assert put(viewer, panel, "plate").status_code == viewer.delete(url_of(panel)).status_code == 403
    assert put(Client(), panel, "plate").status_code == 401
    assert figure.panels.first().type == "histogram"


@pytest.mark.parametrize("panel_type", ["", None, "photo", ["plate"]])
def test_an_unknown_type_is_refused(figure, client_for, panel_type):
    assert put(client_for("curator"), figure.panels.first(), panel_type).status_code == 400


@pytest.mark.parametrize("panel_id", [7, 10**30])
def test_a_panel_that_is_gone_says_what_to_do(client_for, panel_id):
    reply = put(client_for("curator"), Panel(pk=panel_id), "plate")
    assert reply.status_code == 404
    assert "reload the page" in reply.json()["detail"]
