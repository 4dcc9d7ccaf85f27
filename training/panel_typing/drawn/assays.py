"""Photograph-like panels: one row of bands, spot assays and dishes."""

import cv2
import numpy as np
from numpy.random import Generator

from training.panel_typing.drawn.lettering import colour, pick
from training.panel_typing.drawn.painting import SIDE, blank, blend, clouds, disc, grey, photographed

CRYSTAL_VIOLETS = ((60, 35, 110), (45, 40, 95), (95, 45, 105))


def blot_strip(random: Generator) -> np.ndarray:
    lanes, pitch, height = random.integers(2, 15), random.integers(18, 46), random.integers(16, 56)
    y, x = np.mgrid[:height, : lanes * pitch + 8].astype(np.float32)
    density, thickness, fill = np.zeros_like(x), height * random.uniform(0.05, 0.2), random.uniform(0.3, 0.46)
    tilt, smile, uneven = random.normal(0, 0.008), random.normal(0, 1.2), random.uniform(0.1, 1.3)
    for level in [random.uniform(0.4, 0.6), *random.uniform(0.15, 0.85, pick(random, (0, 0, 0, 1)))]:
        for lane in range(lanes):
            strength = random.lognormal(0.4, uneven) * (lane == lanes // 2 or random.random() > 0.2 * uneven)
            across = (x - 4 - (lane + 0.5) * pitch) / (fill * pitch)
            middle = (
                level * height + tilt * (x - x.mean()) + smile * across.clip(-1.5, 1.5) ** 2 + random.normal(0, 0.6)
            )
            density += strength * np.exp(-(across**6) - ((y - middle) / thickness) ** 2)
    bands = 1 - np.exp(-density * (1 + 0.2 * clouds(random, x.shape, 5)).clip(0))
    film, band = grey(random.uniform(140, 255)), grey(random.uniform(0, 50))
    if random.random() < 0.2:  # an agarose gel
        film, band = grey(random.uniform(0, 70)), grey(random.uniform(190, 255))
    strip = photographed(random, blend(film, band, bands))
    frame = pick(random, (0, 0, 1, 2))
    return cv2.copyMakeBorder(strip, frame, frame, frame, frame, cv2.BORDER_CONSTANT)


def spot_assay(random: Generator) -> np.ndarray:
    rows, columns, pitch = pick(random, (1, 1, 2, 3, 4, 6, 8)), random.integers(3, 8), random.integers(30, 48)
    growth, radius = np.zeros((rows * pitch + 8, columns * pitch + 8), np.float32), pitch * random.uniform(0.3, 0.43)
    for row in range(rows):
        cells, dilution = 10 ** random.uniform(2, 5), random.uniform(3, 10)
        for column in range(columns):
            centre, colonies = (
                (np.array([column, row]) + 0.5) * pitch + random.normal(4, 1.2, 2),
                cells / dilution**column,
            )
            if colonies > 80:
                disc(growth, centre, radius, random.uniform(0.75, 1))
            else:
                _scatter(random, growth, centre, radius, random.poisson(colonies), 2)
    agar = pick(random, (grey(random.uniform(5, 120)), grey(40), np.multiply(colour(random), 0.45)))
    return photographed(random, blend(agar, pick(random, ((235,) * 3, (190,) * 3, (235, 225, 190))), growth))


def dish(random: Generator) -> np.ndarray:
    """Colonies or streaks on agar, or stained colonies in a well."""
    inside, rim, growth = blank(), blank(), blank()
    centre, radius = np.full(2, SIDE / 2), random.uniform(112, 128)
    disc(inside, centre, radius, 1)
    for inset in (0, random.uniform(4, 10)):
        cv2.circle(rim, (SIDE // 2,) * 2, int(radius - inset), random.uniform(0.2, 0.8), 2, cv2.LINE_AA)
    if random.random() < 0.25:
        for angle in range(0, 360, pick(random, (45, 60, 90))):
            for reach in range(35, 100, 7) if random.random() < 0.75 else ():
                cv2.ellipse(growth, (SIDE // 2,) * 2, (reach, reach), angle, 0, random.uniform(28, 38), 1, 3)
    else:
        _scatter(random, growth, centre, radius - 14, int(10 ** random.uniform(1, 2.9)), random.uniform(1, 4))
    agar, colonies = pick(random, (grey(random.uniform(30, 140)), (170, 140, 70), (150, 40, 35))), (235, 230, 210)
    if random.random() < 0.45:
        agar, colonies = colour(random, 0.12), pick(random, CRYSTAL_VIOLETS)
    image = blend(grey(pick(random, (5, 30, 200, 250))), blend(agar, colonies, growth), inside)
    image = photographed(
        random, blend(image, grey(random.uniform(60, 230)), rim * (1 + 0.3 * clouds(random, rim.shape, 50)))
    )
    return (
        np.tile(image[::2, ::2], (int(random.integers(1, 3)), int(random.integers(2, 4)), 1))
        if random.random() < 0.2
        else image
    )


def _scatter(random: Generator, layer: np.ndarray, centre: np.ndarray, reach: float, number: int, size: float) -> None:
    for offset in reach * random.random(number) ** 0.5 * np.exp(2j * np.pi * random.random(number)):
        disc(layer, centre + np.array([offset.real, offset.imag]), size * random.uniform(0.6, 1.4), 1)
