"""Measure the splitter's accuracy and CPU time: python -m benchmarks.splitting FOLDER

FOLDER holds figure images and truth.jsonl, a line for each with `image`, `article` and `boxes`.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean

import cv2
import torch

from benchmarks.tables import print_head, print_row
from documents.extraction.images import decode
from documents.extraction.panels.splitting import split_figure
from training.splitting.figures import held_out_articles, read_lines

Box = Sequence[int]

IMAGECLEF_SHARE_INSIDE = 2 / 3
MATCHING_IOU = 0.5


def area(box: Box) -> int:
    return max(0, box[2] - box[0]) * max(0, box[3] - box[1])


def shared_area(a: Box, b: Box) -> int:
    return area((max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])))


def share_inside(true: Box, found: Box) -> float:
    return shared_area(true, found) / area(found)


def iou(true: Box, found: Box) -> float:
    return shared_area(true, found) / (area(true) + area(found) - shared_area(true, found))


def matches(true: Sequence[Box], found: Sequence[Box], likeness: Callable[[Box, Box], float], bar: float) -> int:
    """How many found boxes get a true box to themselves."""
    taken: set[int] = set()
    for box in found:
        free = [(likeness(panel, box), index) for index, panel in enumerate(true) if index not in taken]
        if free and max(free)[0] > bar:
            taken.add(max(free)[1])
    return len(taken)


def measure(folder: Path, figure: dict) -> tuple[float, float, float]:
    """The ImageCLEF measure, IoU F1 and milliseconds of CPU for one figure."""
    image = decode((folder / figure["image"]).read_bytes())
    start = time.process_time()
    found, true = split_figure(image), figure["boxes"]
    milliseconds = 1000 * (time.process_time() - start)
    imageclef = matches(true, found, share_inside, IMAGECLEF_SHARE_INSIDE) / max(len(true), len(found))
    return imageclef, 2 * matches(true, found, iou, MATCHING_IOU) / (len(true) + len(found)), milliseconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    torch.set_num_threads(1)
    cv2.setNumThreads(1)

    truth = read_lines(folder / "truth.jsonl")
    held_out = held_out_articles(truth)
    measure(folder, truth[0])  # loads the network
    groups: dict[str, list[tuple[float, float, float]]] = {}
    for figure in truth:
        part = "held out" if figure["article"].lower() in held_out else "training"
        scores = measure(folder, figure)
        for name in (part, f"{part}, {figure.get('boxes_from', 'any source')}"):
            groups.setdefault(name, []).append(scores)
    print_head("Articles, true boxes", "Figures", "ImageCLEF", "IoU F1", "CPU ms")
    for name, rows in sorted(groups.items()):
        imageclef, iou_f1, milliseconds = map(mean, zip(*rows, strict=True))
        print_row(name, str(len(rows)), f"{imageclef:.3f}", f"{iou_f1:.3f}", f"{milliseconds:.1f}")


if __name__ == "__main__":
    main()
