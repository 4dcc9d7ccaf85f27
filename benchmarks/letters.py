"""Measure panels' letters and caption parts: python -m benchmarks.letters FOLDER

FOLDER holds figures/ with captions.jsonl, and rare_figures/ with index.tsv. Each line of the label files has a figure's
model-labelled `panels`, as a box and a letter, and `words`: where in the caption each letter's description starts.
A panel whose letter is "?" spans several, and any letter counts as wrong for it.

Work on the rules with letters.jsonl. Nothing may be tuned on letters_held_out.jsonl, which is of other articles.
"""

import argparse
import csv
import re
import time
from collections import Counter
from pathlib import Path

import cv2

from benchmarks.splitting import MATCHING_IOU, iou
from benchmarks.tables import print_head, print_row
from documents.extraction.images import decode, figure_from_image
from documents.extraction.panels.analysis import read_panels
from documents.extraction.panels.letters import add_letters
from documents.extraction.panels.typer import PanelTyper
from documents.extraction.results import Figure
from training.splitting.figures import read_lines

LABELS = {"Held out": "letters_held_out.jsonl", "Working set": "letters.jsonl"}
LABEL = re.compile(r"^\s*fig(ure)?\.?\s*\d+\s*[.:|]?\s*", re.IGNORECASE)


def read_captions(folder: Path) -> dict[str, str]:
    """By the image's path in the folder, without the figure's label."""
    with (folder / "rare_figures" / "index.tsv").open(encoding="utf-8") as index:
        rare = list(csv.DictReader(index, delimiter="\t"))
    listed = {"figures": read_lines(folder / "figures" / "captions.jsonl"), "rare_figures": rare}
    return {f"{name}/{row['image']}": LABEL.sub("", row["caption"]) for name, rows in listed.items() for row in rows}


def with_panels(path: Path, caption: str, typer: PanelTyper) -> Figure:
    figure = figure_from_image(path.read_bytes())
    figure.caption = caption
    [figure.panels] = read_panels([figure], typer)
    return figure


def count(figure: Figure, labels: dict) -> Counter[str]:
    """A part is right if it has its letter's words, and none that describe only other letters."""
    words = {letter: " ".join(figure.caption[start:end].split()) for letter, (start, end) in labels["words"].items()}
    counts, parts = Counter(panels=len(figure.panels)), {}
    for panel in figure.panels:
        overlap, true = max((iou(box, panel.box), letter or "") for *box, letter in labels["panels"])
        if panel.letter and overlap > MATCHING_IOU and panel.letter == true:
            counts["right"] += 1
            parts[true.upper()] = panel.caption
        elif panel.letter:
            counts["wrong"] += 1
    for letter in parts.keys() & words.keys():
        counts["described"] += 1
        counts["parts"] += {some for some in words.values() if some in parts[letter]} == {words[letter]}
    return counts


def lettered_anew(figure: Figure, labels: dict, caption: str) -> Counter[str]:
    image, start = decode(figure.image or b""), time.process_time()
    add_letters(image, figure.panels, caption)
    return Counter(figures=1, microseconds=round(1e6 * (time.process_time() - start))) + count(figure, labels)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    cv2.setNumThreads(1)
    captions, typer, groups = read_captions(folder), PanelTyper.load(), {}
    for part, file_name in LABELS.items():
        for labels in read_lines(Path(__file__).with_name(file_name)):
            figure = with_panels(folder / labels["image"], captions[labels["image"]], typer)
            kind = part if any(panel[-1] for panel in labels["panels"]) else f"{part}, unlettered"
            groups.setdefault(kind, Counter()).update(lettered_anew(figure, labels, figure.caption))
            withheld = lettered_anew(figure, labels | {"words": {}}, "")
            groups.setdefault(f"{kind}, caption withheld", Counter()).update(withheld)
    print_head(
        "", "Figures", "Panels", "Right letter", "Wrong letter", "Letters with the right part", "CPU ms a figure"
    )
    for name, n in sorted(groups.items()):
        shares = (f"{n[outcome] / n['panels']:.3f}" for outcome in ("right", "wrong"))
        parts, milliseconds = f"{n['parts']} of {n['described']}", n["microseconds"] / n["figures"] / 1000
        print_row(name, str(n["figures"]), str(n["panels"]), *shares, parts, f"{milliseconds:.1f}")


if __name__ == "__main__":
    main()
