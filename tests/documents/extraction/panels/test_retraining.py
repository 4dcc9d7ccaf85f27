import huggingface_hub.constants
import numpy as np
import pytest
import safetensors.torch
import torch

from documents.extraction.panel_types import PANEL_TYPES
from documents.extraction.panels import network, vgg16
from documents.extraction.panels.analysis import find_panels
from documents.extraction.panels.examples import Example, RetrainingError
from documents.extraction.panels.retraining import retrain
from documents.extraction.panels.typer import PanelTyper
from training.panel_typing.drawn import RECIPES, assays, lettering, sequences


@pytest.fixture(scope="module")
def shipped():
    return PanelTyper.load()


def labelled(draw, panel_type, number, articles=1):
    random = np.random.default_rng(1)
    return [Example(draw(random), panel_type, f"article {index % articles}") for index in range(number)]


def share_right(typer, examples):
    typed = find_panels([example.crop for example in examples], typer, split=False)
    return np.mean([panel.type == example.type for (panel,), example in zip(typed, examples, strict=True)])


def swatches():
    """A colour for each type, in six articles."""
    colours = np.random.default_rng(0).integers(256, size=(len(PANEL_TYPES), 3), dtype=np.uint8)
    return [
        Example(np.tile(colour, (8, 8, 1)), panel_type, f"article {article}")
        for panel_type, colour in zip(PANEL_TYPES, colours, strict=True)
        for article in range(6)
    ]


def test_a_few_corrections_are_learned_and_the_rest_is_not_forgotten(shipped):
    corrections = labelled(sequences.logo, "other_diagram", 4)
    rest = [each for draw, name, _ in RECIPES if draw is not sequences.logo for each in labelled(draw, name, 6)]
    result = retrain(shipped, corrections)
    retrained = PanelTyper.load(result.weights)
    assert (share_right(shipped, corrections), share_right(retrained, corrections)) == (0, 1)
    assert share_right(retrained, rest) >= 0.95
    assert result.retained >= 0.97
    assert retrained.name != shipped.name
    assert (result.examples, result.new.panels, result.new.accuracy) == (4, 0, None)


def test_both_models_are_measured_on_held_out_articles(shipped):
    messages = []
    result = retrain(shipped, labelled(lettering.table, "other_diagram", 40, articles=10), progress=messages.append)
    row = PANEL_TYPES.index("other_diagram")
    assert result.current.accuracy == 0
    assert result.new.accuracy >= 0.85  # though it remembered tables as "other"
    assert result.current.confusion[row][PANEL_TYPES.index("other")] == sum(result.new.confusion[row]) == 8
    assert result.new.confusion[row][row] == 8 * result.new.accuracy
    assert "Read 40 panels" in messages


def test_the_measured_model_has_not_seen_the_held_out_article(shipped):
    first = [Example(each.crop, "other", "first") for each in labelled(assays.dish, "", 3)]
    second = [Example(each.crop, "histogram", "second") for each in labelled(sequences.logo, "", 3)]
    result = retrain(shipped, first + second)
    assert (result.new.panels, result.new.accuracy) == (3, 0)
    assert share_right(PanelTyper.load(result.weights), first + second) == 1


def test_a_second_retraining_keeps_the_first_and_the_embeddings(shipped):
    earlier, later = labelled(sequences.logo, "other_diagram", 6), labelled(assays.dish, "other", 3)
    twice = PanelTyper.load(retrain(PanelTyper.load(retrain(shipped, earlier).weights), later).weights)
    assert share_right(twice, earlier + later) == 1
    before, after = (find_panels([later[0].crop], typer, split=False)[0][0] for typer in (shipped, twice))
    assert before.embedding == after.embedding


@pytest.mark.parametrize(
    ("examples", "backbone", "cause"),
    [
        ([], "current", "no panels to learn from"),
        ([], "resnet", "no backbone “resnet”"),
        (swatches()[6:], "vgg16", r"too few of: histogram\."),
    ],
)
def test_what_cannot_be_trained_is_refused(shipped, examples, backbone, cause):
    with pytest.raises(RetrainingError, match=cause):
        retrain(shipped, examples, backbone)


def test_vgg16_offline_names_the_cause(shipped, monkeypatch, tmp_path):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(RetrainingError, match="could not be downloaded from Hugging Face"):
        retrain(shipped, swatches(), "vgg16")


def test_vgg16_is_fine_tuned_into_a_model_that_loads(shipped, monkeypatch, tmp_path):
    torch.manual_seed(0)
    start = network.PanelNetwork("vgg16").backbone.state_dict()
    for name, tensor in start.items():
        torch.nn.init.kaiming_normal_(tensor) if name.endswith("weight") else tensor.zero_()
    safetensors.torch.save_file({f"features.{name}": tensor for name, tensor in start.items()}, tmp_path / "vgg16")
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_: tmp_path / "vgg16")
    monkeypatch.setitem(network.INPUT_SIDES, "vgg16", 32)
    result = retrain(shipped, swatches(), "vgg16")
    retrained = PanelTyper.load(result.weights)
    assert retrained.network.backbone_name == "vgg16"
    assert result.new.panels == 12
    assert share_right(retrained, swatches()) >= 0.9
    for layer, changed in ((0, False), (vgg16.LAST_BLOCK, True)):
        assert retrained.network.backbone[layer].weight.half().equal(start[f"{layer}.weight"].half()) != changed
