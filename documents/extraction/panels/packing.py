"""Weights in few bytes: large matrices as one byte a number with a scale for each row, and the rest as float16."""

import torch
from torch import Tensor

LARGE = 100_000  # numbers
SCALES = ".scales"


def packed(tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    small = {}
    for name, tensor in tensors.items():
        if tensor.ndim == 2 and tensor.numel() >= LARGE:
            small[name + SCALES] = scales = tensor.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
            small[name] = (tensor / scales).round().to(torch.int8)
        else:
            small[name] = tensor.half() if tensor.is_floating_point() else tensor
    return {name: tensor.cpu().contiguous() for name, tensor in small.items()}


def unpacked(tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {
        name: tensor * tensors[name + SCALES] if tensor.dtype == torch.int8 else tensor
        for name, tensor in tensors.items()
        if not name.endswith(SCALES)
    }
