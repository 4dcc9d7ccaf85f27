"""Fine-tune MobileNetV3 to give each panel's type and, place by place, what the teacher sees in it."""

import sys
from collections import Counter
from collections.abc import Sequence
from itertools import count

import numpy as np
import timm
import torch
from torch import Tensor, nn
from torch.nn.functional import adaptive_avg_pool2d, cosine_similarity

from documents.extraction.panel_types import PANEL_TYPES
from documents.extraction.panels import fitting
from documents.extraction.panels.backbones import MOBILENET
from documents.extraction.panels.examples import Example
from documents.extraction.panels.network import PanelNetwork, as_batch
from documents.extraction.panels.typer import best_device
from training.panel_typing import drawn
from training.panel_typing.augmentation import random_view
from training.panel_typing.depthwise import freeze_depthwise
from training.panel_typing.teacher import PATCHES_ACROSS

REPOSITORY = "mobilenetv3_large_100.ra_in1k"
FROZEN_BLOCKS = 4  # edges and colours need no retraining, and cost the most
RATE = 1e-3
DISTILLATION_WEIGHT = 4.0
QUICK_SIDE = 160
QUICK_SHARE = 0.7  # of the steps see smaller images, which cost a third less
DRAWN_SHARE = 0.2  # of the draws of a type that has drawn panels
STEPS_PER_REPORT = 200


def train_student(examples: Sequence[Example], tokens: Tensor, steps: int) -> PanelNetwork:
    device, random = best_device(), np.random.default_rng(0)
    network = _pretrained().to(device).to(memory_format=torch.channels_last)
    imitation = _Imitation(network.projection.in_features, tokens).to(device)
    labels = torch.tensor([PANEL_TYPES.index(example.type) for example in examples], device=device)
    chances, step_numbers = _chances(examples), count(1)
    patches = tokens[:, 1:].unflatten(1, (PATCHES_ACROSS, PATCHES_ACROSS)).numpy()

    def loss() -> Tensor:
        step, rows = next(step_numbers), random.choice(len(examples), fitting.BATCH_SIZE, p=chances)
        crops, windows = zip(*(random_view(examples[row], patches[row], random) for row in rows), strict=True)
        batch = as_batch(crops, QUICK_SIDE if step < QUICK_SHARE * steps else network.side, device)
        with fitting.mixed_precision():
            maps = network.backbone[:-2](batch)
            typing = fitting.label_loss(network.head(maps.mean((2, 3))), labels[rows])
            seeing = imitation(maps, tokens[rows, 0], windows)
        if step % STEPS_PER_REPORT == 0:
            print(f"step {step} of {steps}: types {typing:.3f}, teacher {seeing:.3f}", file=sys.stderr)
        return typing + DISTILLATION_WEIGHT * seeing

    fitting.minimise(loss, [*network.parameters(), *imitation.parameters()], steps, RATE)
    return network.cpu().eval()


class _Imitation(nn.Module):
    """How far the student's maps are from predicting the teacher's tokens. Dropped after training."""

    def __init__(self, width: int, tokens: Tensor) -> None:
        super().__init__()
        self.to_whole, self.to_patches = (nn.Linear(width, tokens.shape[2]) for _ in range(2))
        self.usual_whole, self.usual_patch = tokens[:, 0].float().mean(0), tokens[:, 1:].mean(1).float().mean(0)

    def forward(self, maps: Tensor, wholes: Tensor, windows: Sequence[np.ndarray]) -> Tensor:
        grids = (torch.from_numpy(window.copy()).float().permute(2, 0, 1)[None] for window in windows)
        patches = torch.cat([adaptive_avg_pool2d(grid, maps.shape[-1]) for grid in grids]).permute(0, 2, 3, 1)
        pairs = (
            (self.to_whole(maps.mean((2, 3))), wholes - self.usual_whole),
            (self.to_patches(maps.permute(0, 2, 3, 1)), patches - self.usual_patch),
        )
        whole, patch = (cosine_similarity(ours.float(), theirs.to(maps.device), -1).mean() for ours, theirs in pairs)
        return 2 - whole - patch


def _pretrained() -> PanelNetwork:
    network = PanelNetwork(MOBILENET).train()
    # timm and torchvision name the layers differently, but list them in the same order.
    imagenet = timm.create_model(REPOSITORY, pretrained=True).state_dict().values()
    network.backbone.load_state_dict(dict(zip(network.backbone.state_dict(), imagenet, strict=False)))
    network.backbone[:FROZEN_BLOCKS].requires_grad_(False).eval()
    freeze_depthwise(network)
    return network


def _chances(examples: Sequence[Example]) -> np.ndarray:
    """Forty tiles of one figure teach less than forty articles do, and rare types need more than their share."""
    alike = Counter((example.type, example.article) for example in examples)
    chances = np.array([alike[example.type, example.article] ** -0.6 for example in examples])
    types = np.array([example.type for example in examples])
    is_drawn = np.array([example.article == drawn.ARTICLE for example in examples])
    for name in PANEL_TYPES:
        real, made = (types == name) & ~is_drawn, (types == name) & is_drawn
        chances[real] /= chances[real].sum() ** 0.5
        chances[made] = chances[real].sum() * DRAWN_SHARE / (1 - DRAWN_SHARE) / max(made.sum(), 1)
    return chances / chances.sum()
