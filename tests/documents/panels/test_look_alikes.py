import numpy as np
import pytest

from documents.models import EmbeddingPack, Figure, Panel, Paper
from documents.panels import look_alikes, packs
from documents.panels.current import current_name
from jobs.running import work_off


def add_panel(paper, vector, typed_by=None):
    figure = Figure.objects.create(paper=paper, position=0)
    embedding = np.array(vector, np.int8).tobytes()
    return figure.panels.create(box=[], confidence=1, embedding=embedding, typed_by=typed_by or current_name())


@pytest.fixture
def paper(db, monkeypatch):
    monkeypatch.setattr(packs, "PANELS_A_PACK", 7)
    return Paper.objects.create()


def pack():
    packs.pack_embeddings()
    work_off()


def test_the_very_closest_are_found_before_and_after_packing(paper, monkeypatch):
    monkeypatch.setattr(look_alikes, "KEPT", 20)
    vectors = np.random.default_rng(0).integers(-30, 30, (60, 32))
    panels = [add_panel(paper, vector) for vector in vectors]
    closest = [panels[row].pk for row in np.argsort(-vectors @ vectors[9], kind="stable")[:20] if row != 9]
    assert list(look_alikes.closest_anywhere(panels[9]).values()) == closest
    pack()
    assert (EmbeddingPack.objects.count(), Panel.objects.filter(pack=None).count()) == (8, 4)
    assert list(look_alikes.closest_anywhere(panels[9]).values()) == closest


def test_a_packed_panel_that_is_gone_or_retyped_is_not_found_and_empty_packs_go(paper):
    wanted, gone, retyped, *others = (add_panel(paper, [20] * 32) for _ in range(7))
    pack()
    gone.figure.delete()
    Panel.objects.filter(pk=retyped.pk).update(typed_by="second", pack=None)
    pack()
    assert list(look_alikes.closest_anywhere(wanted).values()) == [panel.pk for panel in others]
    assert EmbeddingPack.objects.exists()
    Panel.objects.update(typed_by="second", pack=None)
    pack()
    assert not EmbeddingPack.objects.exists()


def test_another_models_embeddings_are_not_compared(paper):
    wanted, _ = add_panel(paper, [20] * 32), add_panel(paper, [20] * 32, typed_by="second")
    everything = list(Figure.objects.values_list("pk", flat=True))
    assert look_alikes.closest_anywhere(wanted) == look_alikes.closest_in_figures(wanted, everything) == {}


def test_a_figure_counts_once_by_its_closest_panel(paper):
    wanted, far, near = (add_panel(paper, [20] * same + [-20] * (32 - same)) for same in (32, 20, 30))
    closer = add_panel(paper, [20] * 31 + [0])
    Panel.objects.filter(pk=closer.pk).update(figure=far.figure)
    found = look_alikes.closest_in_figures(wanted, [far.figure_id, near.figure_id])
    assert list(found.values()) == [closer.pk, near.pk]
