"""Rebuilding the splitter's weights."""

import json
from itertools import pairwise

import numpy as np
import torch

from documents.extraction.images import encode
from documents.extraction.panels.splitting.network import VIEW_SIZES, BoxNetwork
from training.splitting import figures
from training.splitting.composing import Composer
from training.splitting.fitting import fit


def black_tiles(width, height):
    """Two by two, and off centre, so that a box that is mirrored or moved wrongly lands on paper."""
    image = np.full((height, width, 3), 255, np.uint8)
    boxes = [
        (left, top, right - 20, bottom - 20)
        for top, bottom in pairwise((0, height // 3, height))
        for left, right in pairwise((0, width // 3, width))
    ]
    for left, top, right, bottom in boxes:
        image[top:bottom, left:right] = 0
    return figures.BoxedFigure(image, np.array(boxes, np.float32))


def composer():
    sizes = [(640, 200), (640, 380), (600, 600), (380, 640), (200, 640), (140, 640), (640, 140)]
    return Composer([black_tiles(*size) for size in sizes], [[np.zeros((90, 90, 3), np.uint8)]], seed=0)


def test_composed_boxes_lie_on_their_panels():
    source = composer()
    for size in VIEW_SIZES * 20:
        figure = source.compose(size)
        assert figure.image.shape[1::-1] == size
        is_unboxed_ink = figure.image[..., 0] < 40
        for left, top, right, bottom in figure.boxes.round().astype(int):
            assert is_unboxed_ink[top:bottom, left:right].mean() > 0.8
            is_unboxed_ink[top:bottom, left:right] = False
        assert is_unboxed_ink.mean() < 0.03


def test_fitting_lowers_the_loss_and_leaves_the_trunk_alone():
    torch.manual_seed(0)
    network = BoxNetwork()
    trunk, kernel = network.trunk.fine[0].weight.clone(), network.to_middle[0].weight.clone()
    losses = list(fit(network, composer(), steps=20))
    assert np.mean(losses[-5:]) < np.mean(losses[:5])
    assert torch.equal(network.trunk.fine[0].weight, trunk)
    assert not torch.equal(network.to_middle[0].weight, kernel)


def test_held_out_articles_are_not_read_whatever_their_letter_case(tmp_path, monkeypatch):
    (tmp_path / "split").mkdir()
    (tmp_path / "split" / "kept.jpg").write_bytes(encode(black_tiles(320, 160).image))
    kept = {"image": "kept.jpg", "article": "10.1/kept", "boxes": [[0, 0, 100, 50]]}
    held_out = kept | {"image": "absent.jpg", "article": "10.1/HELD"}
    (tmp_path / "split" / "truth.jsonl").write_text(f"{json.dumps(kept)}\n{json.dumps(held_out)}\n")
    (tmp_path / "own.jsonl").write_text(json.dumps(held_out))
    monkeypatch.setattr(figures, "OWN_BOXES", tmp_path / "own.jsonl")
    [figure] = figures.read_figures(tmp_path, {"10.1/held"})
    assert figure.boxes.tolist() == [[0, 0, 200, 100]]
