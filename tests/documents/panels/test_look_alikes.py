import numpy as np
import pytest

from documents.models import Figure, Panel, Paper
from documents.panels import look_alikes


def add_panel(paper, vector, typed_by="first"):
    embedding = np.array(vector, np.int8).tobytes()
    figure = Figure.objects.create(paper=paper, position=0)
    return figure.panels.create(
        box=[], confidence=1, embedding=embedding, bucket=look_alikes.bucket_of(embedding), typed_by=typed_by
    )


@pytest.fixture
def paper(db):
    return Paper.objects.create()


def test_a_look_alike_across_a_buckets_edge_is_found_among_many(paper, monkeypatch):
    monkeypatch.setattr(look_alikes, "CANDIDATES", 10)
    for vector in np.random.default_rng(0).integers(-30, 30, (300, 32)):
        add_panel(paper, vector)
    twin, wanted = add_panel(paper, [20] * 30 + [-1, -1]), add_panel(paper, [20] * 30 + [1, 1])
    candidates = look_alikes.candidates_near(wanted)
    assert twin.bucket != wanted.bucket
    assert len(candidates) == 10
    assert next(iter(look_alikes.closest_by_figure(wanted, candidates).values())) == twin.pk


def test_another_models_embeddings_are_not_compared(paper):
    wanted, _ = add_panel(paper, [20] * 32), add_panel(paper, [20] * 32, typed_by="second")
    everything = list(Figure.objects.values_list("pk", flat=True))
    for candidates in look_alikes.candidates_near(wanted), look_alikes.candidates_in_figures(wanted, everything):
        assert [panel_id for panel_id, *_ in candidates] == [wanted.pk]
        assert look_alikes.closest_by_figure(wanted, candidates) == {}


def test_a_figure_counts_once_by_its_closest_panel(paper):
    wanted, far, near = (add_panel(paper, [20] * same + [-20] * (32 - same)) for same in (32, 20, 30))
    closer = add_panel(paper, [20] * 31 + [0])
    Panel.objects.filter(pk=closer.pk).update(figure=far.figure)
    candidates = look_alikes.candidates_in_figures(wanted, [far.figure_id, near.figure_id])
    assert list(look_alikes.closest_by_figure(wanted, candidates).values()) == [closer.pk, near.pk]
