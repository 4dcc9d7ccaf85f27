"""Measure a panel model on the test articles, and its CPU time: python -m benchmarks.panel_typing DATA

DATA is the folder that docs/panel-model.md describes.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from sklearn.metrics import classification_report, f1_score

from documents.extraction.images import decode
from documents.extraction.panel_types import RESIDUAL, figure_word
from documents.extraction.panels.analysis import find_panels
from documents.extraction.panels.backbones import VGG16
from documents.extraction.panels.examples import Example, read_examples
from documents.extraction.panels.network import PanelNetwork
from documents.extraction.panels.retraining import retrain
from documents.extraction.panels.typer import PanelTyper
from documents.extraction.results import Panel
from training.panel_typing.corpus import article_key, articles_in, boxed_examples, split_figures

TEST_ARTICLES = articles_in("test_articles.txt")
CONFIDENCE_BINS = 10
SURE = 0.9
TIMED_VGG16_PANELS = 32


def is_test(article: str) -> bool:
    return article_key(article) in TEST_ARTICLES


def type_each(typer: PanelTyper, examples: Sequence[Example]) -> list[Panel]:
    return [panel for (panel,) in find_panels([example.crop for example in examples], typer, split=False)]


def report_types(examples: Sequence[Example], panels: Sequence[Panel]) -> None:
    true, given = np.array([example.type for example in examples]), np.array([panel.type for panel in panels])
    right, real = true == given, true != RESIDUAL
    print(classification_report(true, given, digits=3, zero_division=0))
    informative_f1 = f1_score(true, given, labels=np.unique(true[real]), average="macro")
    print(f"Without residuals: accuracy {right[real].mean():.3f}, macro F1 {informative_f1:.3f}, {real.sum()} panels")
    confidence = np.array([panel.confidence for panel in panels])
    error = np.abs(np.bincount((confidence * CONFIDENCE_BINS).astype(int), right - confidence)).sum() / len(right)
    sure = confidence >= SURE
    print(f"Calibration error {error:.3f}; {sure.mean():.3f} reach {SURE}, with accuracy {right[sure].mean():.3f}")


def report_strips(typer: PanelTyper, data: Path) -> None:
    strips = [example for example in boxed_examples(data, "blot_strips.tsv") if is_test(example.article)]
    recognised = sum(panel.type == "gel_blot" for panel in type_each(typer, strips))
    print(f"Bare blot strips: {recognised} of {len(strips)}")


def report_figure_words(typer: PanelTyper, data: Path) -> None:
    figures = [
        figure for figure in split_figures(data) if is_test(figure["article"]) and all(figure.get("types") or [""])
    ]
    images = [decode((data / "split" / figure["image"]).read_bytes()) for figure in figures]
    for boxes, typed in (
        ("our", find_panels(images, typer)),
        ("the true", typer.type_panels(images, [figure["boxes"] for figure in figures])),
    ):
        words = (figure_word(panel.type for panel in panels) for panels in typed)
        right = sum(word == figure_word(figure["types"]) for word, figure in zip(words, figures, strict=True))
        print(f"Figure-words exactly right with {boxes} boxes: {right} of {len(figures)}")


def cpu_milliseconds(work: Callable[[], Sequence[Panel]]) -> float:
    work()
    start = time.process_time()
    panels = work()
    return 1000 * (time.process_time() - start) / len(panels)


def report_speed(typer: PanelTyper, examples: Sequence[Example]) -> None:
    vgg16 = PanelTyper(PanelNetwork(VGG16).to_bytes())  # untrained weights take the same time
    ours = cpu_milliseconds(lambda: type_each(typer, examples))
    theirs = cpu_milliseconds(lambda: type_each(vgg16, examples[:TIMED_VGG16_PANELS]))
    print(f"CPU a panel: {ours:.2f} ms; VGG16 at 224 px {theirs:.1f} ms, {theirs / ours:.0f} times as much")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--weights", type=Path, help="in place of the shipped ones")
    parser.add_argument("--vgg16", action="store_true", help="measure VGG16, fine-tuned on the rest of DATA/panels")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    typer = PanelTyper.load(arguments.weights.read_bytes() if arguments.weights else None)
    examples = list(read_examples(arguments.data / "panels"))
    if arguments.vgg16:
        typer = PanelTyper(retrain(typer, (each for each in examples if not is_test(each.article)), VGG16).weights)
    print(f"Model {typer.name}")
    examples = [example for example in examples if is_test(example.article)]
    report_types(examples, type_each(typer, examples))
    report_strips(typer, arguments.data)
    report_figure_words(typer, arguments.data)
    if not arguments.vgg16:
        report_speed(typer, examples)


if __name__ == "__main__":
    main()
