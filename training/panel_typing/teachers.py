"""DINOv2-base and SigLIP, which see panels far better than the student but take sixty times as long."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from transformers import AutoModel, SiglipVisionModel

from documents.extraction.panels.device import best_device, fastest_precision
from documents.extraction.panels.network import as_batch, square
from documents.extraction.panels.transformer import PATCH_SIDE

DINOV2, SIGLIP = "facebook/dinov2-base", "google/siglip-base-patch16-224"
PATCHES_ACROSS = 12
SIGLIP_SIDE = 224
BATCH_SIZE = 8


class Sights(NamedTuple):
    """What the teachers see, with a row for each panel."""

    wholes: Tensor  # one token from each teacher
    patches: Tensor  # DINOv2's map of tokens


@torch.no_grad()
def teachers_sights(crops: Sequence[np.ndarray]) -> Sights:
    device = best_device()
    precision = fastest_precision(device)
    dinov2: Any = AutoModel.from_pretrained(DINOV2).to(device, precision)
    siglip: Any = SiglipVisionModel.from_pretrained(SIGLIP)
    siglip.to(device, precision)

    def by_dinov2(some: Sequence[np.ndarray]) -> Tensor:
        return dinov2(as_batch(some, PATCH_SIDE * PATCHES_ACROSS, device).to(precision)).last_hidden_state

    def by_siglip(some: Sequence[np.ndarray]) -> Tensor:
        pixels = torch.from_numpy(np.stack([square(crop, SIGLIP_SIDE) for crop in some])).permute(0, 3, 1, 2)
        return siglip((pixels / 127.5 - 1).to(device, precision)).pooler_output

    def of_all(see: Callable[[Sequence[np.ndarray]], Tensor]) -> Tensor:
        return torch.cat([see(crops[i : i + BATCH_SIZE]).half().cpu() for i in range(0, len(crops), BATCH_SIZE)])

    tokens = of_all(by_dinov2)
    wholes = torch.stack([tokens[:, 0], of_all(by_siglip)], 1)
    return Sights(wholes, tokens[:, 1:].unflatten(1, (PATCHES_ACROSS, PATCHES_ACROSS)))
