"""From figures to their panels."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from documents.extraction.images import decode
from documents.extraction.panels.letters import add_letters
from documents.extraction.panels.splitting import split_figure
from documents.extraction.panels.wording import weigh_words
from documents.extraction.results import Figure, Panel

if TYPE_CHECKING:
    from documents.extraction.panels.typer import PanelTyper


def read_panels(figures: Sequence[Figure], typer: "PanelTyper", split: bool = True) -> list[list[Panel]]:
    """The panels of figures that have images, each with its type, its letter and its part of the caption."""
    images = [decode(figure.image or b"") for figure in figures]
    found = find_panels(images, typer, split)
    for figure, image, panels in zip(figures, images, found, strict=True):
        add_words(figure, image, panels)
    return found


def add_words(figure: Figure, image: np.ndarray, panels: Sequence[Panel]) -> None:
    """Gives newly typed panels their letters and parts of the caption, which then have a say in their types."""
    add_letters(image, panels, figure.caption, figure.printed_letters)
    for panel in panels:
        weigh_words(panel)


def find_panels(images: Sequence[np.ndarray], typer: "PanelTyper", split: bool = True) -> list[list[Panel]]:
    """The panels of each RGB image, typed in shared batches. Without `split`, each image is one panel."""
    boxes = [split_figure(image) if split else [(0, 0, image.shape[1], image.shape[0])] for image in images]
    return typer.type_panels(images, boxes)
