"""From figure images to typed panels."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from documents.extraction.panels.splitting import split_figure
from documents.extraction.results import Panel

if TYPE_CHECKING:
    from documents.extraction.panels.typer import PanelTyper


def find_panels(images: Sequence[np.ndarray], typer: "PanelTyper", split: bool = True) -> list[list[Panel]]:
    """The panels of each RGB image, typed in shared batches. Without `split`, each image is one panel."""
    boxes = [split_figure(image) if split else [(0, 0, image.shape[1], image.shape[0])] for image in images]
    return typer.type_panels(images, boxes)
