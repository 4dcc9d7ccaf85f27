"""Train the splitter's network and write its weights."""

import argparse
from pathlib import Path

import torch
from tqdm import tqdm

from documents.extraction.panels.splitting.network import SHIPPED_WEIGHTS, BoxNetwork
from training.splitting.composing import Composer
from training.splitting.figures import (
    held_out_articles,
    read_figures,
    read_lines,
    read_tiles,
)
from training.splitting.fitting import fit, load_pretrained

STEPS = 12_000
SEED = 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder that holds split/, figures/, articles/ and panels/")
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--out", type=Path, default=SHIPPED_WEIGHTS)
    arguments = parser.parse_args()

    held_out = held_out_articles(read_lines(arguments.data / "split" / "truth.jsonl"))
    composer = Composer(read_figures(arguments.data, held_out), read_tiles(arguments.data, held_out), SEED)
    torch.manual_seed(SEED)
    network = BoxNetwork()
    load_pretrained(network.trunk)
    with tqdm(fit(network, composer, arguments.steps), total=arguments.steps, mininterval=5) as progress:
        for loss in progress:
            progress.set_postfix(loss=loss, refresh=False)
    network.save(arguments.out)


if __name__ == "__main__":
    main()
