"""Learn from curators' corrections or a set of labelled panels, and compare the result with the current model."""

import copy
import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import compress, islice

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from documents.extraction.panel_types import PANEL_TYPES
from documents.extraction.panels import fitting, vgg16
from documents.extraction.panels.backbones import CURRENT, RETRAINING_BACKBONES, VGG16
from documents.extraction.panels.examples import Example, RetrainingError
from documents.extraction.panels.network import INPUT_SIDES, PanelNetwork, square
from documents.extraction.panels.typer import LOOK_ALIKE, PanelTyper

HOLD_OUT_ONE_IN = 5
READ_AT_ONCE = 64
HEAD_STEPS = 400
REPLAYED_AT_ONCE = 128
# The examples weigh as much as the memory once there are this many; a handful only bends the model near themselves.
FULL_WEIGHT_PANELS = 200
OVERRULING_PANELS = 5  # fewer may be slips
MIN_CALIBRATION_PANELS = 100
MAX_VGG16_PANELS = 10_000  # each takes 350 kB of memory while it trains

Progress = Callable[[str], None]


@dataclass(frozen=True)
class Evaluation:
    panels: int
    accuracy: float | None  # None where there were too few articles to hold any out
    confusion: list[list[int]]  # rows are true types and columns given ones, in the order of PANEL_TYPES


@dataclass(frozen=True)
class Retrained:
    weights: bytes
    examples: int
    new: Evaluation
    current: Evaluation
    retained: float | None  # of the panels that the current model remembers, the share typed as before


@dataclass(frozen=True)
class _Lesson:
    features: Tensor  # as the current model sees the examples
    labels: Tensor
    held_out: Tensor


def retrain(
    current: PanelTyper, examples: Iterable[Example], backbone: str = CURRENT, progress: Progress = lambda message: None
) -> Retrained:
    """New weights, and how they and the current ones do on articles held out of the examples."""
    if backbone not in RETRAINING_BACKBONES:
        raise RetrainingError(f"There is no backbone “{backbone}”. Choose {' or '.join(RETRAINING_BACKBONES)}.")
    with torch.random.fork_rng():
        torch.manual_seed(0)
        return (_retrain_vgg16 if backbone == VGG16 else _retrain_head)(current, iter(examples), progress)


def evaluate(given: Tensor, true: Tensor) -> Evaluation:
    size = len(PANEL_TYPES)
    confusion = (true * size + given).bincount(minlength=size**2).view(size, size)
    return Evaluation(len(true), int(confusion.trace()) / len(true) if len(true) else None, confusion.tolist())


def _retrain_head(current: PanelTyper, examples: Iterator[Example], progress: Progress) -> Retrained:
    """Measured without the held-out articles, then fitted again with them, so that no correction goes unlearned."""
    lesson = _study(current, examples, progress)
    progress("Training")
    old, seen = current.network, ~lesson.held_out
    trial = _with_refitted_head(old, lesson.features[seen], lesson.labels[seen])
    final = _with_refitted_head(old, lesson.features, lesson.labels)
    fitting.remember(final, torch.cat([old.memory, lesson.features]))
    return Retrained(
        final.to_bytes(),
        len(lesson.labels),
        new=_held_out_evaluation(trial, lesson.features, lesson),
        current=_held_out_evaluation(old, lesson.features, lesson),
        retained=evaluate(_types(final, old.memory), _types(old, old.memory)).accuracy,
    )


def _with_refitted_head(old: PanelNetwork, features: Tensor, labels: Tensor) -> PanelNetwork:
    """Learns the labels while giving the old probabilities on the old memory, which also keeps it calibrated."""
    network = copy.deepcopy(old)
    weight = min(len(labels) / FULL_WEIGHT_PANELS, 1) ** 0.5
    with torch.no_grad():
        memory = old.memory[~_overruled(old, features, labels)]
        remembered = old.head(memory).softmax(1)

    def loss() -> Tensor:
        rows, replayed = fitting.balanced_batch(labels), torch.randint(len(remembered), (REPLAYED_AT_ONCE,))
        learning = fitting.label_loss(network.head(features[rows]), labels[rows])
        return weight * learning + cross_entropy(network.head(memory[replayed]), remembered[replayed])

    steps = HEAD_STEPS + 3 * len(labels) // fitting.BATCH_SIZE
    fitting.minimise(loss, network.head.parameters(), steps, rate=1e-3)
    return network


def _overruled(old: PanelNetwork, features: Tensor, labels: Tensor) -> Tensor:
    """The remembered panels whose look-alikes now have another type. Replaying them would undo the lesson."""
    remembered, types = normalize(old.projection(old.memory)), _types(old, old.memory)
    against = torch.zeros(len(types))
    for some, their_labels in zip(features.split(READ_AT_ONCE), labels.split(READ_AT_ONCE), strict=True):
        alike = remembered @ normalize(old.projection(some)).T > LOOK_ALIKE
        against += (alike * torch.where(types[:, None] == their_labels, -1, 1)).sum(1)
    overruled = against >= OVERRULING_PANELS
    overruled[against.argmin()] = False  # something must be left to replay
    return overruled


def _retrain_vgg16(current: PanelTyper, examples: Iterator[Example], progress: Progress) -> Retrained:
    crops: list[np.ndarray] = []
    lesson = _study(current, _keeping_crops(examples, crops), progress)
    seen, held_out = ~lesson.held_out, lesson.held_out
    vgg16.require_every_type(lesson.labels[seen])
    progress("Loading VGG16")
    network = vgg16.pretrained_vgg16()
    vgg16.fine_tune(network, list(compress(crops, seen)), lesson.labels[seen], progress)
    progress("Measuring VGG16")
    features = PanelTyper(network.to_bytes()).features(crops)
    if held_out.sum() >= MIN_CALIBRATION_PANELS:
        fitting.calibrate(network, features[held_out], lesson.labels[held_out])
    fitting.fit_projection(network, features)
    fitting.remember(network, features[seen])
    return Retrained(
        network.to_bytes(),
        len(crops),
        new=_held_out_evaluation(network, features, lesson),
        current=_held_out_evaluation(current.network, lesson.features, lesson),
        retained=None,
    )


def _keeping_crops(examples: Iterator[Example], crops: list[np.ndarray]) -> Iterator[Example]:
    for example in examples:
        if len(crops) == MAX_VGG16_PANELS:
            raise RetrainingError(f"VGG16 trains on at most {MAX_VGG16_PANELS:,} panels. Give a sample of them.")
        crops.append(square(example.crop, INPUT_SIDES[VGG16]))
        yield example


def _study(current: PanelTyper, examples: Iterator[Example], progress: Progress) -> _Lesson:
    features, labels, articles = [], [], []
    while batch := list(islice(examples, READ_AT_ONCE)):
        features.append(current.features([example.crop for example in batch]))
        labels += [PANEL_TYPES.index(example.type) for example in batch]
        articles += [example.article.lower() for example in batch]
        progress(f"Read {len(labels):,} panels")
    if not labels:
        raise RetrainingError("There are no panels to learn from. Correct some, or give a set of labelled panels.")
    return _Lesson(torch.cat(features), torch.tensor(labels), _hold_out(articles))


def _hold_out(articles: list[str]) -> Tensor:
    """Whole articles, since their panels resemble each other; by hash, so that input order does not matter."""
    shuffled = sorted(set(articles), key=lambda article: hashlib.sha256(article.encode()).digest())
    chosen = set(shuffled[: max(len(shuffled) // HOLD_OUT_ONE_IN, 1)] if len(shuffled) > 1 else [])
    return torch.tensor([article in chosen for article in articles])


def _held_out_evaluation(network: PanelNetwork, features: Tensor, lesson: _Lesson) -> Evaluation:
    return evaluate(_types(network, features[lesson.held_out]), lesson.labels[lesson.held_out])


@torch.no_grad()
def _types(network: PanelNetwork, features: Tensor) -> Tensor:
    return network.head(features).argmax(1)
