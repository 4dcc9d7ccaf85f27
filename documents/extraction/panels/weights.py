"""The weights that ship, and how weights are named. Imports no torch, so that pages can ask."""

import hashlib
from pathlib import Path

SHIPPED_WEIGHTS = Path(__file__).with_name("panel_model.safetensors")


def name_of(weights: bytes) -> str:
    return hashlib.sha256(weights).hexdigest()[:12]
