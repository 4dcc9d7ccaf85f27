import numpy as np
import pytest
import torch
import transformers

from documents.extraction.panel_types import PANEL_TYPES
from documents.extraction.panels import fitting
from documents.extraction.panels.examples import Example
from documents.extraction.panels.network import PanelNetwork, square
from training.panel_typing import pretrained
from training.panel_typing.augmentation import random_view
from training.panel_typing.corpus import article_key, articles_in


def test_the_student_starts_as_the_first_blocks_of_dinov2(monkeypatch):
    torch.manual_seed(0)
    shape = {"hidden_size": 384, "num_attention_heads": 6, "num_hidden_layers": 9, "layerscale_value": 0.3}
    dinov2 = transformers.Dinov2Model(transformers.Dinov2Config(**shape)).eval()
    monkeypatch.setattr(pretrained.AutoModel, "from_pretrained", lambda _: dinov2)
    network, batch = PanelNetwork("dinov2").eval(), torch.randn(2, 3, 84, 84)
    with pretrained.from_dinov2(network):
        pass
    with torch.no_grad():
        theirs = dinov2.layernorm(dinov2(batch, output_hidden_states=True).hidden_states[8])
        torch.testing.assert_close(network.backbone.tokens(batch), theirs, atol=0.01, rtol=0)
    assert network.state_dict().keys() == PanelNetwork("dinov2").state_dict().keys()


def test_the_teachers_tokens_follow_the_view():
    tokens = np.zeros((12, 12, 3), np.uint8)
    tokens[:6, :6] = 200
    example, random = Example(tokens.repeat(20, 0).repeat(20, 1), "whole_mount", ""), np.random.default_rng(0)
    for _ in range(30):
        view, window = random_view(example, tokens, random)
        assert np.mean((square(view, 48) > 80) == (square(window.copy(), 48) > 80)) > 0.65


def test_calibration_brings_confidence_to_accuracy():
    torch.manual_seed(0)
    network, features = PanelNetwork("mobilenet_v3").eval(), 15 * torch.randn(2000, 960)
    labels = torch.distributions.Categorical(logits=network.head(features) / 2).sample()
    fitting.calibrate(network, features, labels)
    confidence, given = network.head(features).detach().softmax(1).max(1)
    assert len(given.unique()) == len(PANEL_TYPES)
    assert float(confidence.mean()) == pytest.approx(float((given == labels).float().mean()), abs=0.03)


def test_an_article_has_one_key_and_one_role():
    assert article_key("10.1073/PNAS.1/-/DCSupplemental") == article_key("10.1073_pnas.1")
    assert not articles_in("fold_0_articles.txt") & articles_in("calibration_articles.txt")
