"""Fit a new head on the student's finished features, which does better on new articles than the one that trained it."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from documents.extraction.panel_types import PANEL_TYPES
from documents.extraction.panels import fitting
from documents.extraction.panels.examples import Example
from documents.extraction.panels.network import PanelNetwork
from documents.extraction.panels.typer import PanelTyper
from training.panel_typing.augmentation import random_view
from training.panel_typing.corpus import chances_of

STEPS, BATCH_SIZE, RATE = 600, 128, 2e-3


def features_of(typer: PanelTyper, real: Sequence[Example], drawn: Sequence[Example]) -> Tensor:
    """A row for each real panel, then for a changed view of each, and then for each drawn one."""
    random, nowhere = np.random.default_rng(0), np.zeros((1, 1))
    views = [random_view(example, nowhere, random)[0] for example in real]
    return typer.features([*(example.crop for example in real), *views, *(example.crop for example in drawn)])


def fit_head(network: PanelNetwork, features: Tensor, real: Sequence[Example], drawn: Sequence[Example]) -> None:
    labels = torch.tensor([PANEL_TYPES.index(example.type) for example in (*real, *real, *drawn)])
    chances = torch.from_numpy(chances_of([*real, *real], drawn))
    head = network.head = PanelNetwork(network.backbone_name).head

    def loss() -> Tensor:
        rows = torch.multinomial(chances, BATCH_SIZE, replacement=True)
        return fitting.label_loss(head(features[rows]), labels[rows])

    fitting.minimise(loss, head.parameters(), STEPS, RATE)
    head.eval()
