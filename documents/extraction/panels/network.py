"""The panel network, the pixels that it takes, and its weights file."""

import json
from collections.abc import Sequence

import cv2
import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn

from documents.extraction.panel_types import PANEL_TYPES
from documents.extraction.panels import transformer
from documents.extraction.panels.backbones import DINOV2, MOBILENET, VGG16
from documents.extraction.panels.packing import packed, unpacked

INPUT_SIDES = {DINOV2: transformer.PATCH_SIDE * transformer.PATCHES_ACROSS, MOBILENET: 192, VGG16: 224}
FEATURE_WIDTHS = {DINOV2: 2 * transformer.WIDTH, MOBILENET: 960, VGG16: 512}
HIDDEN_WIDTH = 512
EMBEDDING_WIDTH = 32
IMAGENET_MEAN = (123.675, 116.28, 103.53)
IMAGENET_DEVIATION = (58.395, 57.12, 57.375)


class PanelNetwork(nn.Module):
    """Backbone -> features; features -> calibrated logits (`head`) and embedding (`projection`).

    `memory` holds features of panels of every type, which retraining replays.
    """

    def __init__(self, backbone_name: str) -> None:
        super().__init__()
        width = FEATURE_WIDTHS[backbone_name]
        self.backbone_name = backbone_name
        self.side = INPUT_SIDES[backbone_name]
        self.backbone = _build_backbone(backbone_name)
        self.head = nn.Sequential(
            nn.Linear(width, HIDDEN_WIDTH), nn.Hardswish(), nn.Dropout(0.2), nn.Linear(HIDDEN_WIDTH, len(PANEL_TYPES))
        )
        self.projection = nn.Linear(width, EMBEDDING_WIDTH)
        self.memory: Tensor
        self.register_buffer("memory", torch.empty(0, width))

    def to_bytes(self) -> bytes:
        return safetensors.torch.save(packed(self.state_dict()), metadata={"backbone": self.backbone_name})

    @classmethod
    def from_bytes(cls, weights: bytes) -> "PanelNetwork":
        try:
            tensors = unpacked(safetensors.torch.load(weights))
            network = cls(_metadata(weights)["backbone"])
            network.memory = tensors["memory"].float()
            network.load_state_dict(tensors)
        except (safetensors.SafetensorError, KeyError, RuntimeError) as error:
            raise ValueError("These are not the weights of a panel model.") from error
        return network.eval()


def square(crop: np.ndarray, side: int) -> np.ndarray:
    """Stretch rather than pad, so that a thin strip of bands fills the view."""
    while max(crop.shape[:2]) >= 2 * side:
        # Halving is OpenCV's fast path, and keeps the thin lines that one long jump would skip.
        height, width = crop.shape[:2]
        across, down = (2 if length >= 2 * side else 1 for length in (width, height))
        even = crop[: height - height % down, : width - width % across]
        crop = cv2.resize(even, (width // across, height // down), interpolation=cv2.INTER_AREA)
    return cv2.resize(crop, (side, side), interpolation=cv2.INTER_LINEAR)


def as_batch(crops: Sequence[np.ndarray], side: int, device: torch.device | None = None) -> Tensor:
    """RGB crops of any size as one normalised, channels-last batch."""
    pixels = torch.from_numpy(np.stack([square(crop, side) for crop in crops])).to(device).float()
    # Repeated along a whole row, because broadcasting over three channels does not vectorise.
    mean, deviation = (pixels.new_tensor(values).repeat(side) for values in (IMAGENET_MEAN, IMAGENET_DEVIATION))
    pixels.flatten(2).sub_(mean).div_(deviation)
    return pixels.permute(0, 3, 1, 2)


def _build_backbone(name: str) -> nn.Module:
    if name == DINOV2:
        return transformer.Transformer()
    from torchvision import models  # takes as long to import as torch

    if name == VGG16:
        layers = models.vgg.make_layers(models.vgg.cfgs["D"])
    else:
        layers = models.mobilenet_v3_large(norm_layer=nn.BatchNorm2d).features
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten())


def _metadata(weights: bytes) -> dict[str, str]:
    """safetensors reads metadata only from a path; its header is a length and then JSON."""
    length = int.from_bytes(weights[:8], "little")
    return json.loads(weights[8 : 8 + length])["__metadata__"]
