"""Reading the figures and panels that the splitter learns from."""

import csv
import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from documents.extraction.images import decode
from documents.extraction.pdf.rendering import render_region

OWN_BOXES = Path(__file__).with_name("boxes.jsonl")
KEPT_SIDE = 640  # pixels: enough to zoom in on a part of a figure
PDF_DPI = 150
TILE_TYPES = ("fluorescence_microscopy", "light_microscopy", "whole_mount", "plate")


@dataclass(frozen=True)
class BoxedFigure:
    image: np.ndarray
    boxes: np.ndarray  # a row of left, top, right and bottom for each panel, in pixels


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def held_out_articles(truth: list[dict]) -> set[str]:
    """A fixed third of the articles with true boxes, in lower case. Nothing from them is trained on."""
    articles = {row["article"].lower() for row in truth}
    return {article for article in articles if hashlib.sha256(article.encode()).digest()[0] % 3 == 0}


def read_figures(data: Path, held_out: set[str]) -> list[BoxedFigure]:
    """Those of `split/truth.jsonl`, and those that our own boxes describe."""
    truth = [row | {"image": f"split/{row['image']}"} for row in read_lines(data / "split" / "truth.jsonl")]
    return [_read_figure(data, row) for row in truth + read_lines(OWN_BOXES) if row["article"].lower() not in held_out]


def read_tiles(data: Path, held_out: set[str]) -> list[list[np.ndarray]]:
    """Photographic panels, in families of one article and type, as they would stand in a grid."""
    families: dict[tuple[str, str], list[np.ndarray]] = {}
    with (data / "panels" / "labels.tsv").open(encoding="utf-8") as labels:
        for row in csv.DictReader(labels, delimiter="\t"):
            if row["type"] in TILE_TYPES and row["article"].lower() not in held_out:
                tile = decode((data / "panels" / row["image"]).read_bytes())
                families.setdefault((row["article"], row["type"]), []).append(tile)
    return list(families.values())


def _read_figure(data: Path, row: dict) -> BoxedFigure:
    content = (data / row["image"]).read_bytes()
    image = decode(render_region(content, row["page"], row["region"], PDF_DPI) if "page" in row else content)
    width, height = row.get("size", image.shape[1::-1])
    scale = KEPT_SIDE / max(width, height)
    image = cv2.resize(image, (round(width * scale), round(height * scale)), interpolation=cv2.INTER_AREA)
    return BoxedFigure(image, np.array(row["boxes"], np.float32) * scale)
