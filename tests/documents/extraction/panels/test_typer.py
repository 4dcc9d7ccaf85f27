import subprocess
import sys

import numpy as np
import pytest
import safetensors.torch
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from documents.extraction.panels import typer as typer_module
from documents.extraction.panels.analysis import find_panels
from documents.extraction.panels.network import square
from documents.extraction.panels.typer import SHIPPED_WEIGHTS, PanelTyper
from training.panel_typing.drawn import RECIPES, assays, charts, embryos


@pytest.fixture(scope="module")
def typer():
    return PanelTyper.load()


def drawings(draw, number):
    random = np.random.default_rng(1)  # training draws from seed 0
    return [draw(random) for _ in range(number)]


def type_each(typer, images):
    return [panel for (panel,) in find_panels(images, typer, split=False)]


def side_by_side(images, side=200, gutter=30):
    figure = np.full((side, len(images) * (side + gutter), 3), 255, np.uint8)
    boxes = [(left, 0, left + side, side) for left in range(0, figure.shape[1], side + gutter)]
    for image, (left, _, right, _) in zip(images, boxes, strict=True):
        figure[:, left:right] = square(image, side)
    return figure, boxes


@pytest.mark.parametrize(("draw", "panel_type", "_"), RECIPES)
def test_the_shipped_model_types_new_drawings(typer, draw, panel_type, _):
    assert [panel.type for panel in type_each(typer, drawings(draw, 10))].count(panel_type) >= 9


def test_a_figure_is_split_and_typed(typer):
    figure, _ = side_by_side(drawings(charts.bars, 1) + drawings(embryos.embryo, 1))
    (panels,) = find_panels([figure], typer)
    assert [panel.type for panel in panels] == ["histogram", "whole_mount"]


def test_figures_in_one_batch_do_not_affect_each_other(typer):
    (first, first_boxes), (second, second_boxes) = (
        side_by_side(drawings(draw, 6)) for draw in (charts.lines, assays.dish)
    )
    _, nothing, together = typer.type_panels([first, first, second], [first_boxes, [], second_boxes])
    (alone,) = typer.type_panels([second], [second_boxes])
    assert nothing == []
    assert [(panel.box, panel.type) for panel in together] == [(box, "plate") for box in second_boxes]
    assert [panel.confidence for panel in together] == pytest.approx([panel.confidence for panel in alone], abs=0.02)
    assert typer.type_panels([], []) == []


def test_look_alikes_outvote_a_doubtful_tile_but_not_a_different_panel():
    probabilities = torch.tensor([[0.9, 0.1], [0.9, 0.1], [0.4, 0.6], [0.4, 0.6]])
    directions = torch.tensor([[1.0, 0], [1, 0], [1, 0], [0, 1]])
    pooled = typer_module._pooled(probabilities, directions)
    assert pooled.argmax(1).tolist() == [0, 0, 0, 1]
    assert pooled.sum(1).tolist() == pytest.approx([1] * 4)


def test_embeddings_find_a_smaller_copy_among_panels_of_its_type(typer):
    drawn = drawings(embryos.embryo, 8)
    panels = type_each(typer, [square(drawn[3], 120), *drawn])
    vectors = np.array([np.frombuffer(panel.embedding, np.int8) for panel in panels], float)
    assert vectors.shape == (9, 32)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(127, abs=2)
    assert (vectors[1:] @ vectors[0]).argmax() == 3


def test_a_cpu_without_bfloat16_gives_the_same_types(typer, monkeypatch):
    images = [image for draw, _, _ in RECIPES for image in drawings(draw, 1)]
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    assert typer_module.fastest_precision(torch.device("cpu")) == torch.float32
    for plain, quick in zip(type_each(PanelTyper.load(), images), type_each(typer, images), strict=True):
        assert (plain.type, plain.confidence) == (quick.type, pytest.approx(quick.confidence, abs=0.1))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(1, 1500), st.integers(1, 1500))
def test_a_crop_of_any_shape_is_squared_without_changing_its_colour(height, width):
    squared = square(np.full((height, width, 3), (10, 120, 250), np.uint8), 192)
    assert np.array_equal(squared, np.full((192, 192, 3), (10, 120, 250)))


def test_a_hairline_survives_a_long_reduction():
    page = np.full((1600, 1600, 3), 255, np.uint8)
    page[801] = 0
    assert square(page, 192).min() < 245


def test_a_box_outside_its_image_is_refused(typer):
    with pytest.raises(ValueError, match="holds no pixel"):
        typer.type_panels([np.zeros((20, 20, 3), np.uint8)], [[(30, 0, 40, 10)]])


@pytest.mark.parametrize("weights", [b"", b"not weights", safetensors.torch.save({"other": torch.zeros(1)})])
def test_other_files_are_not_taken_for_weights(weights):
    with pytest.raises(ValueError, match="not the weights of a panel model"):
        PanelTyper.load(weights)


def test_the_shipped_weights_are_small_and_named_by_content(typer):
    assert SHIPPED_WEIGHTS.stat().st_size < 20e6
    assert PanelTyper.load(SHIPPED_WEIGHTS.read_bytes()).name == typer.name


def test_pages_can_list_backbones_and_read_examples_without_torch():
    program = "import sys; from documents.extraction.panels import backbones, examples; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"
