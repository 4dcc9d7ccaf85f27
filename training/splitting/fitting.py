"""Fitting the box network to composed figures."""

from collections.abc import Iterator

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from documents.extraction.panels.device import fastest_precision
from documents.extraction.panels.splitting.network import CELL, VIEW_SIZES, BoxNetwork, Trunk, as_inputs, cell_centres
from training.splitting.composing import Composer
from training.splitting.figures import BoxedFigure

PRETRAINED_TRUNK = "mobilenetv4_conv_small.e2400_r224_in1k"
BATCH_SIZE = 6
VIEW_SHARES = (1, 3, 3, 3, 2)  # how often figures have each of VIEW_SIZES
LEARNING_RATE = 4e-3
WEIGHT_DECAY = 0.05
WARM_UP_STEPS = 40
SMALL_PANEL_FAVOUR = 0.7  # at 0 all cells weigh the same, at 1 all panels
CROWDED_FIGURE_FAVOUR = 0.3  # at 0 all figures weigh the same, at 1 all panels
CONFIDENCE_WEIGHT = 0.7  # of any cell, against the loss on boxes
PANEL_CONFIDENCE_WEIGHT = 150  # more for cells in panels, or small panels would be given up


def load_pretrained(trunk: Trunk) -> None:
    layers = list(timm.create_model(PRETRAINED_TRUNK, pretrained=True).eval().modules())
    convolutions = [layer for layer in layers if isinstance(layer, nn.Conv2d)]
    norms = [layer for layer in layers if isinstance(layer, nn.BatchNorm2d)]
    ours = [layer for layer in trunk.modules() if isinstance(layer, nn.Conv2d)]
    for layer, convolution, norm in zip(ours, convolutions, norms, strict=False):
        layer.load_state_dict(nn.utils.fuse_conv_bn_eval(convolution, norm).state_dict())


def fit(network: BoxNetwork, composer: Composer, steps: int) -> Iterator[float]:
    """Trains the network in place, and yields the loss of each step."""
    network.train().to(memory_format=torch.channels_last)
    learning = [weights for weights in network.parameters() if weights.requires_grad]
    kernels = [weights for weights in learning if weights.dim() == 4 and weights is not network.propose.weight]
    others = [weights for weights in learning if all(weights is not kernel for kernel in kernels)]
    # Muon needs far fewer steps than Adam but takes only matrices, so it gets flat views of the kernels.
    matrices = [_as_matrix(kernel.detach()) for kernel in kernels]
    optimisers = [
        torch.optim.Muon(matrices, LEARNING_RATE, WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, LEARNING_RATE, weight_decay=0, fused=True),
    ]
    is_bfloat16_fast = fastest_precision(torch.device("cpu")) == torch.bfloat16
    for step in range(steps):
        size = composer.random.choices(VIEW_SIZES, VIEW_SHARES)[0]
        figures = [composer.compose(size) for _ in range(BATCH_SIZE)]
        with torch.autocast("cpu", enabled=is_bfloat16_fast):
            logits, reaches = network(*as_inputs([figure.image for figure in figures]))
        loss = _loss(logits, reaches, figures)
        network.zero_grad()
        loss.backward()
        for matrix, kernel in zip(matrices, kernels, strict=True):
            matrix.grad = None if kernel.grad is None else _as_matrix(kernel.grad)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * min((step + 1) / WARM_UP_STEPS, 1 - step / steps)
            optimiser.step()
        yield loss.item()


def _as_matrix(kernel: Tensor) -> Tensor:
    return kernel.permute(0, 2, 3, 1).view(len(kernel), -1)


def _targets(figure: BoxedFigure) -> tuple[Tensor, Tensor]:
    """Each cell's true reach to the sides of its panel, and its weight, which is 0 outside all panels."""
    boxes = torch.from_numpy(figure.boxes).float()
    centres = cell_centres(figure.image.shape[0] // CELL, figure.image.shape[1] // CELL)[:, None]
    reaches = torch.cat([centres - boxes[:, :2], boxes[:, 2:] - centres], 2)
    clearance, panel = reaches.amin(2).max(1)
    is_inside = clearance > 0
    weights = is_inside * torch.bincount(panel, is_inside.float())[panel].clamp(min=1) ** -SMALL_PANEL_FAVOUR
    weights *= len(boxes) ** CROWDED_FIGURE_FAVOUR / weights.sum().clamp(min=1e-6)
    return reaches[torch.arange(len(panel)), panel].clamp(min=0.5), weights


def _loss(logits: Tensor, reaches: Tensor, figures: list[BoxedFigure]) -> Tensor:
    true_reaches, weights = (torch.stack(part) for part in zip(*map(_targets, figures), strict=True))
    shared = _area(torch.minimum(reaches, true_reaches))
    iou = shared / (_area(reaches) + _area(true_reaches) - shared)
    # Relative error makes a cell exact about the sides near it, which are the ones it votes on.
    error = ((reaches + CELL) / (true_reaches + CELL)).log().abs().mean(2)
    box_loss = ((1 - iou + error) * weights).sum() / weights.sum()
    # Confidence learns the IoU of the cell's own box, so that it ranks proposals.
    confidence = (weights > 0) * iou.detach()
    confidence_weights = CONFIDENCE_WEIGHT + weights * PANEL_CONFIDENCE_WEIGHT
    return box_loss + functional.binary_cross_entropy_with_logits(logits, confidence, confidence_weights)


def _area(reaches: Tensor) -> Tensor:
    return (reaches[..., 0] + reaches[..., 2]) * (reaches[..., 1] + reaches[..., 3])
