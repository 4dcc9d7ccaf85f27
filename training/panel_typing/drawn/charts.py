"""Charts on the same kinds of axes, so that only their marks tell bars, lines and points apart."""

import numpy as np
from numpy.random import Generator
from PIL import Image

from training.panel_typing.drawn.lettering import (
    BLACK,
    TEXT_FACES,
    WHITE,
    Colour,
    colour,
    font,
    page,
    pick,
    trimmed,
    words,
)

MARGIN = 70


class Axes:
    """A chart whose marks are placed in shares of its plotting area, from the bottom left."""

    def __init__(self, random: Generator) -> None:
        self.random = random
        self.size = random.uniform((150, 160), (520, 380))
        self.image, self.pen = page(*(self.size + 2 * MARGIN + (60, 0)))
        self.face = font(pick(random, TEXT_FACES), int(random.integers(12, 22)))
        self.stroke, self.radius = int(random.integers(1, 4)), random.uniform(2, 6)
        greys = [BLACK, (150,) * 3, (80,) * 3, (200,) * 3, BLACK]
        self.colours = greys if random.random() < 0.35 else [pick(random, (BLACK, colour(random)))]
        self.colours += [colour(random) for _ in range(4)]
        self._draw_frame()

    def at(self, x: float, y: float) -> tuple[float, float]:
        return MARGIN + x * self.size[0], MARGIN + (1 - min(max(y, 0), 1)) * self.size[1]

    def line(self, xs: np.ndarray | tuple, ys: np.ndarray | tuple, shade: Colour = BLACK) -> None:
        self.pen.line([self.at(x, y) for x, y in zip(xs, ys, strict=True)], shade, self.stroke)

    def box(
        self, left: float, bottom: float, right: float, top: float, fill: Colour | None, edge: Colour | None
    ) -> None:
        self.pen.rectangle((*self.at(left, top), *self.at(right, bottom)), fill, edge, self.stroke)

    def dots(self, xs: np.ndarray, ys: np.ndarray, shade: Colour) -> None:
        sides, fill = pick(self.random, (3, 4, 12, 12, 12)), pick(self.random, (shade, shade, WHITE))
        for x, y in zip(xs, ys, strict=True):
            self.pen.regular_polygon((*self.at(x, y), self.radius), sides, fill=fill, outline=shade)

    def error_bar(self, x: float, y: float, error: float) -> None:
        self.line((x, x), (y - error, y + error))
        for end in (y - error, y + error):
            self.line((x - 0.015, x + 0.015), (end, end))

    def compare(self, groups: int) -> None:
        """Brackets with stars, over some pairs of groups."""
        for level in range(pick(self.random, (0, 0, 1, 3))):
            left, right = (np.sort(self.random.choice(groups, 2, replace=False)) + 0.5) / groups
            top = 1 - 0.1 * level
            self.line((left, left, right, right), (top - 0.03, top, top, top - 0.03))
            self.pen.text(
                self.at((left + right) / 2, top), pick(self.random, ("*", "***", "ns")), BLACK, self.face, "md"
            )

    def finish(self, series: int) -> np.ndarray:
        if series > 1 and self.random.random() < 0.6:
            x, y = self.at(pick(self.random, (0.05, 0.65, 1.02)), 1)
            for row, shade in enumerate(self.colours[:series]):
                self.pen.rectangle((x, y + row * 20 + 4, x + 14, y + row * 20 + 12), shade)
                self.pen.text((x + 20, y + row * 20), words(self.random, 1), BLACK, self.face)
        return trimmed(self.image, self.random)

    def _draw_frame(self) -> None:
        random, step = self.random, pick(self.random, (0.2, 1, 5, 20, 100))
        self.box(0, 0, 1, 1, pick(random, [WHITE] * 9 + [(235,) * 3]), pick(random, (None, None, BLACK)))
        gridded = random.random() < 0.2
        for tick, share in enumerate(np.linspace(0, 1, random.integers(3, 8))):
            if gridded:
                self.pen.line((self.at(0, share), self.at(1, share)), (210,) * 3)
            self.line((-0.015, 0), (share, share))
            self.pen.text(self.at(-0.03, share), f"{tick * step:g}", BLACK, self.face, "rm")
            self.pen.text(np.add(self.at(share, 0), (0, 6)).tolist(), str(tick * 4), BLACK, self.face, "mt")
        self.line((0, 0, 1), (1, 0, 0))
        self.pen.text(np.add(self.at(0.5, 0), (0, 30)).tolist(), words(random, 3), BLACK, self.face, "mt")
        title, pen = page(self.size[1], 26)
        pen.text((self.size[1] / 2, 2), words(random, 3), BLACK, self.face, "mt")
        self.image.paste(title.transpose(Image.Transpose.ROTATE_90), (0, MARGIN))


def bars(random: Generator) -> np.ndarray:
    axes, series, groups = Axes(random), pick(random, (1, 1, 2, 2, 3, 4)), pick(random, (2, 3, 4, 5, 6, 9, 25))
    width, edge = random.uniform(0.55, 0.9) / groups / series, pick(random, (None, BLACK))
    with_errors, with_dots, skew = groups < 10 and random.random() < 0.75, random.random() < 0.35, random.uniform(1, 3)
    dots = pick(random, (3, 4, 8, 20))
    for member, shade in enumerate(axes.colours[:series]):
        fill = WHITE if edge and random.random() < 0.3 else shade
        for group in range(groups):
            x, height = (group + 0.15) / groups + member * width, random.uniform(0.25, 0.95) ** skew
            axes.box(x, 0, x + width, height, fill, edge)
            if with_errors:
                axes.error_bar(x + width / 2, height, height * random.uniform(0.03, 0.2))
            if with_errors and with_dots:
                axes.dots(x + width * random.uniform(0.2, 0.8, dots), height * random.normal(1, 0.14, dots), BLACK)
    axes.compare(groups)
    chart = axes.finish(series)
    return np.rot90(chart, -1).copy() if random.random() < 0.15 else chart


def lines(random: Generator) -> np.ndarray:
    axes, series = Axes(random), int(random.integers(1, 5))
    marked, shape = random.random() < 0.55, pick(random, ("rise", "fall", "peak", "walk", "steps"))
    xs = np.linspace(0.02, 0.98, random.integers(4, 13) if marked or shape == "steps" else random.integers(30, 200))
    for shade in axes.colours[:series]:
        rise = 1 / (1 + np.exp(random.uniform(4, 16) * (random.uniform(0, 0.7) - xs)))
        walk = 0.5 + random.normal(0, 0.4 / len(xs) ** 0.5, len(xs)).cumsum()
        curve = {"rise": rise, "peak": (4 * rise * (1 - rise)) ** 3, "walk": walk}.get(shape, 1 - rise)
        ys = curve * random.uniform(0.4, 0.95) + random.normal(0, pick(random, (0, 0.01, 0.03)), len(xs))
        if shape == "steps":
            axes.line(xs.repeat(2)[1:], ys.repeat(2)[:-1], shade)
            continue
        axes.line(xs, ys, shade)
        if marked:
            for x, y in zip(xs, ys, strict=True) if random.random() < 0.6 else ():
                axes.error_bar(x, y, random.uniform(0.01, 0.07))
            axes.dots(xs, ys, shade)
    return axes.finish(series)


def points(random: Generator) -> np.ndarray:
    axes, style = Axes(random), pick(random, ("scatter", "scatter", "columns", "boxes"))
    if style == "scatter":
        series, slope, spread = int(random.integers(1, 4)), random.uniform(-0.9, 0.9), random.uniform(0.05, 0.2)
        for shade in axes.colours[:series]:
            xs = random.beta(2, random.uniform(2, 4), pick(random, (12, 30, 80, 250)))
            axes.dots(xs, 0.5 + slope * (xs - 0.5) + random.normal(0, spread, len(xs)), shade)
        if random.random() < 0.4:
            axes.line((0, 1), (0.5 - slope / 2, 0.5 + slope / 2))
        return axes.finish(series)
    groups, series = int(random.integers(2, 9)), int(random.integers(1, 4))
    for group in range(groups):
        x, half, shade = (group + 0.5) / groups, 0.3 / groups, axes.colours[group % series]
        middle, spread = random.uniform(0.2, 0.75), random.uniform(0.04, 0.13)
        axes.error_bar(x, middle, 2 * spread)
        if style == "boxes":
            axes.box(x - half, middle - spread, x + half, middle + spread, WHITE if shade == BLACK else shade, BLACK)
        else:
            number = random.integers(5, 30)
            axes.dots(random.normal(x, half / 2, number), random.normal(middle, spread, number), shade)
        axes.line((x - half, x + half), (middle, middle))
    axes.compare(groups)
    return axes.finish(series)
