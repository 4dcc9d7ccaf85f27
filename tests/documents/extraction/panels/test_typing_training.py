import copy

import numpy as np
import pytest
import torch

from documents.extraction.panel_types import PANEL_TYPES
from documents.extraction.panels import fitting
from documents.extraction.panels.examples import Example
from documents.extraction.panels.network import PanelNetwork, square
from training.panel_typing.augmentation import random_view
from training.panel_typing.corpus import article_key, articles_in
from training.panel_typing.depthwise import freeze_depthwise


@pytest.mark.parametrize(("kernel", "stride", "side"), [(3, 1, 8), (3, 2, 8), (5, 2, 10), (5, 2, 7)])
def test_the_quick_depthwise_gradient_is_the_true_one(kernel, stride, side):
    torch.manual_seed(0)
    plain = torch.nn.Conv2d(4, 4, kernel, stride, kernel // 2, groups=4, bias=False)
    quick, maps = copy.deepcopy(plain), torch.randn(2, 4, side, side, requires_grad=True)
    freeze_depthwise(quick)
    torch.testing.assert_close(*(torch.autograd.grad(layer(maps).square().sum(), maps) for layer in (quick, plain)))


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
    assert not articles_in("test_articles.txt") & articles_in("calibration_articles.txt")
