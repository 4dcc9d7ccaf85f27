"""Photograph-like panels: one row of bands, bright-field embryos, spot assays and dishes."""

import cv2
import numpy as np
from numpy.random import Generator

from training.panel_typing.drawn.lettering import colour, pick

STAINS = ((60, 35, 110), (45, 40, 95), (95, 45, 105), (20, 110, 150), (15, 70, 130), (110, 65, 35))  # BCIP, X-gal, DAB
TISSUES = ((228, 215, 200), (215, 205, 215), (232, 220, 175), (200, 200, 200), (225, 195, 185), (205, 210, 220))
BACKDROPS = ((250,) * 3, (235, 235, 230), (200, 210, 222), (175,) * 3, (215, 205, 190), (12, 12, 16), (50, 75, 110))
SIDE = 256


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
    bands = 1 - np.exp(-density * (1 + 0.2 * _clouds(random, x.shape, 5)).clip(0))
    film, band = _grey(random.uniform(140, 255)), _grey(random.uniform(0, 50))
    if random.random() < 0.2:  # an agarose gel
        film, band = _grey(random.uniform(0, 70)), _grey(random.uniform(190, 255))
    strip = _photographed(random, _blend(film, band, bands))
    frame = pick(random, (0, 0, 1, 2))
    return cv2.copyMakeBorder(strip, frame, frame, frame, frame, cv2.BORDER_CONSTANT)


def embryo(random: Generator) -> np.ndarray:
    body, details = _layer(), _layer()
    pick(random, (_curled_embryo, _curled_embryo, _oval_embryo, _larva))(random, body, details)
    y, x = np.mgrid[:SIDE, :SIDE].astype(np.float32)
    wobble = x + 2.5 * _clouds(random, x.shape, 30), y + 2.5 * _clouds(random, x.shape, 30)
    body, details = (cv2.remap(layer, *wobble, cv2.INTER_LINEAR) for layer in (body, details))
    inside, depth = _blur((body > 0.05).astype(np.float32), 1), _blur(body, random.uniform(2, 8))
    folds = np.abs(body - _blur(body, 2.5))
    light = 1 - random.uniform(0.1, 0.6) * (1 - depth) - random.uniform(0.3, 1.5) * folds
    light += 0.03 * _clouds(random, x.shape, 4) + 0.04 * _clouds(random, x.shape, 18)
    patches = (_clouds(random, x.shape, random.integers(18, 70)) - random.uniform(0, 1.3)).clip(0)
    stain = 1 - np.exp(-random.uniform(0, 3) * _blur(details, random.uniform(1, 4)) - random.uniform(0, 3) * patches)
    tissue = _blend(pick(random, TISSUES), pick(random, STAINS), stain) * light[..., None]
    image = _photographed(random, _blend(pick(random, BACKDROPS), tissue, inside))
    left, top, width, height = cv2.boundingRect((body > 0.05).astype(np.uint8))
    margin = random.integers(5, 35)
    image = image[max(top - margin, 0) : top + height + margin, max(left - margin, 0) : left + width + margin]
    if random.random() < 0.2:  # a close view of one end
        image = image[: image.shape[0] * 3 // 5] if height > width else image[:, : image.shape[1] * 3 // 5]
    return np.ascontiguousarray(np.rot90(image, pick(random, (0, 0, 0, 1))))


def _curled_embryo(random: Generator, body: np.ndarray, details: np.ndarray) -> None:
    """A mouse or chick in side view: a large head, a trunk with somites and limb buds, and a tail."""
    along, girth = np.linspace(0, 1, 70), random.uniform(0.75, 1.25)
    angles = random.uniform(-0.7, 0) - along * random.uniform(4, 5.6)
    spine = SIDE / 2 + np.stack([np.cos(angles) * random.uniform(38, 55), np.sin(angles) * 78], 1)
    radii = girth * np.interp(along, (0, 0.1, 0.25, 0.4, 0.6, 0.8, 1), (24, 33, 29, 23, 27, 17, 5))
    inward = (SIDE / 2 - spine) / np.linalg.norm(SIDE / 2 - spine, axis=1, keepdims=True)
    _disc(body, spine[30] + inward[30] * 34, 21 * girth, 0.75)
    for centre, radius in zip(spine, radii, strict=True):
        _disc(body, centre, radius, 1)
    for place, size in ((17, 9), (21, 8), (38, 14), (54, 12)):
        _disc(body, spine[place] + inward[place] * radii[place] * 0.8, size * girth, 0.8)
        _disc(details, spine[place] + inward[place] * radii[place], size * 0.6, random.random() ** 2)
    for place in range(26, 68, 2) if random.random() < 0.7 else ():
        _disc(details, spine[place] - inward[place] * radii[place] * 0.55, radii[place] * 0.16, 1)
    _disc(details, spine[4], 6, 1)


def _oval_embryo(random: Generator, body: np.ndarray, details: np.ndarray) -> None:
    """A fly embryo with stripes, or a round frog or fish egg."""
    middle, breadth = SIDE // 2, pick(random, (42, 48, 55, 95))
    cv2.ellipse(body, (middle, middle), (108, breadth), random.normal(0, 5), 0, 360, 1, -1)
    stripes = pick(random, (1, 1, 2, 7, 12))
    for x in np.linspace(random.uniform(25, 90), random.uniform(170, 220), stripes):
        cv2.ellipse(details, (int(x), middle), (10, breadth + 10), 0, -90, 90, 1, 4 + 30 // stripes)


def _larva(random: Generator, body: np.ndarray, details: np.ndarray) -> None:
    """A fish: an eye, a yolk and a long tail with pigment."""
    along = np.linspace(0, 1, 90)
    spine = np.stack([28 + 215 * along, SIDE / 2 + random.normal(0, 14) * along**2], 1)
    _disc(body, spine[17] + (0, 17), random.uniform(13, 26), 0.65)
    for centre, radius in zip(spine, np.interp(along, (0, 0.08, 0.3, 1), (13, 17, 11, 3)), strict=True):
        _disc(body, centre, radius, 1)
        _disc(details, centre + np.array([0, pick(random, (-0.7, 0.7)) * radius]), 1.5, random.random())
    _disc(details, spine[2], 8, 2)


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
                _disc(growth, centre, radius, random.uniform(0.75, 1))
            else:
                _scatter(random, growth, centre, radius, random.poisson(colonies), 2)
    agar = pick(random, (_grey(random.uniform(5, 120)), _grey(40), np.multiply(colour(random), 0.45)))
    return _photographed(random, _blend(agar, pick(random, ((235,) * 3, (190,) * 3, (235, 225, 190))), growth))


def dish(random: Generator) -> np.ndarray:
    """Colonies or streaks on agar, or stained colonies in a well."""
    inside, rim, growth = _layer(), _layer(), _layer()
    centre, radius = np.full(2, SIDE / 2), random.uniform(112, 128)
    _disc(inside, centre, radius, 1)
    for inset in (0, random.uniform(4, 10)):
        cv2.circle(rim, (SIDE // 2,) * 2, int(radius - inset), random.uniform(0.2, 0.8), 2, cv2.LINE_AA)
    if random.random() < 0.25:
        for angle in range(0, 360, pick(random, (45, 60, 90))):
            for reach in range(35, 100, 7) if random.random() < 0.75 else ():
                cv2.ellipse(growth, (SIDE // 2,) * 2, (reach, reach), angle, 0, random.uniform(28, 38), 1, 3)
    else:
        _scatter(random, growth, centre, radius - 14, int(10 ** random.uniform(1, 2.9)), random.uniform(1, 4))
    agar, colonies = pick(random, (_grey(random.uniform(30, 140)), (170, 140, 70), (150, 40, 35))), (235, 230, 210)
    if random.random() < 0.45:
        agar, colonies = colour(random, 0.12), pick(random, STAINS[:3])
    image = _blend(_grey(pick(random, (5, 30, 200, 250))), _blend(agar, colonies, growth), inside)
    image = _photographed(
        random, _blend(image, _grey(random.uniform(60, 230)), rim * (1 + 0.3 * _clouds(random, rim.shape, 50)))
    )
    return (
        np.tile(image[::2, ::2], (int(random.integers(1, 3)), int(random.integers(2, 4)), 1))
        if random.random() < 0.2
        else image
    )


def _scatter(random: Generator, layer: np.ndarray, centre: np.ndarray, reach: float, number: int, size: float) -> None:
    for offset in reach * random.random(number) ** 0.5 * np.exp(2j * np.pi * random.random(number)):
        _disc(layer, centre + np.array([offset.real, offset.imag]), size * random.uniform(0.6, 1.4), 1)


def _disc(layer: np.ndarray, centre: np.ndarray, radius: float, value: float) -> None:
    cv2.circle(layer, centre.astype(int).tolist(), round(radius), value, -1)


def _layer() -> np.ndarray:
    return np.zeros((SIDE, SIDE), np.float32)


def _grey(level: float) -> tuple[float, ...]:
    return (level,) * 3


def _blur(layer: np.ndarray, spread: float) -> np.ndarray:
    return cv2.GaussianBlur(layer, (0, 0), spread)


def _clouds(random: Generator, shape: tuple[int, ...], grain: int | np.integer) -> np.ndarray:
    coarse = random.standard_normal((shape[0] // grain + 2, shape[1] // grain + 2), np.float32)
    return cv2.resize(coarse, shape[1::-1], interpolation=cv2.INTER_CUBIC)


def _blend(under: tuple | np.ndarray, over: tuple | np.ndarray, cover: np.ndarray) -> np.ndarray:
    return np.asarray(under, np.float32) * (1 - cover[..., None]) + np.asarray(over, np.float32) * cover[..., None]


def _photographed(random: Generator, image: np.ndarray) -> np.ndarray:
    """With a lens's blur, uneven light and grain."""
    noise = random.uniform(0, 8) * _clouds(random, image.shape, 90) + random.uniform(0, 4) * _clouds(
        random, image.shape, 1
    )
    return (_blur(image, random.uniform(0.5, 1.2)) + noise[..., None]).clip(0, 255).astype(np.uint8)
