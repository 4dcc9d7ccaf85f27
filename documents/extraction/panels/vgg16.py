"""The published panel model: ImageNet's VGG16, with its last block fine-tuned."""

from collections.abc import Callable, Sequence
from itertools import count

import huggingface_hub
import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn

from documents.extraction.panel_types import PANEL_TYPES
from documents.extraction.panels import fitting
from documents.extraction.panels.backbones import VGG16
from documents.extraction.panels.device import best_device
from documents.extraction.panels.examples import RetrainingError
from documents.extraction.panels.network import PanelNetwork, as_batch

REPOSITORY = "timm/vgg16.tv_in1k"
LAST_BLOCK = 24  # the layers before it stay as they are, so their output is computed once
MIN_PANELS_PER_TYPE = 5  # it starts from ImageNet, and would never give a type that it was not shown
HEAD_STEPS = 600
EPOCHS = 3


def pretrained_vgg16() -> PanelNetwork:
    try:
        tensors = safetensors.torch.load_file(huggingface_hub.hf_hub_download(REPOSITORY, "model.safetensors"))
    except OSError as error:
        raise RetrainingError(
            f"VGG16 ({REPOSITORY}, 550 MB) could not be downloaded from Hugging Face. "
            "Check the server's connection, or retrain the current model, which needs no download."
        ) from error
    network = PanelNetwork(VGG16)
    network.backbone.load_state_dict({name: tensors[f"features.{name}"] for name in network.backbone.state_dict()})
    return network


def require_every_type(labels: Tensor) -> None:
    counts = labels.bincount(minlength=len(PANEL_TYPES))
    if scarce := [name for name, number in zip(PANEL_TYPES, counts, strict=True) if number < MIN_PANELS_PER_TYPE]:
        raise RetrainingError(
            f"VGG16 starts afresh, so it needs at least {MIN_PANELS_PER_TYPE} panels of every type, not counting "
            f"those held out. There are too few of: {', '.join(scarce)}. Add some, or retrain the current model."
        )


def fine_tune(
    network: PanelNetwork, crops: Sequence[np.ndarray], labels: Tensor, progress: Callable[[str], None]
) -> None:
    device = best_device()
    network.to(device).to(memory_format=torch.channels_last).train()
    layers = nn.Sequential(*network.backbone.children())
    early, late = layers[:LAST_BLOCK], layers[LAST_BLOCK:]
    maps, pooled = [], []
    with torch.no_grad(), fitting.mixed_precision():
        for number, crop in enumerate(crops):
            if number % fitting.BATCH_SIZE == 0:
                progress(f"VGG16 has seen {number:,} of {len(crops):,} panels")
            early_map = early(as_batch([crop], network.side, device))
            maps.append(early_map.half().cpu())
            pooled.append(late(early_map))
    features = torch.cat(pooled).float()
    steps, step_numbers = EPOCHS * len(crops) // fitting.BATCH_SIZE, count(1)

    def head_loss() -> Tensor:
        rows = fitting.balanced_batch(labels)
        return fitting.label_loss(network.head(features[rows]), labels[rows].to(device))

    def block_loss() -> Tensor:
        progress(f"Fine-tuning VGG16: step {next(step_numbers):,} of {steps:,}")
        rows = fitting.balanced_batch(labels)
        batch = torch.cat([maps[row] for row in rows]).to(device, torch.float32)
        with fitting.mixed_precision():
            return fitting.label_loss(network.head(late(batch)), labels[rows].to(device))

    # The head first: the gradients of a random one would undo what the block knows.
    fitting.minimise(head_loss, network.head.parameters(), HEAD_STEPS, rate=1e-3)
    fitting.minimise(block_loss, [*late.parameters(), *network.head.parameters()], steps, rate=5e-5)
    network.cpu().eval()
