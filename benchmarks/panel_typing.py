"""Measure panel models on articles that they did not train on: python -m benchmarks.panel_typing DATA

DATA is the folder that docs/panel-model.md describes. Without options, this measures the weights that ship, on the
few articles that only calibrated them.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from sklearn.metrics import classification_report, f1_score

from benchmarks.letters import read_captions, with_panels
from documents.extraction.images import decode
from documents.extraction.panel_types import RESIDUAL, figure_word
from documents.extraction.panels.analysis import find_panels
from documents.extraction.panels.backbones import VGG16
from documents.extraction.panels.examples import Example, read_examples
from documents.extraction.panels.network import PanelNetwork
from documents.extraction.panels.retraining import retrain
from documents.extraction.panels.typer import PanelTyper
from documents.extraction.panels.wording import likeliest
from documents.extraction.results import Panel
from training.panel_typing.corpus import (
    article_key,
    articles_in,
    boxed_examples,
    embryos,
    held_out_articles,
    labelled_boxes,
    split_figures,
)
from training.splitting import figures as splitting

CONFIDENCE_BINS = 10
SURE = 0.9
TIMED_PANELS, TIMED_VGG16_PANELS = 640, 40

Typed = list[tuple[Example, Panel]]


class Trial(NamedTuple):
    typer: PanelTyper
    unseen: set[str]  # articles

    def type(self, examples: Sequence[Example]) -> Typed:
        chosen = [example for example in examples if article_key(example.article) in self.unseen]
        return list(zip(chosen, type_each(self.typer, chosen), strict=True))


def type_each(typer: PanelTyper, examples: Sequence[Example]) -> list[Panel]:
    return [panel for (panel,) in find_panels([example.crop for example in examples], typer, split=False)]


def types_of(typed: Typed) -> tuple[np.ndarray, np.ndarray]:
    return np.array([example.type for example, _ in typed]), np.array([panel.type for _, panel in typed])


def scores(typed: Typed) -> str:
    true, given = types_of(typed)
    real = true != RESIDUAL
    macro_f1 = f1_score(true, given, labels=np.unique(true[real]), average="macro")
    return (
        f"{real.sum()} panels without residuals, accuracy {(true == given)[real].mean():.3f}, macro F1 {macro_f1:.3f}"
    )


def report_types(trials: list[Trial], examples: Sequence[Example]) -> None:
    parts = [trial.type(examples) for trial in trials]
    typed = [pair for part in parts for pair in part]
    true, given = types_of(typed)
    print(classification_report(true, given, digits=3, zero_division=0))
    for trial, part in zip(trials, parts, strict=True):
        print(f"Model {trial.typer.name}, {len(trial.unseen)} articles: {scores(part)}")
    print(f"Together: {scores(typed)}")
    right, confidence = true == given, np.array([panel.confidence for _, panel in typed])
    error = np.abs(np.bincount((confidence * CONFIDENCE_BINS).astype(int), right - confidence)).sum() / len(right)
    sure = confidence >= SURE
    print(f"Calibration error {error:.3f}; {sure.mean():.3f} reach {SURE}, with accuracy {right[sure].mean():.3f}")


def report_recognised(name: str, trials: list[Trial], examples: Sequence[Example]) -> None:
    right = [example.type == panel.type for trial in trials for example, panel in trial.type(examples)]
    print(f"{name}: {sum(right)} of {len(right)}")


def words_right(trials: list[Trial], data: Path, figures: list[dict], split: bool) -> Iterator[bool]:
    for typer, unseen in trials:
        for figure in figures:
            if article_key(figure["article"]) in unseen and all(figure.get("types") or [""]):
                images = [decode((data / "split" / figure["image"]).read_bytes())]
                [panels] = find_panels(images, typer) if split else typer.type_panels(images, [figure["boxes"]])
                yield figure_word(panel.type for panel in panels) == figure_word(figure["types"])


def report_figure_words(trials: list[Trial], data: Path) -> None:
    """Splitting is included only for figures that the splitter did not train on."""
    figures = split_figures(data)
    unseen = splitting.held_out_articles(figures)
    new_to_splitter = [figure for figure in figures if figure["article"].lower() in unseen]
    for boxes, chosen, split in (("our", new_to_splitter, True), ("the true", figures, False)):
        right = list(words_right(trials, data, chosen, split))
        print(f"Figure-words exactly right with {boxes} boxes: {sum(right)} of {len(right)}")


def report_rare_figures(trials: list[Trial], data: Path) -> None:
    """Whole figures, in the boxes that the splitter found, first by their images and then with their words."""
    captions, labels = read_captions(data), defaultdict[tuple[str, str], dict[str, str]](dict)
    for row in labelled_boxes("rare_panels.tsv"):
        labels[row["article"], row["file"]][row["box"]] = row["type"]
    given: list[tuple[str, str, str]] = []
    for (article, file), types in labels.items():
        for typer in (trial.typer for trial in trials if article in trial.unseen):
            for panel in with_panels(data / file, captions[file], typer).panels:
                if true := types.get(" ".join(map(str, panel.box))):
                    given.append((true, likeliest(np.array(panel.chances))[0], panel.type))
    if given:
        by_image, with_words = (np.mean([row[0] == row[column] for row in given]) for column in (1, 2))
        print(f"Rare figures, {len(given)} panels: accuracy {by_image:.3f}, and {with_words:.3f} with their words")


def cpu_milliseconds(work: Callable[[], Sequence[Panel]]) -> float:
    work()
    start = time.process_time()
    panels = work()
    return 1000 * (time.process_time() - start) / len(panels)


def report_speed(typer: PanelTyper, examples: Sequence[Example]) -> None:
    vgg16 = PanelTyper(PanelNetwork(VGG16).to_bytes())  # untrained weights take the same time
    ours = cpu_milliseconds(lambda: type_each(typer, examples[:TIMED_PANELS]))
    theirs = cpu_milliseconds(lambda: type_each(vgg16, examples[:TIMED_VGG16_PANELS]))
    print(f"CPU a panel: {ours:.2f} ms; VGG16 at 224 px {theirs:.1f} ms, {theirs / ours:.0f} times as much")


def chosen_trials(options: argparse.Namespace, examples: Sequence[Example]) -> list[Trial]:
    if options.folds:
        typers = (PanelTyper(path.read_bytes()) for path in options.folds)
        return [Trial(typer, held_out_articles(options.data, fold)) for fold, typer in enumerate(typers)]
    if options.vgg16:
        unseen = held_out_articles(options.data, 0)
        rest = (example for example in examples if article_key(example.article) not in unseen)
        return [Trial(PanelTyper(retrain(PanelTyper.load(), rest, VGG16).weights), unseen)]
    return [Trial(PanelTyper.load(), articles_in("calibration_articles.txt"))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--folds", type=Path, nargs="+", metavar="WEIGHTS", help="trained with --fold 0, 1 and so on")
    parser.add_argument("--vgg16", action="store_true", help="fine-tune VGG16 on DATA/panels, and measure it on fold 0")
    options = parser.parse_args()
    torch.set_num_threads(1)
    examples = list(read_examples(options.data / "panels"))
    trials = chosen_trials(options, examples)
    report_types(trials, examples)
    report_recognised("Bare blot strips", trials, list(boxed_examples(options.data, "blot_strips.tsv")))
    report_recognised("Bright-field embryos", trials, list(embryos(options.data)))
    report_figure_words(trials, options.data)
    report_rare_figures(trials, options.data)
    report_speed(PanelTyper.load(), examples)


if __name__ == "__main__":
    main()
