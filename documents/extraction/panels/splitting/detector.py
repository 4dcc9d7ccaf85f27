"""Running the box network on one figure."""

from functools import cache

import numpy as np
import safetensors.torch
import torch

from documents.extraction.panels.device import fastest_precision
from documents.extraction.panels.splitting.network import (
    CELL,
    SHIPPED_WEIGHTS,
    BoxNetwork,
    as_inputs,
    cell_centres,
    nearest_view_size,
    resized,
)
from documents.extraction.panels.splitting.voting import Votes, elect_boxes

PRECISION = fastest_precision(torch.device("cpu"))


@torch.inference_mode()
def detect_panels(image: np.ndarray) -> np.ndarray:
    """A row of left, top, right and bottom for each panel, in the image's pixels, roughly placed."""
    height, width = image.shape[:2]
    view_width, view_height = size = nearest_view_size(width, height)
    pixels, marks = as_inputs([resized(image, size)])
    logits, reaches = _shipped_network()(pixels.to(PRECISION), marks.to(PRECISION))
    centres = cell_centres(view_height // CELL, view_width // CELL)
    boxes = elect_boxes(Votes(centres.numpy(), logits[0].sigmoid().numpy(), reaches[0].numpy()))
    return boxes * ((width / view_width, height / view_height) * 2)


@cache
def _shipped_network() -> BoxNetwork:
    network = BoxNetwork()
    network.load_state_dict(safetensors.torch.load_file(SHIPPED_WEIGHTS))
    return network.eval().to(PRECISION).to(memory_format=torch.channels_last)
