"""Other ways that the same panel could have been cut, coloured and saved."""

import string

import cv2
import numpy as np
from numpy.random import Generator

from documents.extraction.panels.examples import Example

TEXTURES = {"fluorescence_microscopy", "light_microscopy"}  # any part of these has the type of the whole
SHOWN_IN_PAIRS = {"whole_mount", "3d_structure", "plate"}  # wild type beside mutant, front beside back
UNORIENTED = TEXTURES | SHOWN_IN_PAIRS
FALSE_COLOURED = {"fluorescence_microscopy", "3d_structure", "histogram", "line_chart", "other_diagram"}
FALSE_COLOURED |= {"macromolecule_sequence", "separation_residual"}
PHOTOGRAPHED = UNORIENTED | {"other"}


def random_view(example: Example, places: np.ndarray, random: Generator) -> tuple[np.ndarray, np.ndarray]:
    """A changed panel, and the part that it shows of `places`, a coarse map of the whole."""
    least = 0.55 if example.type in TEXTURES else 0.75
    size = random.uniform(least, 1, 2) if random.random() < 0.7 else np.ones(2)
    corner = random.random(2) * (1 - size)
    crop, places = (_window(layer, corner, size) for layer in (example.crop, places))
    if example.type in UNORIENTED and random.random() < 0.5:
        turns = int(random.integers(1, 4))
        crop, places = np.rot90(crop, turns), np.rot90(places, turns)
    if example.type in PHOTOGRAPHED | {"gel_blot"} and random.random() < 0.4:
        crop, places = crop[:, ::-1], places[:, ::-1]
    if example.type in SHOWN_IN_PAIRS and crop.shape[1] < 1.2 * crop.shape[0] and random.random() < 0.15:
        crop, places = np.hstack([crop, crop]), np.hstack([places, places])
    crop = _recoloured(np.ascontiguousarray(crop), example.type, random)
    if example.type in PHOTOGRAPHED and random.random() < 0.25:
        _add_letter_and_scale_bar(crop, random)
    return _degraded(crop, random), places


def _window(layer: np.ndarray, corner: np.ndarray, size: np.ndarray) -> np.ndarray:
    (top, left), (bottom, right) = (np.round(point * layer.shape[:2]).astype(int) for point in (corner, corner + size))
    return layer[top:bottom, left:right]


def _recoloured(crop: np.ndarray, panel_type: str, random: Generator) -> np.ndarray:
    mixing = np.eye(3)
    if panel_type in FALSE_COLOURED and random.random() < 0.5:
        mixing = random.permutation(mixing)
    saturation = 0 if random.random() < 0.1 else random.uniform(0.6, 1.3)
    mixing = saturation * mixing + (1 - saturation) / 3
    if panel_type in PHOTOGRAPHED | {"gel_blot"}:
        mixing *= random.normal(1, 0.04, (3, 1)) * random.uniform(0.85, 1.2)
    crop = cv2.transform(crop, mixing)
    if panel_type == "3d_structure" and random.random() < 0.15:  # molecules are often shown on black
        crop[crop.min(2) > 215] = 0
    curve = 255 * np.linspace(0, 1, 256) ** random.lognormal(0, 0.2)
    return cv2.LUT(crop, curve.astype(np.uint8))


def _add_letter_and_scale_bar(crop: np.ndarray, random: Generator) -> None:
    height, width = crop.shape[:2]
    ink, scale = (0, 0, 0) if crop.mean() > 140 else (255, 255, 255), min(height, width) / random.uniform(130, 300)
    letter = random.choice(list(string.ascii_letters))
    cv2.putText(crop, letter, (4, int(28 * scale)), cv2.FONT_HERSHEY_SIMPLEX, scale, ink, 2, cv2.LINE_AA)
    cv2.line(crop, (int(width * random.uniform(0.7, 0.85)), height - 7), (width - 6, height - 7), ink, 2)


def _degraded(crop: np.ndarray, random: Generator) -> np.ndarray:
    if random.random() < 0.25:  # cut a little too wide
        top, bottom, left, right = (random.random(4) ** 2 * 0.08 * np.repeat(crop.shape[:2], 2)).astype(int).tolist()
        crop = cv2.copyMakeBorder(crop, top, bottom, left, right, cv2.BORDER_CONSTANT, value=(255, 255, 255))
    if random.random() < 0.25 and min(crop.shape[:2]) > 60:
        scale = random.uniform(0.4, 0.9)
        crop = cv2.resize(crop, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    if random.random() < 0.3:
        _, jpeg = cv2.imencode(".jpg", crop, [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(40, 95))])
        crop = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    return crop
