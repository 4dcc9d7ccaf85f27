"""Layers of paint, and what a camera does to them."""

import cv2
import numpy as np
from numpy.random import Generator

SIDE = 256


def disc(layer: np.ndarray, centre: np.ndarray, radius: float, value: float) -> None:
    cv2.circle(layer, centre.astype(int).tolist(), round(radius), value, -1)


def blank() -> np.ndarray:
    return np.zeros((SIDE, SIDE), np.float32)


def grey(level: float) -> tuple[float, ...]:
    return (level,) * 3


def blur(layer: np.ndarray, spread: float) -> np.ndarray:
    return cv2.GaussianBlur(layer, (0, 0), spread)


def clouds(random: Generator, shape: tuple[int, ...], grain: int | np.integer) -> np.ndarray:
    coarse = random.standard_normal((shape[0] // grain + 2, shape[1] // grain + 2), np.float32)
    return cv2.resize(coarse, shape[1::-1], interpolation=cv2.INTER_CUBIC)


def blend(under: tuple | np.ndarray, over: tuple | np.ndarray, cover: np.ndarray) -> np.ndarray:
    return np.asarray(under, np.float32) * (1 - cover[..., None]) + np.asarray(over, np.float32) * cover[..., None]


def photographed(random: Generator, image: np.ndarray) -> np.ndarray:
    """With a lens's blur, uneven light and grain."""
    noise = random.uniform(0, 8) * clouds(random, image.shape, 90) + random.uniform(0, 4) * clouds(
        random, image.shape, 1
    )
    return (blur(image, random.uniform(0.5, 1.2)) + noise[..., None]).clip(0, 255).astype(np.uint8)
