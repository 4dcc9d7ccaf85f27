"""Train the network that reads panel letters, on drawn letters alone, and write its weights."""

import argparse
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from torch import nn
from tqdm import trange

from documents.extraction.panels.letters.shapes import SHAPES, SHIPPED_WEIGHTS, SIDE
from training.letters.drawing import example, font_files, how_common

EXAMPLES = 160_000
EPOCHS = 12
BATCH = 256
WIDTHS = (SIDE**2, 192, 96, len(SHAPES))
SEED = 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path, nargs="+", help="folders of .ttf and .otf files")
    parser.add_argument("--out", type=Path, default=SHIPPED_WEIGHTS)
    arguments = parser.parse_args()

    random, fonts = np.random.default_rng(SEED), font_files(arguments.fonts)
    shares = np.array([how_common(font) for font in fonts])
    drawn = [example(random, fonts[n]) for n in random.choice(len(fonts), EXAMPLES, p=shares / shares.sum())]
    inputs, shapes = (torch.from_numpy(np.array(column)) for column in zip(*drawn, strict=True))
    torch.manual_seed(SEED)
    layers = nn.ModuleList(map(nn.Linear, WIDTHS, WIDTHS[1:]))
    fit(nn.Sequential(layers[0], nn.ReLU(), nn.Dropout(0.1), layers[1], nn.ReLU(), layers[2]), inputs, shapes)
    safetensors.torch.save_file(layers.half().state_dict(), arguments.out)


def fit(network: nn.Module, inputs: torch.Tensor, shapes: torch.Tensor) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=EPOCHS * EXAMPLES // BATCH)
    for _ in (progress := trange(EPOCHS)):
        for batch in torch.randperm(EXAMPLES).view(-1, BATCH):
            loss = nn.functional.cross_entropy(network(inputs[batch] / 255), shapes[batch], label_smoothing=0.02)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
        progress.set_postfix(loss=loss.item())


if __name__ == "__main__":
    main()
