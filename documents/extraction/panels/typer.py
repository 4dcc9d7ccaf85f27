"""Give panels their type, a confidence, and an embedding for finding look-alikes."""

from collections.abc import Sequence
from copy import deepcopy

import numpy as np
import torch
from torch import Tensor, nn

from documents.extraction.panels.backbones import MOBILENET
from documents.extraction.panels.device import best_device, fastest_precision
from documents.extraction.panels.network import PanelNetwork, as_batch
from documents.extraction.panels.weights import SHIPPED_WEIGHTS, name_of
from documents.extraction.panels.wording import likeliest
from documents.extraction.results import Panel, PixelBox

PIXELS_A_BATCH = {"cpu": 250_000, "cuda": 6_000_000}  # on a CPU, larger batches fall out of the cache
EMBEDDING_SCALE = 127
LOOK_ALIKE = 0.65  # cosine; on validation articles, anything from 0.3 to 0.8 gives about the same Figure-words


class PanelTyper:
    def __init__(self, weights: bytes) -> None:
        self.name = name_of(weights)
        self.network = PanelNetwork.from_bytes(weights)
        self._device = best_device()
        self._precision = fastest_precision(self._device)
        self._backbone = _for_inference(self.network).to(self._device, self._precision)
        self._backbone.to(memory_format=torch.channels_last)

    @classmethod
    def load(cls, weights: bytes | None = None) -> "PanelTyper":
        """The model with these weights, or the one that ships."""
        return cls(SHIPPED_WEIGHTS.read_bytes() if weights is None else weights)

    @torch.no_grad()
    def type_panels(self, images: Sequence[np.ndarray], boxes: Sequence[Sequence[PixelBox]]) -> list[list[Panel]]:
        """For each RGB image, a panel for each of its boxes."""
        crops = [_crop(image, box) for image, its_boxes in zip(images, boxes, strict=True) for box in its_boxes]
        features = self.features(crops).split([len(its_boxes) for its_boxes in boxes])
        return [self._panels(*figure) for figure in zip(boxes, features, strict=True)]

    @torch.no_grad()
    def features(self, crops: Sequence[np.ndarray]) -> Tensor:
        """What the backbone sees in each RGB crop, a row each."""
        features = torch.empty(len(crops), self.network.projection.in_features)
        size = PIXELS_A_BATCH[self._device.type] // self.network.side**2
        for start in range(0, len(crops), size):
            batch = as_batch(crops[start : start + size], self.network.side, self._device)
            features[start : start + size] = self._backbone(batch.to(self._precision))
        return features

    def _panels(self, boxes: Sequence[PixelBox], features: Tensor) -> list[Panel]:
        directions = nn.functional.normalize(self.network.projection(features))
        chances = _pooled(self.network.head(features).softmax(1), directions).numpy()
        embeddings = (directions * EMBEDDING_SCALE).round().to(torch.int8).numpy()
        return [
            Panel(box, *likeliest(own), embedding.tobytes(), chances=own.tolist())
            for box, own, embedding in zip(boxes, chances, embeddings, strict=True)
        ]


def _for_inference(network: PanelNetwork) -> nn.Module:
    if network.backbone_name != MOBILENET:
        return deepcopy(network.backbone)
    from torch.fx.experimental.optimization import fuse  # folds batch norms in; importing it prints a warning

    return fuse(network.backbone)


def _pooled(probabilities: Tensor, directions: Tensor) -> Tensor:
    """Look-alikes in a figure vote on each other's type, since one stray tile of twenty changes its Figure-word."""
    votes = (directions @ directions.T - LOOK_ALIKE).clamp(min=0).fill_diagonal_(1 - LOOK_ALIKE)
    return votes @ probabilities / votes.sum(1, keepdim=True)


def _crop(image: np.ndarray, box: PixelBox) -> np.ndarray:
    left, top, right, bottom = (max(edge, 0) for edge in box)
    crop = image[top:bottom, left:right]
    if not crop.size:
        raise ValueError(f"The box {box} holds no pixel of a {image.shape[1]} x {image.shape[0]} image.")
    return crop
