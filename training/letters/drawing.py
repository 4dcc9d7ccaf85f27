"""Letters as figures print them, and the digits, symbols and specks that must not pass for one."""

import string
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from documents.extraction.panels.letters.shapes import NO_LETTER, as_input, shape_of, stretched

DRAWN_SIZE = 64  # pixels to the em
MARGIN = 24
LETTERS = string.ascii_letters + 2 * "ABCDEFGHabcdefgh"
SYMBOLS = 3 * "23456789" + "0()[]*+#%&<>=?§±×µ"  # a one is left out: in many faces it is an I
NO_LATIN_TEXT = ("Symbol", "D05", "Z003", "Math", "Mono")


def font_files(folders: Sequence[Path]) -> list[Path]:
    found = {path.name: path for folder in folders for path in folder.rglob("*.[ot]tf") if path.exists()}
    return [path for name, path in sorted(found.items()) if not any(word in name for word in NO_LATIN_TEXT)]


def how_common(font: Path) -> float:
    """Most panel letters are upright, bold and without serifs."""
    name = font.name.lower()
    is_slanted, is_sans = "italic" in name or "oblique" in name, "sans" in name or "carlito" in name
    return (0.15 if is_slanted else 1) * (3 if is_sans else 1) * (1.5 if "bold" in name else 1)


def example(random: Generator, font: Path) -> tuple[np.ndarray, int]:
    """The network's input, and the right answer."""
    kind, letter = random.random(), LETTERS[random.integers(len(LETTERS))]
    if kind < 0.72:
        return _printed(random, _drawn(letter, font)), shape_of(letter)
    if kind < 0.82:
        drawn = _drawn(SYMBOLS[random.integers(len(SYMBOLS))], font)
    elif kind < 0.87:
        drawn = np.hstack([_drawn(letter, font), _drawn(LETTERS[random.integers(len(LETTERS))], font)])
        drawn = drawn[:, drawn.any(0) | (np.arange(drawn.shape[1]) < MARGIN)]
    elif kind < 0.91 and letter not in "oOxXIlzZNH":  # from the label of a vertical axis
        drawn = np.rot90(_drawn(letter, font)).copy()
    else:
        drawn = _speck(random)
    return _printed(random, drawn), shape_of(NO_LETTER)


@cache
def _drawn(character: str, font: Path) -> np.ndarray:
    image = Image.new("L", (DRAWN_SIZE + 2 * MARGIN,) * 2)
    ImageDraw.Draw(image).text((MARGIN, MARGIN // 2), character, 255, ImageFont.truetype(font, DRAWN_SIZE))
    return np.asarray(image)


def _speck(random: Generator) -> np.ndarray:
    """A cell, a marker or an arrowhead."""
    side = DRAWN_SIZE + 2 * MARGIN
    canvas = np.zeros((side, side), np.uint8)
    if random.random() < 0.6:
        noise = cv2.resize(
            random.random((random.integers(2, 8),) * 2), (DRAWN_SIZE,) * 2, interpolation=cv2.INTER_CUBIC
        )
        canvas[MARGIN:-MARGIN, MARGIN:-MARGIN] = 255 * (noise > np.quantile(noise, random.uniform(0.2, 0.7)))
        return canvas
    step = int(random.choice([10, 90, 120]))
    axes = (int(random.integers(16, 32)), int(random.integers(16, 32)))
    corners = cv2.ellipse2Poly((side // 2,) * 2, axes, int(random.integers(8)) * 45, 0, 360, step)
    return cv2.fillPoly(canvas, [np.array(corners)], (255,))


def _printed(random: Generator, drawn: np.ndarray) -> np.ndarray:
    """Small, soft and noisy, a little out of shape, and cut out as the reader would."""
    if (change := int(random.integers(-1, 3))) > 0:
        drawn = cv2.dilate(drawn, np.ones((change + 1,) * 2, np.uint8))
    bend = np.array([[random.uniform(0.85, 1.18), random.normal(0, 0.03), 0], [random.normal(0, 0.02), 1, 0]])
    bend[:, 2] = random.uniform(-4, 4, 2)
    scale = np.exp(random.uniform(np.log(10), np.log(44))) / DRAWN_SIZE
    small = cv2.resize(
        cv2.warpAffine(drawn, bend, drawn.shape[::-1]), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA
    )
    small = cv2.GaussianBlur(small, (0, 0), random.uniform(0.2, 0.7))
    left, top, width, height = cv2.boundingRect((small > random.uniform(0.3, 0.62) * small.max()).view(np.uint8))
    patch = small[top : top + height, left : left + width].astype(np.float32)
    if random.random() < 0.2:  # on a micrograph
        patch = np.maximum(patch, cv2.resize(random.uniform(0, 120, (4, 4)), (width, height)))
    patch = (patch + random.normal(0, random.uniform(0, 12), patch.shape)).clip(0, 255).astype(np.uint8)
    return as_input(stretched(patch, 0, float(patch.max())))
