"""Where the networks run, and in what precision."""

import logging
import os
from functools import cache

import torch

OFF = ("off", "no", "false", "0")

logger = logging.getLogger(__name__)


@cache
def best_device() -> torch.device:
    wanted = os.environ.get("FIGTRIAGE_CUDA", "").strip().lower() not in OFF
    return torch.device("cuda" if wanted and torch.cuda.is_available() and _cuda_works() else "cpu")


def _cuda_works() -> bool:
    """Torch calls a GPU available even if its build has no kernels for it. Only running some tells."""
    try:
        ones = torch.ones(1, 8, 8, 8, dtype=torch.float16, device="cuda")
        (torch.conv2d(ones, ones).sum() + (ones @ ones).sum()).item()
    except (RuntimeError, AssertionError) as error:  # a build without CUDA asserts
        logger.warning("The GPU cannot be used, so the CPU does its work: %s", error)
        return False
    return True


def fastest_precision(device: torch.device) -> torch.dtype:
    """Reduced precision only where the hardware has it: emulated, it is many times slower."""
    if device.type == "cuda":
        return torch.float16
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
