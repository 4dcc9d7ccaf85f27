"""Make MobileNet several times quicker to train on a CPU.

PyTorch's CPU gradients of strided and 5 x 5 depthwise convolutions take most of a step. The filters stay as
ImageNet left them, and the gradient that passes through them is computed as a forward convolution, which is fast.
"""

from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d


def freeze_depthwise(network: nn.Module) -> None:
    for layer in network.modules():
        if isinstance(layer, nn.Conv2d) and layer.groups > 1:
            layer.requires_grad_(False)
            layer.forward = partial(_FixedDepthwise.apply, layer)  # type: ignore[method-assign]


class _FixedDepthwise(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, layer: nn.Conv2d, maps: Tensor) -> Tensor:
        context.layer, context.shape = layer, maps.shape
        return conv2d(maps, layer.weight.to(maps.dtype), None, layer.stride, layer.padding, groups=layer.groups)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[None, Tensor]:
        layer, (gradient,) = context.layer, gradients
        if (stride := layer.stride[0]) > 1:
            panels, channels, height, width = context.shape
            spread = gradient.new_zeros(panels, height, width, channels).permute(0, 3, 1, 2)  # channels last
            spread[:, :, ::stride, ::stride] = gradient
            gradient = spread
        filters = layer.weight.flip(2, 3).to(gradient.dtype)
        return None, conv2d(gradient, filters, padding=layer.padding, groups=layer.groups)
