"""`extract` beside PyMuPDF's layout model: what each finds in PDFs, and what that costs."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from benchmarks.tables import print_head, print_row

ROOT = Path(__file__).parents[2]
READERS = {
    "`extract`": ["manage.py", "extract"],
    "`extract --workers 2`": ["manage.py", "extract", "--workers=2"],
    "PyMuPDF's layout model": ["-m", "benchmarks.peers.layout_model"],
}
SCORES = {"caption_f1": "Caption F1", "pair_f1": "Pair F1", "title": "Title", "abstract": "Abstract", "doi": "DOI"}
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "ORT_INTRA_OP")}
SAMPLING_SECONDS = 0.05
FEW = 2  # PDFs, whose cost stands for a reader's start


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float  # of all processes together, at their peak


def _cpu_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _megabytes_of(process: psutil.Process) -> float:
    try:
        return sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]) / 2**20
    except psutil.NoSuchProcess:
        return 0


def _read(reader: list[str], pdfs: list[Path], out: str) -> Cost:
    command = [sys.executable, *reader, *map(str, pdfs), "--out", out]
    cpu, started, peak = _cpu_of_children(), time.monotonic(), 0.0
    process = psutil.Popen(command, cwd=ROOT, env=os.environ | ONE_THREAD, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, _megabytes_of(process))
        time.sleep(SAMPLING_SECONDS)
    if process.returncode:
        sys.exit(f"{' '.join(reader)} failed; run it by hand to see why.")
    return Cost(_cpu_of_children() - cpu, time.monotonic() - started, peak)


def _tool(data: Path, name: str, *arguments: object) -> str:
    """Its last line."""
    command = [sys.executable, data / "tools" / name, *map(str, arguments)]
    return subprocess.check_output(command, text=True).splitlines()[-1]


def compare(data: Path) -> None:
    pdfs = sorted((data / "articles").glob("*.pdf"))
    floor = float(_tool(data, "pdf_floor.py", *pdfs))
    print_head("", *SCORES.values(), "CPU a PDF", "Floors", "PDFs a second", "Start", "Memory")
    bodies = {}
    for name, reader in READERS.items():
        with TemporaryDirectory() as out:
            start, whole = _read(reader, pdfs[:FEW], out), _read(reader, pdfs, out)
            scores = json.loads(_tool(data, "score_extraction.py", data / "articles" / "truth.jsonl", out, "--json"))
            bodies[name] = _tool(data, "score_body.py", data / "articles", out)
        cpu, wall = ((whole[part] - start[part]) / (len(pdfs) - FEW) for part in (0, 1))
        speed = f"{cpu:.2f} s", f"{cpu / floor:.1f}", f"{1 / wall:.1f}", f"{start.wall - FEW * wall:.1f} s"
        print_row(name, *(float(scores[score]) for score in SCORES), *speed, f"{whole.megabytes:,.0f} MB")
    print("\nThe body:", bodies["`extract`"])
