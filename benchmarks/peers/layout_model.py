"""PyMuPDF's layout model, made to write what `extract` writes: python -m benchmarks.peers.layout_model PDF... --out DIR

The model only finds and classifies a page's boxes. The rest is done here, and generously: placed images count as
pictures, any box that opens like a caption counts as one, and later pages without one are skipped to save it time.
"""

import argparse
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pymupdf
import pymupdf.layout

LABEL = re.compile(r"(Fig(?:ure|\.)?[\s-]*\d+)\s*(?:[.:|]\s*|(?=[A-Z(])|$)", re.IGNORECASE)
DPI = 150
SMALLEST_IMAGE = 50  # points; smaller ones are logos
TITLE_WORDS = 5  # a shorter heading is the journal's name, or the kind of article


def boxes(page: pymupdf.Page) -> list[tuple[str, pymupdf.Rect, str]]:
    """The kind, place and text of each."""
    page.get_layout()
    words = page.get_text("words")

    def text_in(box: pymupdf.Rect) -> str:
        left, top, right, bottom = box
        return " ".join(
            w[4] for w in words if left <= (w[0] + w[2]) / 2 <= right and top <= (w[1] + w[3]) / 2 <= bottom
        )

    found = [(kind, box := pymupdf.Rect(edges), text_in(box)) for *edges, kind in page.layout_information]
    images = (pymupdf.Rect(image["bbox"]) for image in page.get_image_info())
    return found + [("picture", box, "") for box in images if min(box.width, box.height) > SMALLEST_IMAGE]


def gap(picture: pymupdf.Rect, caption: pymupdf.Rect) -> float:
    """A caption usually follows its picture, so one above it counts as further away."""
    across = max(picture.x0 - caption.x1, caption.x0 - picture.x1, 0)
    return across + max(caption.y0 - picture.y1, 0) + (100 + picture.y0 - caption.y1) * (picture.y0 >= caption.y1)


def figures(page: pymupdf.Page, found: list[tuple[str, pymupdf.Rect, str]]) -> Iterator[dict[str, Any]]:
    captions = [
        (box, label)
        for kind, box, text in found
        if (label := LABEL.match(text)) and (kind == "caption" or not text[label.end() :][:1].islower())
    ]
    for box, label in captions:
        whole = pymupdf.Rect()
        for kind, picture, _ in found:
            if kind == "picture" and min(captions, key=lambda caption: gap(picture, caption[0]))[0] == box:
                whole |= picture
        yield {"label": label[1], "caption": label.string[label.end() :], "page": page.number + 1, "box": list(whole)}


def title(found: list[tuple[str, pymupdf.Rect, str]]) -> str:
    headings = (text for wanted in ("title", "section-header") for kind, _, text in found if kind == wanted)
    return next((text for text in headings if len(text.split()) >= TITLE_WORDS), "")


def read(path: Path, out: Path) -> None:
    result: dict[str, Any] = {"figures": []}
    with pymupdf.open(path) as pdf:
        for page in pdf:
            if page.number == 0 or any(LABEL.match(block[4].strip()) for block in page.get_text("blocks")):
                found = boxes(page)
                result.setdefault("title", title(found))
                result["figures"] += figures(page, found)
        for number, figure in enumerate(result["figures"], 1):
            if not pymupdf.Rect(figure["box"]).is_empty:
                pdf[figure["page"] - 1].get_pixmap(dpi=DPI, clip=figure["box"]).save(out / f"{path.stem}-{number}.jpg")
    (out / f"{path.stem}.json").write_text(json.dumps(result))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pdfs", type=Path, nargs="+")
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    for path in options.pdfs:
        read(path, options.out)
