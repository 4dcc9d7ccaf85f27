"""Panels made of text: tables, and the labels and legends that splitting leaves over."""

import colorsys
import string
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

import matplotlib
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont, ImageOps

Choice = TypeVar("Choice")
Colour = tuple[int, ...]
BLACK, WHITE = (0, 0, 0), (255, 255, 255)
TEXT_FACES = ("DejaVuSans", "DejaVuSans", "DejaVuSans-Bold", "cmss10", "STIXGeneral", "STIXGeneralBol")
WORDS = (
    "WT KO Control Merge DAPI GFP Day Time (min) (h) Relative mRNA level Fold change cells siRNA Mock Input anti-HA "
    "Actin E10.5 Shh Pax6 mutant Vehicle Survival (%) activity Human Mouse Ratio p53 kDa Number of intensity 0.5 24"
)


def pick(random: Generator, choices: Sequence[Choice]) -> Choice:
    return choices[int(random.integers(len(choices)))]


def colour(random: Generator, saturation: float = 1) -> Colour:
    shade = colorsys.hsv_to_rgb(random.random(), saturation * random.uniform(0.5, 1), random.uniform(0.65, 1))
    return tuple(int(255 * channel) for channel in shade)


def words(random: Generator, most: int) -> str:
    return " ".join(random.choice(WORDS.split(), random.integers(1, most + 1)))


@cache
def font(face: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts", "ttf", f"{face}.ttf"), size)


def page(width: float, height: float) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGB", (int(width), int(height)), WHITE)
    return image, ImageDraw.Draw(image)


def trimmed(image: Image.Image, random: Generator) -> np.ndarray:
    return np.array(ImageOps.expand(image.crop(ImageOps.invert(image).getbbox()), int(random.integers(6)), WHITE))


def table(random: Generator) -> np.ndarray:
    widths, rows, leading = random.integers(70, 140, random.integers(3, 7)), int(random.integers(4, 14)), 22
    edges, face = [0, *widths.cumsum()], font(pick(random, TEXT_FACES), 13)
    image, pen = page(edges[-1] + 1, rows * leading + 1)
    ruled, shade, numeric = random.random() < 0.5, pick(random, (WHITE, colour(random, 0.2))), random.random(7) < 0.7
    for row in range(rows):
        y = row * leading
        pen.rectangle((0, y, edges[-1], y + leading), WHITE if row % 2 else shade)
        for column, width in enumerate(widths):
            number = f"{random.lognormal(2, 2):.{column % 3}f}"
            text = number if row and column and numeric[column] else words(random, 2)[: width // 9]
            pen.text((edges[column] + 5, y + 4), text, BLACK, face)
            if ruled:
                pen.rectangle((edges[column], y, edges[column + 1], y + leading), outline=BLACK)
    for y in (0, leading, rows * leading):
        pen.line((0, y, edges[-1], y), BLACK, 2)
    return trimmed(image, random)


def label(random: Generator) -> np.ndarray:
    image, pen = page(700, 90)
    text = pick(random, (pick(random, string.ascii_letters), words(random, 1), words(random, 3)))
    face = font(pick(random, TEXT_FACES), int(random.integers(12, 36)))
    pen.text((2, 2), text, pick(random, (BLACK, BLACK, BLACK, colour(random))), face)
    return trimmed(image.rotate(90, expand=True) if len(text) > 1 and random.random() < 0.3 else image, random)


def legend(random: Generator) -> np.ndarray:
    image, pen = page(700, 220)
    face, across = font(pick(random, TEXT_FACES), 15), random.random() < 0.2
    if random.random() < 0.25:
        for y, shade in enumerate(np.linspace(colour(random), pick(random, (WHITE, colour(random))), 160)):
            pen.line((0, y + 8, 16, y + 8), tuple(shade.astype(int)))
            if y % 53 == 0:
                pen.text((22, y), str(y // 5), BLACK, face)
        return trimmed(image, random)
    mark = pick(random, (pen.rectangle, pen.ellipse))
    for entry in range(random.integers(2, 5 if across else 9)):
        x, y, shade = *((entry * 170, 0) if across else (0, entry * 22)), colour(random)
        mark((x + 8, y + 4, x + 19, y + 15), shade)
        if mark == pen.ellipse:
            pen.line((x, y + 9, x + 27, y + 9), shade, 2)
        pen.text((x + 32, y), words(random, 2), BLACK, face)
    return trimmed(image, random)
