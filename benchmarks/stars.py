"""Measure what stars teach: python -m benchmarks.stars DATA OUT

OUT is what `extract` wrote for the PDFs of DATA; stars.tsv lists which of their figures hold each kind, model-labelled.
The labelled figures of DATA/figures and DATA/rare_figures, grouped by article, are further papers.
"""

import argparse
import csv
import json
import os
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import django

from benchmarks.letters import read_captions, with_panels
from benchmarks.tables import print_head, print_row
from documents.extraction.panel_types import figure_word, types_in
from documents.extraction.panels.typer import PanelTyper
from training.panel_typing.corpus import article_key, labelled_boxes

STARS, ROUNDS = 20, 10
KINDS = {
    "gel_blot": "blot",
    "fluorescence_microscopy": "micrograph",
    "light_microscopy": "micrograph",
    "3d_structure": "structure",
}


class Labelled(NamedTuple):
    word: str  # as the product typed it
    caption: str
    kinds: set[str]


Papers = dict[str, list[Labelled]]


def from_pdfs(out: Path) -> Papers:
    kinds, papers = defaultdict(set), {}
    for row in csv.DictReader(Path(__file__).with_suffix(".tsv").read_text().splitlines(), delimiter="\t"):
        kinds[row["pdf"], row["figure"]].add(row["kind"])
    for path in sorted(out.glob("*.json")):
        read = json.loads(path.read_text(encoding="utf-8"))
        figures = [figure for figure in read["figures"] if figure["image"]]
        papers[article_key(read["doi"] or path.stem)] = [
            Labelled(figure["figure_word"], figure["caption"], kinds[path.stem, figure["label"]]) for figure in figures
        ]
    return papers


def from_images(data: Path) -> Papers:
    captions, typer, papers, kinds = read_captions(data), PanelTyper.load(), defaultdict(list), defaultdict(set)
    for row in (*labelled_boxes("panels.tsv"), *labelled_boxes("rare_panels.tsv")):
        kinds[row["article"], row["file"]].add(KINDS.get(row["type"], ""))
    for (article, image), own in sorted(kinds.items()):
        if image in captions:
            figure = with_panels(data / image, captions[image], typer)
            papers[article].append(Labelled(figure_word(panel.type for panel in figure.panels), figure.caption, own))
    return papers


def outcomes(papers: Papers, kind: str) -> Iterator[tuple[bool, bool, int]]:
    """For each paper with figures of this kind and of others, time and again with other papers' figures starred:
    whether one of the kind comes first in the paper, whether it does on the card, and how many stars there were."""
    from curation.stars.ordering import likeliest_first
    from curation.stars.taste import Look, learn
    from documents.models import Figure

    def looks(figures: list[Labelled]) -> list[Look]:
        return [Look(types_in(figure.word), figure.caption) for figure in figures]

    draws = random.Random(0)
    for article, own in papers.items():
        pool = [(name, one) for name, some in papers.items() for one in some if name != article and kind in one.kinds]
        figures = [Figure(pk=n, figure_word=one.word, caption=one.caption, image="x") for n, one in enumerate(own)]
        for _ in range(ROUNDS * (len({kind in one.kinds for one in own}) == 2)):
            names, starred = zip(*draws.sample(pool, min(STARS, len(pool))), strict=True)
            taste = learn(looks(list(starred)), looks([one for name in set(names) for one in papers[name]]))
            yield kind in own[0].kinds, kind in own[likeliest_first(figures, [], taste, None)[0].pk].kinds, len(starred)


def report(papers: Papers) -> None:
    print_head("Starred", "Papers", "Fewest stars", "First in the paper", "First on the card")
    for kind in dict.fromkeys(KINDS.values()):
        before, after, stars = zip(*outcomes(papers, kind), strict=True)
        print_row(kind, str(len(after) // ROUNDS), str(min(stars)), float(mean(before)), float(mean(after)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "triage_site.settings"
    django.setup()
    report(from_images(options.data) | from_pdfs(options.out))


if __name__ == "__main__":
    main()
