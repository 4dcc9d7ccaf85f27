import io

import numpy as np
import pytest
from PIL import Image

from documents.extraction import images
from documents.extraction.images import decode, thumbnail
from documents.extraction.reading import read_document


def saved(image, kind="PNG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "GIF"])
def test_an_image_file_is_one_figure(kind):
    document = read_document(saved(Image.new("RGB", (300, 200), (200, 30, 30)), kind))
    [figure] = document.figures
    assert (figure.width, figure.height, figure.image[:2], document.problems) == (300, 200, b"\xff\xd8", [])
    assert decode(figure.image)[0, 0].tolist() == pytest.approx((200, 30, 30), abs=5)


def test_transparency_becomes_white_paper():
    assert decode(saved(Image.new("RGBA", (4, 4), (0, 0, 0, 0)))).min() == 255


def test_a_twelve_bit_micrograph_keeps_its_contrast():
    depth = np.array([[0, 1000, 4000]], np.uint16)
    assert decode(saved(Image.fromarray(depth), "TIFF"))[0, :, 0].tolist() == [0, 64, 255]


def test_a_photograph_is_turned_as_its_camera_noted():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert decode(saved(Image.new("RGB", (30, 10)), "JPEG", exif=exif)).shape == (30, 10, 3)


def test_thumbnails_keep_their_shape():
    assert decode(thumbnail(saved(Image.new("RGB", (1200, 600)), "JPEG"))).shape == (120, 240, 3)


def test_too_many_pixels_are_refused(monkeypatch):
    monkeypatch.setattr(images, "MAX_SOURCE_PIXELS", 10**6)
    [problem] = read_document(saved(Image.new("1", (2000, 2000)))).problems
    assert problem.name == "unreadable_image" and "more than 1 million pixels" in problem.message
