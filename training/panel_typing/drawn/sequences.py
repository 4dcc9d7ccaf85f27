"""Alignments, logos and sequencing traces."""

from functools import cache

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw

from training.panel_typing.drawn.lettering import BLACK, TEXT_FACES, WHITE, colour, font, page, pick, trimmed, words

MONO_FACES = ("DejaVuSansMono", "DejaVuSansMono-Bold", "cmtt10")
ALPHABETS = ("ACGT", "ACGU", "acgt", "ACDEFGHIKLMNPQRSTVWY", "ACDEFGHIKLMNPQRSTVWY")
BASE_COLOURS = {"A": (0, 160, 0), "C": (0, 0, 220), "G": BLACK, "T": (220, 0, 0)}


@cache
def _glyph(face: str, letter: str) -> Image.Image:
    image = Image.new("L", (9, 15))
    ImageDraw.Draw(image).text((0, 0), letter, 255, font(face, 13))
    return image


def alignment(random: Generator) -> np.ndarray:
    alphabet, face = list(pick(random, ALPHABETS)), pick(random, MONO_FACES)
    rows, length = pick(random, (1, 2, 2, 3, 4, 5, 6, 8, 12, 18)), int(random.integers(8, pick(random, (40, 75, 140))))
    blocks = int(random.integers(1, 6)) if length > 40 and rows < 12 else 1
    pitch, leading, left = int(random.integers(8, 11)), int(random.integers(13, 20)), pick(random, (0, 110, 110))
    image, pen = page(left + pitch * length + 40, blocks * (rows + 2) * leading)
    style, accent = pick(random, ("plain", "dots", "ink", "conserved", "letters", "columns")), colour(random)
    palette, shade = {letter: colour(random) for letter in alphabet}, pick(random, (BLACK, (170,) * 3, accent, accent))
    for block in range(blocks):
        consensus, variation = random.choice(alphabet, length), random.random(length) ** 2
        marked = np.repeat(random.random(length) < 0.25, random.integers(1, 7))
        for row in range(rows):
            y = (block * (rows + 2) + row) * leading
            if left:
                pen.text((0, y), words(random, 2)[:13], BLACK, font(face, 13))
                pen.text((left + pitch * length + 8, y), str(random.integers(999)), BLACK, font(face, 13))
            letters = np.where(random.random(length) < variation, random.choice(alphabet, length), consensus)
            if style == "dots" and row:
                letters[letters == consensus] = "."
            gap = random.integers(2 * length)
            letters[gap : gap + random.integers(12)] = "-"
            for column, letter in enumerate(letters):
                x, kept = left + pitch * column, letter == consensus[column] and variation[column] < 0.3
                fills = {
                    "conserved": shade if kept else None,
                    "letters": palette.get(letter),
                    "columns": shade if marked[column] else None,
                }
                if fill := fills.get(style):
                    pen.rectangle((x, y, x + pitch, y + leading), fill)
                ink = WHITE if fill == BLACK else accent if style == "ink" and marked[column] else BLACK
                image.paste(ink, (x, y), _glyph(face, letter))
    return trimmed(_with_gene_map(image, random) if rows > 1 and random.random() < 0.25 else image, random)


@cache
def _capital(letter: str) -> Image.Image:
    image = Image.new("L", (60, 60))
    ImageDraw.Draw(image).text((0, 0), letter, 255, font("DejaVuSans-Bold", 48))
    return image.crop(image.getbbox())


def logo(random: Generator) -> np.ndarray:
    alphabet, length, pitch = pick(random, ALPHABETS).upper(), int(random.integers(6, 45)), int(random.integers(8, 28))
    palette = {letter: colour(random) for letter in alphabet}
    image, pen = page(30 + length * pitch, 140)
    pen.line((24, 0, 24, 120, image.width, 120), BLACK)
    for column in range(length):
        y, x = 119, 27 + column * pitch
        pen.text((x + 3, 123), str(column + 1), BLACK, font(TEXT_FACES[0], 10))
        for share in sorted(random.dirichlet([0.3] * 4) * random.uniform(0.15, 1)):
            letter, height = pick(random, alphabet), int(115 * share) + 1
            y -= height
            image.paste(palette[letter], (x, y), _capital(letter).resize((pitch - 1, height)))
    return trimmed(image, random)


def trace(random: Generator) -> np.ndarray:
    bases, pitch = random.choice(list(BASE_COLOURS), random.integers(8, 40)), random.uniform(12, 24)
    image, pen = page(pitch * (len(bases) + 1), 150)
    xs, middles = np.arange(image.width), pitch * np.arange(1, len(bases) + 1)
    peaks = random.uniform(30, 120, len(bases)) * np.exp(-(((xs[:, None] - middles) / (0.35 * pitch)) ** 2))
    for base, shade in BASE_COLOURS.items():
        pen.line(np.column_stack([xs, 145 - peaks[:, bases == base].sum(1)]).tolist(), shade, 2)
        for middle in middles[bases == base]:
            pen.text((middle, 0), base, shade, font(MONO_FACES[0], 15), "mt")
    return trimmed(image, random)


def _with_gene_map(image: Image.Image, random: Generator) -> Image.Image:
    """Exons, domains or helices on a line, as are often drawn over a sequence."""
    height = int(random.integers(20, 70))
    whole, pen = page(image.width, image.height + height)
    whole.paste(image, (0, height))
    pen.line((0, 10, image.width, 10), BLACK)
    for left, right in np.sort(random.uniform(0, image.width, 2 * random.integers(1, 5))).reshape(-1, 2):
        pen.rectangle((left, 3, right, 17), pick(random, (WHITE, (170,) * 3, colour(random))), BLACK)
    return whole
