"""Bright-field embryos, stained or not."""

import cv2
import numpy as np
from numpy.random import Generator

from training.panel_typing.drawn.lettering import pick
from training.panel_typing.drawn.painting import SIDE, blank, blend, blur, clouds, disc, grey, photographed

STAINS = ((60, 35, 110), (45, 40, 95), (95, 45, 105), (20, 110, 150), (15, 70, 130), (110, 65, 35))  # BCIP, X-gal, DAB
TISSUES = ((228, 215, 200), (215, 205, 215), (232, 220, 175), (200, 200, 200), (225, 195, 185), (205, 210, 220))
BACKDROPS = ((250,) * 3, (235, 235, 230), (200, 210, 222), (175,) * 3, (215, 205, 190), (12, 12, 16), (50, 75, 110))


def embryo(random: Generator) -> np.ndarray:
    body, details = _anatomy(random)
    paint = _unstained if random.random() < 0.3 else _stained
    image = photographed(random, paint(random, body, details))
    left, top, width, height = cv2.boundingRect((body > 0.05).astype(np.uint8))
    margin = random.integers(2, 30)
    image = image[max(top - margin, 0) : top + height + margin, max(left - margin, 0) : left + width + margin]
    if random.random() < 0.2:  # a close view of one end
        image = image[: image.shape[0] * 3 // 5] if height > width else image[:, : image.shape[1] * 3 // 5]
    return np.ascontiguousarray(np.rot90(image, pick(random, (0, 0, 0, 1))))


def _anatomy(random: Generator) -> tuple[np.ndarray, np.ndarray]:
    """How thick the embryo is at each pixel, and where it has organs that a probe could stain."""
    body, details = blank(), blank()
    pick(random, (_curled_embryo, _curled_embryo, _oval_embryo, _larva))(random, body, details)
    y, x = np.mgrid[:SIDE, :SIDE].astype(np.float32)
    x, y = (along + random.uniform(0.3, 2.5) * clouds(random, x.shape, 30) for along in (x, y))
    return cv2.remap(body, x, y, cv2.INTER_LINEAR), cv2.remap(details, x, y, cv2.INTER_LINEAR)


def _stained(random: Generator, body: np.ndarray, details: np.ndarray) -> np.ndarray:
    depth, folds = blur(body, random.uniform(2, 12)), np.abs(body - blur(body, 2.5))
    light = 1 - random.uniform(0.1, 0.6) * (1 - depth) - random.uniform(0, 1.5) * folds
    light += random.uniform(0, 0.04) * clouds(random, body.shape, 3) + 0.04 * clouds(random, body.shape, 18)
    light += random.uniform(0, 5) * _slope(depth + 0.2 * blur(details, 2))
    patches = (clouds(random, body.shape, random.integers(18, 70)) - random.uniform(-0.5, 1.3)).clip(0)
    probe = random.uniform(0, 3) * blur(details, random.uniform(1, 4)) + random.uniform(0, 3) * patches
    stain = 1 - np.exp(-probe - random.uniform(0, 0.7) * depth**4)
    tissue = blend(pick(random, TISSUES), pick(random, STAINS), stain) * light[..., None]
    return blend(pick(random, BACKDROPS), tissue, _outline(body))


def _unstained(random: Generator, body: np.ndarray, details: np.ndarray) -> np.ndarray:
    """Living tissue is nearly clear. It shows by its grain and its dark edge, or in relief by interference contrast."""
    inside, depth = _outline(body), blur(body, random.uniform(4, 16))
    grain = sum(random.uniform(0.01, 0.07) * clouds(random, body.shape, size) for size in (2, 5, 16))
    thickness = blur(body, 1.5) + inside * (grain + random.uniform(0, 0.4) * blur(details, 1.5))
    shade = random.uniform(0, 0.7) * depth**2 + random.uniform(0, 1.5) * np.abs(body - blur(body, 2)) + grain
    light = 1 - inside * shade + random.uniform(0, 3) * _slope(thickness)
    return np.multiply(grey(random.uniform(110, 240)), light[..., None])


def _outline(body: np.ndarray) -> np.ndarray:
    return blur((body > 0.05).astype(np.float32), 1)


def _slope(layer: np.ndarray) -> np.ndarray:
    """As lit from one corner."""
    return np.add(*np.gradient(layer)) / 2


def _curled_embryo(random: Generator, body: np.ndarray, details: np.ndarray) -> None:
    """A mouse or chick in side view: a large head, a trunk with somites and limb buds, and a tail."""
    along, girth = np.linspace(0, 1, 70), random.uniform(0.8, 1.5)
    angles = random.uniform(-0.7, 0) - along * random.uniform(4, 5.6)
    spine = SIDE / 2 + np.stack([np.cos(angles) * random.uniform(38, 55), np.sin(angles) * 78], 1)
    radii = girth * np.interp(along, (0, 0.1, 0.25, 0.4, 0.6, 0.8, 1), (24, 33, 29, 23, 27, 17, 5))
    inward = (SIDE / 2 - spine) / np.linalg.norm(SIDE / 2 - spine, axis=1, keepdims=True)
    disc(body, spine[30] + inward[30] * 34, 21 * girth, 0.75)
    for centre, radius in zip(spine, radii, strict=True):
        disc(body, centre, radius, 1)
    for place, size in ((17, 9), (21, 8), (38, 14), (54, 12)):
        disc(body, spine[place] + inward[place] * radii[place] * 0.8, size * girth, 0.8)
        disc(details, spine[place] + inward[place] * radii[place], size * 0.6, random.random() ** 2)
    for place in range(26, 68, 2) if random.random() < 0.7 else ():
        disc(details, spine[place] - inward[place] * radii[place] * 0.55, radii[place] * 0.16, 1)
    disc(details, spine[4], 6, 1)


def _oval_embryo(random: Generator, body: np.ndarray, details: np.ndarray) -> None:
    """A fly embryo with stripes, or a round frog or fish egg."""
    middle, breadth = SIDE // 2, pick(random, (42, 48, 55, 95))
    tilt = random.normal(0, 5)
    cv2.ellipse(body, (middle, middle), (108, breadth), tilt, 0, 360, 0.8, -1)
    yolk = random.uniform(0.6, 0.93)
    cv2.ellipse(body, (middle, middle), (int(108 * yolk), int(breadth * yolk)), tilt, 0, 360, 1, -1)
    stripes = pick(random, (1, 1, 2, 7, 12))
    for x in np.linspace(random.uniform(25, 90), random.uniform(170, 220), stripes):
        cv2.ellipse(details, (int(x), middle), (10, breadth + 10), 0, -90, 90, 1, 4 + 30 // stripes)


def _larva(random: Generator, body: np.ndarray, details: np.ndarray) -> None:
    """A fish: an eye, a yolk and a long tail with pigment."""
    along = np.linspace(0, 1, 90)
    spine = np.stack([28 + 215 * along, SIDE / 2 + random.normal(0, 14) * along**2], 1)
    disc(body, spine[17] + (0, 17), random.uniform(13, 26), 0.65)
    for centre, radius in zip(spine, np.interp(along, (0, 0.08, 0.3, 1), (13, 17, 11, 3)), strict=True):
        disc(body, centre, radius, 1)
        disc(details, centre + np.array([0, pick(random, (-0.7, 0.7)) * radius]), 1.5, random.random())
    disc(details, spine[2], 8, 2)
