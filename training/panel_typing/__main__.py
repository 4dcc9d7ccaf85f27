"""Rebuild the panel model's weights: python -m training.panel_typing DATA"""

import argparse
from pathlib import Path

import torch

from documents.extraction.panel_types import PANEL_TYPES
from documents.extraction.panels import fitting
from documents.extraction.panels.examples import Example
from documents.extraction.panels.typer import SHIPPED_WEIGHTS, PanelTyper
from training.panel_typing.corpus import FOLDS, articles_in, held_out_articles, real_examples
from training.panel_typing.drawn import drawn_examples
from training.panel_typing.head import features_of, fit_head
from training.panel_typing.student import train_student
from training.panel_typing.teachers import teachers_sights

STEPS = 8000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that docs/panel-model.md describes")
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--fold", type=int, choices=range(FOLDS), help="hold its articles out, to measure on them")
    parser.add_argument("--out", type=Path, default=SHIPPED_WEIGHTS)
    parser.add_argument("--keep-backbone", action="store_true", help="of the weights that ship, and fit only the rest")
    arguments = parser.parse_args()
    torch.manual_seed(0)

    for_test = set() if arguments.fold is None else held_out_articles(arguments.data, arguments.fold)
    for_calibration = articles_in("calibration_articles.txt")
    real = [example for example in real_examples(arguments.data) if example.article not in for_test]
    training, drawn = [example for example in real if example.article not in for_calibration], list(drawn_examples())
    if arguments.keep_backbone:
        typer = PanelTyper.load()
    else:
        sights = teachers_sights([example.crop for example in training])
        typer = PanelTyper(train_student(training, sights, drawn, arguments.steps).to_bytes())
    finish(typer, training, drawn, [example for example in real if example.article in for_calibration])
    arguments.out.write_bytes(typer.network.to_bytes())


def finish(typer: PanelTyper, real: list[Example], drawn: list[Example], calibration: list[Example]) -> None:
    """Fit the head, its confidence, the embedding and the memory that retraining replays."""
    network, features = typer.network, features_of(typer, real, drawn)
    fit_head(network, features, real, drawn)
    labels = torch.tensor([PANEL_TYPES.index(example.type) for example in calibration])
    fitting.calibrate(network, typer.features([example.crop for example in calibration]), labels)
    unchanged = torch.cat([features[: len(real)], features[2 * len(real) :]])
    fitting.fit_projection(network, unchanged)
    fitting.remember(network, unchanged)


if __name__ == "__main__":
    main()
