"""The network that proposes, from every 8 x 8 cell of a figure, the box of the panel around that cell."""

import math
from pathlib import Path

import cv2
import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn
from torch.nn import functional

from documents.extraction.panels.network import IMAGENET_DEVIATION, IMAGENET_MEAN

SHIPPED_WEIGHTS = Path(__file__).with_name("box_network.safetensors")
CELL = 8  # pixels
# Width and height. They are few because torch compiles its convolutions anew for each size.
VIEW_SIZES = ((256, 576), (320, 448), (384, 384), (448, 320), (576, 256))
LOGARITHMIC = np.log1p(np.arange(256, dtype=np.float32)) / 2 - 1
TYPICAL_REACH = 32  # pixels from a cell to a side of its panel
FINE_WIDTH, MIDDLE_WIDTH, COARSE_WIDTH = 48, 80, 96  # channels at 1/8, 1/16 and 1/32 of the view


def nearest_view_size(width: float, height: float) -> tuple[int, int]:
    return min(VIEW_SIZES, key=lambda size: abs(math.log(size[0] / size[1] * height / width)))


def resized(image: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Shrinks by halves, which is OpenCV's fast path and keeps a trace of hairline gutters."""
    doublings = max(0, int(math.log2(max(image.shape[1] / size[0], image.shape[0] / size[1]))))
    image = cv2.resize(image, (size[0] << doublings, size[1] << doublings), interpolation=cv2.INTER_LINEAR)
    for _ in range(doublings):
        image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return image


def as_inputs(views: list[np.ndarray]) -> tuple[Tensor, Tensor]:
    """RGB views of one size as the network's two inputs: normalised pixels, and amplified faint marks."""
    levels = (np.arange(256).reshape(1, 256, 1) - np.array(IMAGENET_MEAN)) / IMAGENET_DEVIATION
    pixels = _looked_up(np.stack(views), levels)
    marks = _looked_up(np.stack([_faint_marks(view) for view in views]), LOGARITHMIC)
    return torch.from_numpy(pixels).permute(0, 3, 1, 2), torch.from_numpy(marks).permute(0, 3, 1, 2)


def _looked_up(images: np.ndarray, table: np.ndarray) -> np.ndarray:
    """Bytes are stacked first, since copying floats would take longer than all the rest."""
    return cv2.LUT(images.reshape(len(images), -1, table.size // 256), table.astype(np.float32)).reshape(images.shape)


def _faint_marks(view: np.ndarray) -> np.ndarray:
    """Steps across, steps down, and distance from white and from black, to be put on a logarithmic scale.

    A seam between two dark tiles or a pale blot on paper is a few grey levels, which ImageNet features ignore.
    Each cell's pixels become its channels.
    """
    grey = cv2.cvtColor(view, cv2.COLOR_RGB2GRAY)
    steps = [cv2.absdiff(grey, np.roll(grey, 1, axis)) for axis in (0, 1)]
    marks = cv2.merge([*steps, 255 - grey, grey])
    rows, columns = grey.shape[0] // CELL, grey.shape[1] // CELL
    return marks.reshape(rows, CELL, columns, -1).swapaxes(1, 2).reshape(rows, columns, -1)


def cell_centres(rows: int, columns: int) -> Tensor:
    """The x and y of every cell, row by row."""
    return (torch.cartesian_prod(torch.arange(rows), torch.arange(columns)).flip(1) + 0.5) * CELL


class Residual(nn.Sequential):
    def forward(self, features: Tensor) -> Tensor:
        return features + super().forward(features)


class Trunk(nn.Module):
    """The first half of MobileNetV4-Conv-Small, with its batch normalisation folded in. It is never trained."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(
            *_rectified(3, 32, 3, stride=2),
            *_rectified(32, 32, 3, stride=2),
            *_rectified(32, 32, 1),
            *_rectified(32, 96, 3, stride=2),
            *_rectified(96, 64, 1),
        )
        self.middle = nn.Sequential(
            nn.Conv2d(64, 64, 5, padding=2, groups=64),
            *_bottleneck(64, 5, stride=2),
            *(Residual(*_bottleneck(96, 3)) for _ in range(4)),
            Residual(nn.Conv2d(96, 96, 3, padding=1, groups=96), *_rectified(96, 384, 1), nn.Conv2d(384, 96, 1)),
        )
        self.requires_grad_(False)

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        fine = self.fine(pixels)
        return fine, self.middle(fine)


class RowsAndColumns(nn.Module):
    """Tells each cell about its whole row and column, since panels are laid out in line."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.rows = nn.Conv2d(width, width, (3, 1), padding=(1, 0))
        self.columns = nn.Conv2d(width, width, (1, 3), padding=(0, 1))

    def forward(self, features: Tensor) -> Tensor:
        return features + self.rows(features.mean(3, keepdim=True)) + self.columns(features.mean(2, keepdim=True))


class BoxNetwork(nn.Module):
    """A small U-Net on the trunk's features."""

    def __init__(self) -> None:
        super().__init__()
        fine, middle, coarse = FINE_WIDTH, MIDDLE_WIDTH, COARSE_WIDTH
        self.trunk = Trunk()
        self.read_marks = _layer(4 * CELL * CELL, 32, kernel=1)
        self.read_fine = nn.Sequential(_layer(64 + 32, fine, kernel=1), _block(fine))
        self.to_middle = _layer(fine, middle, stride=2)
        self.read_middle = nn.Sequential(_layer(96 + middle, middle, kernel=1), _block(middle))
        self.survey = nn.Sequential(
            _layer(middle, coarse, stride=2),
            _block(coarse),
            _block(coarse, dilation=2),
            RowsAndColumns(coarse),
            _block(coarse, dilation=4),
            _block(coarse),
            _layer(coarse, middle, kernel=1),
        )
        self.refine_middle = nn.Sequential(
            RowsAndColumns(middle), _block(middle, dilation=2), _block(middle), _layer(middle, fine, kernel=1)
        )
        self.refine_fine = nn.Sequential(_block(fine, dilation=2), _block(fine))
        self.propose = nn.Conv2d(fine, 5, 1)

    def forward(self, pixels: Tensor, marks: Tensor) -> tuple[Tensor, Tensor]:
        """For each view and cell: the logit of lying in a panel, and the pixels to its left, top, right and bottom."""
        fine, middle = self.trunk(pixels)
        fine = self.read_fine(torch.cat([fine, self.read_marks(marks)], 1))
        middle = self.read_middle(torch.cat([middle, self.to_middle(fine)], 1))
        middle = self.refine_middle(middle + functional.interpolate(self.survey(middle), scale_factor=2))
        fine = self.refine_fine(fine + functional.interpolate(middle, scale_factor=2))
        proposals = self.propose(fine).float().flatten(2).transpose(1, 2)
        return proposals[..., 0], TYPICAL_REACH * proposals[..., 1:].exp()

    def save(self, path: Path) -> None:
        tensors = {name: tensor.half().contiguous() for name, tensor in self.state_dict().items()}
        path.write_bytes(safetensors.torch.save(tensors))


def _rectified(inputs: int, outputs: int, kernel: int, stride: int = 1, groups: int = 1) -> list[nn.Module]:
    return [nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, groups=groups), nn.ReLU(inplace=True)]


def _bottleneck(inputs: int, kernel: int, stride: int = 1) -> list[nn.Module]:
    return [*_rectified(inputs, 192, 1), *_rectified(192, 192, kernel, stride, groups=192), nn.Conv2d(192, 96, 1)]


def _layer(inputs: int, outputs: int, kernel: int = 3, stride: int = 1, dilation: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, dilation * (kernel // 2), dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _block(width: int, dilation: int = 1) -> Residual:
    return Residual(*_layer(width, width, dilation=dilation))
