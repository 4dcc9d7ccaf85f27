"""What is drawn on a page besides its text, seen as a reader sees it: raster and vector art alike are ink."""

import math

import cv2
import numpy as np
import pymupdf

from documents.extraction.pdf.geometry import NEARLY_ALL, Box, hull
from documents.extraction.pdf.layout import Page
from documents.extraction.pdf.rendering import POINTS_PER_INCH, capped_scale, render

FIGURE_DPI = 150
PAPER_CONTRAST = 10  # grey levels; JPEG noise and faint tints stay below it
PAPER_PERCENTILE = 90  # margins alone make a tenth of any page blank
DARKEST_PAPER = 200  # scanned paper is grey
PALEST_INK_UNDER_WATERMARK = 150
DARKEST_KEYLINE = 110  # a hairline paler than this is the journal's, not the author's
KEYLINE_WIDTH = 3  # pixels
FRAME_WIDTH = 7  # points, enough for a rounded corner
CELL = 3  # pixels a side; ink is traced on this coarser grid, which also joins up dotted rules


class PageImage:
    """A page rendered once, both to find its figures and to cut them out."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.drawing = page.source.get_displaylist()
        self.scale = capped_scale(self.drawing.rect, FIGURE_DPI)
        self.pixels = render(self.drawing, self.drawing.rect, self.scale)
        self.turn = -round(math.atan2(page.from_display.b, page.from_display.a) / (math.pi / 2))  # anticlockwise
        self.grey = np.ascontiguousarray(np.rot90(cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY), self.turn))
        paper = max(int(np.percentile(self.grey[::16, ::16], PAPER_PERCENTILE)), DARKEST_PAPER)
        palest_ink = PALEST_INK_UNDER_WATERMARK if page.has_watermark else paper - PAPER_CONTRAST - (255 - paper) // 2
        self.ink = cv2.threshold(self.grey, palest_ink, 255, cv2.THRESH_BINARY_INV)[1]

    def shapes(self) -> list[Box]:
        """The outermost connected patches of ink that are not text."""
        drawn = self.ink.copy()
        for text in [line.box for block in self.page.blocks for line in block.lines] + self.page.line_numbers:
            drawn[self._window(text.padded(0.5))] = 0
        rows: np.ndarray = drawn[::CELL].copy()
        for offset in range(1, CELL):
            rows[: len(drawn[offset::CELL])] |= drawn[offset::CELL]
        coarse = cv2.dilate(rows, np.ones((1, 2 * CELL), np.uint8), anchor=(1, 0))[:, ::CELL]
        outlines, _ = cv2.findContours(np.ascontiguousarray(coarse), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        step = CELL / self.scale
        return [
            Box(x * step, y * step, (x + w) * step, (y + h) * step) for x, y, w, h in map(cv2.boundingRect, outlines)
        ]

    def erase_frame(self, frame: Box, caption: Box) -> None:
        """Removes the border and the tint of a box that holds both a figure and its caption."""
        window = self._window(frame)
        grey, ink = self.grey[window], self.ink[window]
        tint = int(np.median(self.grey[self._window(caption)]))
        ink[cv2.inRange(grey, np.array(tint - PAPER_CONTRAST), np.array(tint + PAPER_CONTRAST)) > 0] = 0
        border = max(round(FRAME_WIDTH * self.scale / 2), 1)
        ink[:border] = ink[-border:] = ink[:, :border] = ink[:, -border:] = 0
        for rows in (slice(2 * border), slice(-2 * border, None)):
            ink[rows, : 2 * border] = ink[rows, -2 * border :] = 0

    def tighten(self, box: Box) -> Box:
        """The box around the ink inside `box`, less any pale keyline that the journal drew around it."""
        tight = self._ink_within(box)
        if self._has_keyline(tight) and not self._is_one_image(tight):
            return self._ink_within(tight.padded(-(KEYLINE_WIDTH + 1) / self.scale))
        return tight

    def _is_one_image(self, box: Box) -> bool:
        upright = self.page.source.rotation_matrix * self.page.from_display
        images = (Box(*image["bbox"]).transformed(upright) for image in self.page.source.get_image_info())
        return any(hull([image, box.padded(-KEYLINE_WIDTH / self.scale)]) == image for image in images)

    def _ink_within(self, box: Box) -> Box:
        rows, columns = self._window(box)
        x, y, width, height = cv2.boundingRect(self.ink[rows, columns])
        x, y = x + columns.start, y + rows.start
        return Box(*(edge / self.scale for edge in (x, y, x + width, y + height))) if width else box

    def _has_keyline(self, box: Box) -> bool:
        grey, ink = self.grey[self._window(box)], self.ink[self._window(box)]
        return min(ink.shape) > 10 * KEYLINE_WIDTH and all(
            np.rot90(ink, turn)[:KEYLINE_WIDTH].any(axis=0).mean() > NEARLY_ALL
            and np.rot90(ink, turn)[2 * KEYLINE_WIDTH].mean() < (1 - NEARLY_ALL) * 255
            and np.median(np.rot90(grey, turn)[:KEYLINE_WIDTH].min(axis=0)) > DARKEST_KEYLINE
            for turn in range(4)
        )

    def cut(self, displayed: Box) -> np.ndarray:
        if self.scale < FIGURE_DPI / POINTS_PER_INCH:  # a poster-sized page was rendered coarser
            region = pymupdf.Rect(displayed)
            return render(self.drawing, region, capped_scale(region, FIGURE_DPI))
        return self.pixels[self._window(displayed)]

    def _window(self, box: Box) -> tuple[slice, slice]:
        x0, y0, x1, y1 = (max(round(edge * self.scale, 2), 0) for edge in box)
        return slice(int(y0), math.ceil(y1)), slice(int(x0), math.ceil(x1))
