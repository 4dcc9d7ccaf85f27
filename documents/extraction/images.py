"""Figure images: decoding, storing as JPEG, and thumbnails."""

import io
import math
from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image, ImageOps

from documents.extraction.results import Figure

FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "GIF")
MAX_SOURCE_PIXELS = 80_000_000  # a whole A4 page at 900 dpi
MAX_FIGURE_SIDE = 4000  # pixels; more than any screen shows
THUMBNAIL_SIDE = 240
JPEG_QUALITY = 88
SHEET_GUTTER = 30  # pixels

cv2.setNumThreads(1)  # on images of this size, its threads spend more on waiting than they save


class UnreadableImage(ValueError):
    pass


def is_image(data: bytes) -> bool:
    signatures = (b"\xff\xd8\xff", b"\x89PNG", b"II*\0", b"MM\0*", b"GIF87a", b"GIF89a")
    return data.startswith(signatures) or (data.startswith(b"RIFF") and data[8:12] == b"WEBP")


def decode(data: bytes) -> np.ndarray:
    """RGB bytes, upright, on white paper, and at most MAX_FIGURE_SIDE a side. Raises UnreadableImage."""
    return np.array(_open(data, MAX_FIGURE_SIDE))


def figure_from_image(data: bytes) -> Figure:
    return figure_from_pixels(decode(data))


def figure_from_pixels(pixels: np.ndarray) -> Figure:
    return Figure(image=encode(pixels), width=pixels.shape[1], height=pixels.shape[0])


def side_by_side(parts: Sequence[np.ndarray]) -> np.ndarray:
    """The pages of one figure on a single sheet, in reading order."""
    across = math.ceil(math.sqrt(len(parts)))
    height, width = (max(part.shape[axis] for part in parts) + SHEET_GUTTER for axis in (0, 1))
    sheet = Image.new("RGB", (across * width, math.ceil(len(parts) / across) * height), "white")
    for number, part in enumerate(parts):
        sheet.paste(Image.fromarray(part), (number % across * width, number // across * height))
    sheet.thumbnail((MAX_FIGURE_SIDE, MAX_FIGURE_SIDE))
    return np.asarray(sheet)


def thumbnail(data: bytes) -> bytes:
    return encode(np.asarray(_open(data, THUMBNAIL_SIDE)))


def encode(pixels: np.ndarray) -> bytes:
    """RGB pixels as JPEG."""
    ordered = cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", ordered, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()


def _open(data: bytes, longest_side: int) -> Image.Image:
    try:
        image: Image.Image = Image.open(io.BytesIO(data), formats=FORMATS)
        if image.width * image.height > MAX_SOURCE_PIXELS:
            raise ValueError(f"it has more than {MAX_SOURCE_PIXELS // 10**6} million pixels")
        image.draft(None, (longest_side, longest_side))
        ImageOps.exif_transpose(image, in_place=True)
        image = _as_rgb(image)
        image.thumbnail((longest_side, longest_side))
    except Image.UnidentifiedImageError as error:
        raise UnreadableImage(f"it is not an image in one of the formats {', '.join(FORMATS)}") from error
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise UnreadableImage(str(error)) from error
    return image


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # microscopes write 12 or 16 bits, which Pillow would clip to white
        depth = np.asarray(image, np.float32)
        image = Image.fromarray(cv2.convertScaleAbs(depth, alpha=255 / (float(depth.max()) or 1)))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")
