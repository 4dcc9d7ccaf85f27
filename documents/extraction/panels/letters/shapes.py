"""A tiny network that says which letter a patch of ink is. It runs on numpy: torch takes longer just to be called."""

from functools import cache
from pathlib import Path
from string import ascii_letters

import cv2
import numpy as np
import safetensors.numpy

SHIPPED_WEIGHTS = Path(__file__).with_name("shapes.safetensors")
SIDE = 20  # pixels

# Without its neighbours' size, these small letters cannot be told from a capital.
SAME_SHAPE = {small: small.upper() for small in "copsuvwxz"} | {"l": "I"}
NO_LETTER = ""
SHAPES = [NO_LETTER, *(letter for letter in ascii_letters if letter not in SAME_SHAPE)]


def shape_of(letter: str) -> int:
    return SHAPES.index(SAME_SHAPE.get(letter, letter))


@cache
def letters_with(shape: int) -> list[str]:
    return [letter for letter in ascii_letters if shape_of(letter) == shape]


def as_input(ink: np.ndarray) -> np.ndarray:
    """A patch in which ink is bright, at full contrast and in the middle of a square."""
    height, width = ink.shape
    size = [max(1, round(SIDE * side / max(height, width))) for side in (width, height)]
    scaled = cv2.resize(ink, size, interpolation=cv2.INTER_AREA if max(height, width) > SIDE else cv2.INTER_LINEAR)
    left, top = ((SIDE - side) // 2 for side in size)
    square = np.zeros((SIDE, SIDE), np.uint8)
    square[top : top + size[1], left : left + size[0]] = scaled
    return square.ravel()


def shape_probabilities(inputs: np.ndarray) -> np.ndarray:
    """A row for each input, and a column for each of SHAPES."""
    values = inputs.astype(np.float32) / 255
    *hidden, (weight, bias) = _layers()
    for hidden_weight, hidden_bias in hidden:
        values = np.maximum(values @ hidden_weight + hidden_bias, 0)
    logits = values @ weight + bias
    odds = np.exp(logits - logits.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True)


def stretched(grey: np.ndarray, paper: float, ink: float) -> np.ndarray:
    """From 0 at the paper's shade to 255 at the ink's."""
    scale = 255 / (ink - paper or 1)
    return cv2.addWeighted(grey, scale, grey, 0, -paper * scale)


@cache
def _layers() -> list[tuple[np.ndarray, np.ndarray]]:
    saved = {name: array.astype(np.float32) for name, array in safetensors.numpy.load_file(SHIPPED_WEIGHTS).items()}
    return [(saved[f"{n}.weight"].T.copy(), saved[f"{n}.bias"]) for n in range(len(saved) // 2)]
