"""Does the dashboard's recall interval cover the true recall? Replays review of labelled sets.

    python -m benchmarks.recall_interval SET...

The default model is refitted, and the interval checked, after each twentieth of a set.
"""

import argparse
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean

from classification.methods.evidence import Evidence
from classification.methods.training import train
from curation.progress.recall import SAMPLE_EVERY, RecallEstimate, Step, estimate_recall
from documents.sources.sets import read_set

ROUNDS, ROUNDS_READ = 20, 16


def replay(papers: Sequence[Evidence], labels: Sequence[int], seed: int) -> Iterator[tuple[RecallEstimate, int]]:
    """After each round, the estimate and the true number of relevant papers left."""
    chance = random.Random(seed)
    read = [chance.choice([n for n, label in enumerate(labels) if label == wanted]) for wanted in (1, 0)]
    queue, steps = [n for n in range(len(papers)) if n not in read], []
    for _ in range(ROUNDS_READ):
        undecided = [papers[n] for n in queue]
        model = train("default", [papers[n] for n in read], [labels[n] for n in read], undecided=undecided)
        queue = [queue[place] for place in (-model.score(undecided)).argsort()]
        for _ in range(len(papers) // ROUNDS):
            sampled = len(steps) % SAMPLE_EVERY == SAMPLE_EVERY - 1
            read.append(queue.pop(chance.randrange(len(queue)) if sampled else 0))
            steps.append(Step(bool(labels[read[-1]]), sampled))
        left = sum(labels[n] for n in queue)
        yield estimate_recall(reversed(steps), sum(labels) - left, len(queue)), left


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    covered = []
    print("set\tchecks\tcovered\tmean width")
    for path in options.sets:
        records = read_set(path.read_bytes())
        papers = [Evidence(record.title, record.abstract) for record in records]
        labels = [record.label or 0 for record in records]
        checks = [check for seed in range(options.seeds) for check in replay(papers, labels, seed)]
        covered += (hits := [estimate.fewest_left <= left <= estimate.most_left for estimate, left in checks])
        width = mean(estimate.highest - estimate.lowest for estimate, _ in checks)
        print(f"{path.name}\t{len(hits)}\t{mean(hits):.3f}\t{width:.2f}", flush=True)
    print(f"all\t{len(covered)}\t{mean(covered):.3f}")


if __name__ == "__main__":
    main()
