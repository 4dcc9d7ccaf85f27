"""Fit the parts of a panel network that stand on its backbone's features."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.optim.optimizer import ParamsT

from documents.extraction.panel_types import PANEL_TYPES
from documents.extraction.panels.device import fastest_precision
from documents.extraction.panels.network import EMBEDDING_WIDTH, PanelNetwork

BATCH_SIZE = 32
REMEMBERED_PER_TYPE = 150  # 1.4 MB of the shipped weights
LABEL_SMOOTHING = 0.05  # labels are sometimes wrong, and a model that is sure of them is badly calibrated


def minimise(loss: Callable[[], Tensor], parameters: ParamsT, steps: int, rate: float) -> None:
    """The parameters may come in groups, with rates of their own."""
    optimiser = torch.optim.AdamW(parameters, rate, fused=True)
    rates = [group["lr"] for group in optimiser.param_groups]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rates, total_steps=steps, pct_start=0.1)
    for _ in range(steps):
        optimiser.zero_grad()
        loss().backward()
        optimiser.step()
        schedule.step()


def mixed_precision() -> torch.autocast:
    """bfloat16 on the CPUs that have it, which nearly halves the time to train."""
    return torch.autocast("cpu", enabled=fastest_precision(torch.device("cpu")) == torch.bfloat16)


def balanced_batch(labels: Tensor) -> Tensor:
    """Random rows, with rare types drawn more often than their share, though not as often as common ones."""
    return torch.multinomial(labels.bincount()[labels] ** -0.5, BATCH_SIZE, replacement=True)


@torch.no_grad()
def calibrate(network: PanelNetwork, features: Tensor, labels: Tensor) -> None:
    """Temperature scaling on panels that were not trained on, folded into the last layer."""
    logits = network.head(features)
    temperature = min(torch.logspace(-0.5, 0.5, 51), key=lambda value: float(cross_entropy(logits / value, labels)))
    for parameter in network.head[-1].parameters():
        parameter.div_(temperature)


@torch.no_grad()
def fit_projection(network: PanelNetwork, features: Tensor) -> None:
    """Principal components, half whitened so that an embedding says more than the panel's type."""
    variances, directions = torch.linalg.eigh(features.T.cov())
    weight = (directions * (variances.abs() + 1e-6) ** -0.25).T[-EMBEDDING_WIDTH:]
    network.projection.load_state_dict({"weight": weight, "bias": -weight @ features.mean(0)})


@torch.no_grad()
def remember(network: PanelNetwork, features: Tensor) -> None:
    """Keep a random sample of each type for later retraining to replay."""
    features = features[torch.randperm(len(features))]
    types = network.head(features).argmax(1)
    network.memory = torch.cat([features[types == index][:REMEMBERED_PER_TYPE] for index in range(len(PANEL_TYPES))])


def label_loss(logits: Tensor, labels: Tensor) -> Tensor:
    return cross_entropy(logits, labels, label_smoothing=LABEL_SMOOTHING)
