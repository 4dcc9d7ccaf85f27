"""Endless new figures made from a few hundred: parts of them, pairs of them, and grids of photographs."""

import math
import random
import string

import cv2
import numpy as np

from documents.extraction.panels.splitting.network import resized
from training.splitting.figures import BoxedFigure

WHITE, BLACK = (255, 255, 255), (0, 0, 0)
GUTTERS = (0, 0, 1, 1, 2, 3, 5, 8, 14)  # pixels; narrow ones are the hard case
MOST_STRETCH = 1.45  # a figure is stretched no further than this to fit a view

Size = tuple[int, int]


class Composer:
    def __init__(self, figures: list[BoxedFigure], tiles: list[list[np.ndarray]], seed: int) -> None:
        self.figures = figures
        self.tiles = tiles
        self.random = random.Random(seed)
        # Single panels are plentiful and teach little.
        self.weights = np.cumsum([min(len(figure.boxes), 4) + 1 for figure in figures]).tolist()

    def compose(self, size: Size) -> BoxedFigure:
        make = self.random.choices([self._real, self._pair, self._grid], [62, 26, 12])[0]
        if self._chance(0.3):
            return self._recoloured(self._with_margins(make(size), size))
        return self._recoloured(make(size))

    def _chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def _real(self, size: Size) -> BoxedFigure:
        """A figure, or a part of one, of about the wanted shape."""
        while True:
            figure = self.random.choices(self.figures, cum_weights=self.weights)[0]
            if self._chance(0.45):
                figure = self._part(figure)
            height, width = figure.image.shape[:2]
            if abs(math.log(width / height * size[1] / size[0])) < math.log(MOST_STRETCH):
                figure = _fitted(figure, size)
                return _mirrored(figure) if self._chance(0.25) else figure

    def _part(self, figure: BoxedFigure) -> BoxedFigure:
        """The surroundings of a few panels, widened until no panel is cut through."""
        boxes = figure.boxes
        chosen = np.isin(np.arange(len(boxes)), self.random.choices(range(len(boxes)), k=3))
        while True:
            region = np.concatenate([boxes[chosen, :2].min(0), boxes[chosen, 2:].max(0)])
            shared = (np.minimum(boxes[:, 2:], region[2:]) - np.maximum(boxes[:, :2], region[:2])).clip(0).prod(1)
            touched = chosen | (shared > 0.1 * (boxes[:, 2:] - boxes[:, :2]).prod(1))
            if (touched == chosen).all():
                break
            chosen = touched
        margin = self.random.choice([0, 4, 10, 20])
        left, top, right, bottom = (region + np.array([-1, -1, 1, 1]) * margin).clip(0).round().astype(int)
        image = figure.image[top:bottom, left:right].copy()
        boxes = boxes - (left, top, left, top)
        for x0, y0, x1, y1 in boxes[~chosen].clip(0).round().astype(int):
            image[y0:y1, x0:x1] = WHITE
        return BoxedFigure(image, boxes[chosen])

    def _pair(self, size: Size) -> BoxedFigure:
        axis = int(size[1] > size[0]) if size[0] != size[1] else self.random.randrange(2)
        cut = round(size[axis] * self.random.uniform(0.35, 0.65))
        canvas = np.full((size[1], size[0], 3), 255, np.uint8)
        boxes = []
        for start, end in ((0, cut), (cut + self.random.randint(2, 16), size[axis])):
            corner, part_size = ((0, start), (size[0], end - start)) if axis else ((start, 0), (end - start, size[1]))
            part = self._grid(part_size) if self._chance(0.2) else self._real(part_size)
            boxes.append(_paste(part, canvas, corner))
        return BoxedFigure(canvas, np.concatenate(boxes))

    def _grid(self, size: Size) -> BoxedFigure:
        """Rows of photographs that touch, or have white or black gutters."""
        family = self.random.choice(self.tiles)
        is_dark = np.median(family[0][::8, ::8]) < 60
        gutter = self.random.choice(GUTTERS)
        canvas = np.full((size[1], size[0], 3), 0 if not is_dark and self._chance(0.3) else 255, np.uint8)
        rows = self.random.randint(1, max(1, size[1] // 70))
        row_edges = np.linspace(0, size[1] + gutter, rows + 1).astype(int)
        columns = self._column_edges(size[0] + gutter, size[1] / rows)
        is_lettered, is_regular = self._chance(0.7), self._chance(0.7)
        boxes = []
        for top, bottom in zip(row_edges, row_edges[1:] - gutter, strict=False):
            if not is_regular:
                family = self.random.choice([family, self.random.choice(self.tiles)])
                columns = self._column_edges(size[0] + gutter, size[1] / rows)
            for left, right in zip(columns, columns[1:] - gutter, strict=False):
                canvas[top:bottom, left:right] = self._tile(family, (right - left, bottom - top), is_lettered)
                boxes.append((left, top, right, bottom))
        return BoxedFigure(canvas, np.array(boxes, np.float32))

    def _column_edges(self, width: int, row_height: float) -> np.ndarray:
        count = max(1, round(width / row_height / self.random.uniform(0.7, 1.6)))
        spread = self.random.choice([0, 0, 0.35])
        edges = np.cumsum([0] + [1 + self.random.uniform(-spread, spread) for _ in range(count)])
        return (edges / edges[-1] * width).round().astype(int)

    def _tile(self, family: list[np.ndarray], size: Size, is_lettered: bool) -> np.ndarray:
        source = self.random.choice(family)
        # Cropping drops the tile's own frame and varies its content.
        down, across = (1 + int(length * self.random.uniform(0.02, 0.14)) for length in source.shape[:2])
        tile = cv2.flip(resized(source[down:-down, across:-across], size), self.random.choice([-1, 0, 1]))
        colour = WHITE if tile[::4, ::4].mean() < 128 else BLACK
        width, height = size
        if self._chance(0.08):  # an inset belongs to its tile
            inset = tile[-height // 3 :, -width // 3 :]
            inset[:] = resized(self.random.choice(family), (inset.shape[1], inset.shape[0]))
            inset[0] = inset[:, 0] = colour
        if is_lettered:
            letter = self.random.choice(string.ascii_letters)
            cv2.putText(tile, letter, (2, 11), cv2.FONT_HERSHEY_SIMPLEX, 0.4, colour, 1, cv2.LINE_AA)
            if self._chance(0.4):
                tile[-5:-3, -width // 4 : -3] = colour  # scale bar
        return tile

    def _with_margins(self, figure: BoxedFigure, size: Size) -> BoxedFigure:
        left, top, right, bottom = (int(length * 0.16 * self.random.random() ** 2) for length in size * 2)
        canvas = np.full_like(figure.image, 255)
        boxes = _paste(_fitted(figure, (size[0] - left - right, size[1] - top - bottom)), canvas, (left, top))
        if self._chance(0.2):  # some journals frame their figures
            cv2.rectangle(canvas, (0, 0), (size[0] - 1, size[1] - 1), (self.random.randrange(200),) * 3)
        return BoxedFigure(canvas, boxes)

    def _recoloured(self, figure: BoxedFigure) -> BoxedFigure:
        image = figure.image
        if self._chance(0.5):
            channels = cv2.split(image)
            image = cv2.merge(self.random.choices(channels, k=3))
        paper = self.random.uniform(230, 255) if self._chance(0.08) else 255
        levels = paper * np.linspace(0, 1, 256) ** math.exp(self.random.uniform(-0.4, 0.4))
        return BoxedFigure(cv2.LUT(image, levels.round().astype(np.uint8)), figure.boxes)


def _fitted(figure: BoxedFigure, size: Size) -> BoxedFigure:
    height, width = figure.image.shape[:2]
    return BoxedFigure(resized(figure.image, size), figure.boxes * ((size[0] / width, size[1] / height) * 2))


def _mirrored(figure: BoxedFigure) -> BoxedFigure:
    boxes = figure.boxes.copy()
    boxes[:, [0, 2]] = figure.image.shape[1] - figure.boxes[:, [2, 0]]
    return BoxedFigure(cv2.flip(figure.image, 1), boxes)


def _paste(figure: BoxedFigure, canvas: np.ndarray, corner: tuple[int, int]) -> np.ndarray:
    """Draws the figure on the canvas, and returns where its boxes then are."""
    (left, top), (height, width) = corner, figure.image.shape[:2]
    canvas[top : top + height, left : left + width] = figure.image
    return figure.boxes + corner * 2
