"""Fine-tune the student to give each panel's type and, place by place, what the teachers see in it."""

import sys
from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import adaptive_avg_pool2d, cosine_similarity

from documents.extraction.panel_types import PANEL_TYPES
from documents.extraction.panels import fitting, transformer
from documents.extraction.panels.backbones import DINOV2
from documents.extraction.panels.device import best_device
from documents.extraction.panels.examples import Example
from documents.extraction.panels.network import PanelNetwork, as_batch
from training.panel_typing.augmentation import random_view
from training.panel_typing.corpus import chances_of
from training.panel_typing.pretrained import from_dinov2
from training.panel_typing.teachers import Sights

NEW_LAYERS_RATE = 1e-3
TRAINED_BLOCKS = 4  # the last ones; edges and textures need no retraining
LAST_BLOCK_RATE = 1e-4  # at three times this, the student forgets what DINOv2 knew
RATE_DECAY = 0.8  # from each block to the one before
DISTILLATION_WEIGHT = 8.0
STEPS_PER_REPORT = 200


def train_student(real: Sequence[Example], sights: Sights, drawn: Sequence[Example], steps: int) -> PanelNetwork:
    """Drawn panels teach only their type: what the teachers see in them is of no use on real ones."""
    device, random, examples = best_device(), np.random.default_rng(0), [*real, *drawn]
    network, imitation = PanelNetwork(DINOV2), _Imitation(sights)
    backbone: Any = network.backbone
    labels = torch.tensor([PANEL_TYPES.index(example.type) for example in examples], device=device)
    chances, step_numbers = chances_of(real, drawn), count(1)

    def loss() -> Tensor:
        rows = np.sort(random.choice(len(examples), fitting.BATCH_SIZE, p=chances))
        views = [random_view(examples[row], imitation.places, random) for row in rows]
        seen = np.count_nonzero(rows < len(real))
        with fitting.mixed_precision():
            tokens = backbone.tokens(as_batch([crop for crop, _ in views], network.side, device))
            typing = fitting.label_loss(network.head(transformer.summary(tokens)), labels[rows])
            seeing = imitation(tokens[:seen], rows[:seen], [places for _, places in views[:seen]])
        if (step := next(step_numbers)) % STEPS_PER_REPORT == 0:
            print(f"step {step} of {steps}: types {typing:.3f}, teachers {seeing:.3f}", file=sys.stderr)
        return typing + DISTILLATION_WEIGHT * seeing

    with from_dinov2(network), sdpa_kernel(SDPBackend.MATH):  # on a CPU, the other kernels' gradients are slow
        network.to(device)
        fitting.minimise(loss, _rates(backbone, network.head, imitation.to(device)), steps, NEW_LAYERS_RATE)
    return network.cpu().eval()


def _rates(backbone: Any, *new_layers: nn.Module) -> list[dict[str, Any]]:
    """What is left out is frozen."""
    rates = dict.fromkeys((backbone.norm, *new_layers), NEW_LAYERS_RATE)
    rates |= {backbone.blocks[-1 - depth]: LAST_BLOCK_RATE * RATE_DECAY**depth for depth in range(TRAINED_BLOCKS)}
    backbone.requires_grad_(False)
    return [{"params": layer.requires_grad_().parameters(), "lr": rate} for layer, rate in rates.items()]


class _Imitation(nn.Module):
    """How far the student's tokens are from predicting the teachers'. Dropped after training."""

    def __init__(self, sights: Sights) -> None:
        super().__init__()
        _, height, width, depth = sights.patches.shape
        self.patches = sights.patches.flatten(1, 2)
        self.places = np.arange(height * width).reshape(height, width)
        self.wholes = sights.wholes.float() - sights.wholes.float().mean(0)
        self.usual_patch = self.patches.mean(1).float().mean(0)
        self.to_wholes = nn.Linear(2 * transformer.WIDTH, self.wholes[0].numel())
        self.to_patches = nn.Linear(transformer.WIDTH, depth)

    def forward(self, tokens: Tensor, rows: np.ndarray, places: Sequence[np.ndarray]) -> Tensor:
        maps = (
            self.patches[row][shown.copy()].float().permute(2, 0, 1) for row, shown in zip(rows, places, strict=True)
        )
        patches = torch.stack([adaptive_avg_pool2d(one, transformer.PATCHES_ACROSS) for one in maps]).flatten(2).mT
        wholes = self.wholes[rows]
        on_wholes = _distance(self.to_wholes(transformer.summary(tokens)).view_as(wholes), wholes)
        on_patches = _distance(self.to_patches(tokens[:, 1:]), patches - self.usual_patch)
        return on_wholes.sum(1).mean() + on_patches.mean()


def _distance(ours: Tensor, theirs: Tensor) -> Tensor:
    return 1 - cosine_similarity(ours.float(), theirs.to(ours.device), -1)
