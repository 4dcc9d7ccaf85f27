"""Measures `manage.py extract` on a folder of PDFs: CPU a PDF, memory, and the gain from a second worker.

    python benchmarks/extraction.py ARTICLES --floor pdf_floor.py --out DIR

The floor is a script that prints the CPU seconds a PDF that merely reading its text and rendering its figure pages
takes. The results stay in DIR, to be scored for accuracy.
"""

import argparse
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

MANAGE = Path(__file__).parents[1] / "manage.py"
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
SAMPLING_SECONDS = 0.2


@dataclass
class Cost:
    cpu: float
    wall: float
    megabytes: float  # of all processes together, at their peak


def cpu_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


def megabytes_of(process: psutil.Process) -> float:
    try:
        return sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]) / 2**20
    except psutil.NoSuchProcess:
        return 0


def extract(pdfs: list[Path], out: Path, workers: int = 1) -> Cost:
    command = [sys.executable, MANAGE, "extract", *pdfs, "--out", out, "--workers", str(workers)]
    cpu, started, peak = cpu_of_children(), time.monotonic(), 0.0
    process = psutil.Popen(list(map(str, command)), env=os.environ | ONE_THREAD, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, megabytes_of(process))
        time.sleep(SAMPLING_SECONDS)
    if process.returncode:
        sys.exit("extract failed; run it by hand to see why.")
    return Cost(cpu_of_children() - cpu, time.monotonic() - started, peak)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("articles", type=Path)
    parser.add_argument("--floor", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    pdfs = sorted(args.articles.glob("*.pdf"))

    floor = float(subprocess.check_output([sys.executable, args.floor, *pdfs]).split()[-1])
    start_up, whole = extract(pdfs[:1], args.out), extract(pdfs, args.out)
    each = (whole.cpu - start_up.cpu) / (len(pdfs) - 1)
    print(f"{len(pdfs)} PDFs: {each:.3f} s of CPU each, {each / floor:.2f} floors of {floor:.3f} s")
    print(f"start-up {start_up.cpu:.1f} s of CPU; peak memory {whole.megabytes:.0f} MB")
    two_start_up, two = extract(pdfs[:2], args.out, 2), extract(pdfs, args.out, 2)
    print(
        f"wall time less start-up: {whole.wall - start_up.wall:.1f} s; two workers {two.wall - two_start_up.wall:.1f} s"
    )


if __name__ == "__main__":
    main()
