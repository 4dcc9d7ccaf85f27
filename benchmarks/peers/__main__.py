"""Measure Figtriage and its peers in one run, on the same data: python -m benchmarks.peers DATA

DATA is the folder that docs/measurements.md describes. Install benchmarks/peers/requirements.txt first.
"""

import argparse
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.peers import ranking, reading

PARTS = {
    "reading": reading.compare,
    "ranking": ranking.compare_accuracy,
    "held-out": ranking.compare_held_out,
    "ranking-speed": ranking.compare_speed,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    with threadpool_limits(1):
        for part in options.parts:
            PARTS[part](options.data.resolve())


if __name__ == "__main__":
    main()
