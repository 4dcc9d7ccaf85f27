"""DINOv2-small, which sees panels better than a small network but is ten times slower."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from transformers import AutoModel

from documents.extraction.panels.network import as_batch
from documents.extraction.panels.typer import best_device, fastest_precision

REPOSITORY = "facebook/dinov2-small"
PATCH_SIDE = 14
PATCHES_ACROSS = 12
BATCH_SIZE = 16


@torch.no_grad()
def teacher_tokens(crops: Sequence[np.ndarray]) -> Tensor:
    """For each crop, a token for the whole and then one for each patch, row by row."""
    device = best_device()
    teacher = AutoModel.from_pretrained(REPOSITORY).to(device, fastest_precision(device))
    tokens = torch.empty(len(crops), 1 + PATCHES_ACROSS**2, teacher.config.hidden_size, dtype=torch.float16)
    for start in range(0, len(crops), BATCH_SIZE):
        batch = as_batch(crops[start : start + BATCH_SIZE], PATCH_SIDE * PATCHES_ACROSS, device)
        tokens[start : start + BATCH_SIZE] = teacher(batch.to(teacher.dtype)).last_hidden_state
    return tokens
