"""Time the figure browser on a large made-up collection, and see how many true look-alikes its search finds.

    FIGTRIAGE_HOME=$(mktemp -d) python -m benchmarks.figure_browser FOLDER [--figures 500000]

FOLDER holds figure images and a .jsonl file with each one's `image` and `caption`. The collection repeats their
captions and Figure-words; its embeddings are their panels', with noise. It is built once in an empty installation.
"""
# ruff: noqa: E402  (Django must be set up before its models are imported)

import argparse
import json
import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import django
import numpy as np

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "triage_site.settings")
django.setup()

from django.core.management import call_command
from django.db import connection, transaction
from django.db.models import Model
from django.test import Client

from classification.models import Membership, Topic
from documents import look_alikes
from documents.extraction.images import decode
from documents.extraction.panel_types import figure_word
from documents.extraction.panels.analysis import find_panels
from documents.models import Figure, Panel, Paper
from documents.panel_models.current import current_name, current_typer
from jobs.chunks import chunks
from triage_site.accounts.models import User

FIGURES_A_PAPER = 8
PANELS_A_FIGURE = 6
NOISE = 12  # of 127, in each component: enough to spread a panel's copies over many buckets
QUERIES = [
    "",
    "cursor=1000",
    "type=whole_mount",
    "word=11111111111",
    "q=cells",
    "q=Shh&type=whole_mount",
    'q="scale bar"',
    "q=cells&word=11111111111",
    "topic=1",
    "topic=1&decision=maybe",
    "topic=1&decision=undecided&type=3d_structure&q=cells",
    "like=1",
    "like=5000&cursor=96",
    "like=9000&topic=1&q=cells",
    "like=9000&topic=1&decision=maybe",
    "like=9000&topic=1&q=the",
]


def insert(template: Model, columns: list[str], rows: Iterable[tuple[Any, ...]]) -> None:
    """Many times quicker than bulk_create. The other columns are as in the template."""
    others = [field for field in template._meta.concrete_fields if field.column not in columns]
    same = [field.get_db_prep_save(getattr(template, field.attname), connection) for field in others]
    names = ", ".join(f'"{name}"' for name in [*columns, *(field.column for field in others)])
    row_sql = f"({', '.join(['%s'] * (len(columns) + len(others)))})"
    with transaction.atomic(), connection.cursor() as cursor:
        for some in chunks(rows):
            sql = f"INSERT INTO {template._meta.db_table} ({names}) VALUES {', '.join([row_sql] * len(some))}"
            cursor.execute(sql, [value for row in some for value in (*row, *same)])


def build(folder: Path, figures: int) -> None:
    real = [json.loads(line) for line in next(folder.glob("*.jsonl")).read_text().splitlines()]
    panels = [find_panels([decode((folder / one["image"]).read_bytes())], current_typer())[0] for one in real]
    random, papers = np.random.default_rng(0), range(1, figures // FIGURES_A_PAPER + 2)
    insert(Paper(title="A made-up paper", abstract="word " * 300), ["id"], zip(papers))
    decisions = random.choice(["", "irrelevant", "relevant", "maybe"], len(papers), p=[0.7, 0.279, 0.02, 0.001])
    member = Membership(topic=Topic.objects.create(name="All"), lottery=0)
    insert(member, ["id", "paper_id", "decision"], zip(papers, papers, decisions.tolist(), strict=True))
    kinds = [(one["caption"], figure_word(panel.type for panel in its)) for one, its in zip(real, panels, strict=True)]
    insert(
        Figure(position=0, label="Figure 1", image="none.jpg", width=900, height=600),
        ["id", "paper_id", "caption", "figure_word"],
        ((n + 1, n // FIGURES_A_PAPER + 1, *kinds[n % len(kinds)]) for n in range(figures)),
    )
    originals = np.stack([np.frombuffer(panel.embedding, np.int8) for its in panels for panel in its])
    noisy = random.choice(originals, figures * PANELS_A_FIGURE).astype(np.float32)
    noisy += NOISE * random.standard_normal(noisy.shape, np.float32)
    embeddings = map(np.ndarray.tobytes, (127 * noisy / np.linalg.norm(noisy, axis=1, keepdims=True)).astype(np.int8))
    insert(
        Panel(box=[0, 0, 300, 300], type="other", predicted_type="other", confidence=0.9, typed_by=current_name()),
        ["id", "figure_id", "embedding", "bucket"],
        ((n + 1, n // PANELS_A_FIGURE + 1, one, look_alikes.bucket_of(one)) for n, one in enumerate(embeddings)),
    )
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # as autovacuum soon would


def time_pages() -> None:
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.get_or_create(username="benchmark", role="admin")[0])
    for query in QUERIES:
        times = []
        for _ in range(3):
            wall, cpu = time.perf_counter(), time.process_time()
            assert client.get(f"/figures/?{query}").status_code == 200
            times.append((time.perf_counter() - wall, time.process_time() - cpu))
        wall, cpu = 1000 * np.median(times, axis=0)
        print(f"{wall:5.0f} ms, {cpu:4.0f} of them this process's CPU  ?{query}")


def measure_look_alikes(searches: int = 30, top: int = 24) -> None:
    embeddings = b"".join(Panel.objects.values_list("embedding", flat=True).iterator(10_000))
    everything = np.frombuffer(embeddings, np.int8).reshape(Panel.objects.count(), -1).astype(np.float32) / 127
    recalls, found_cosines, best_cosines = [], [], []
    for row in np.random.default_rng(0).choice(len(everything), searches).tolist():
        panel, cosines = Panel.objects.get(pk=row + 1), everything @ everything[row]
        best = np.argpartition(-cosines, range(top + 1))[1 : top + 1]
        closest = look_alikes.closest_by_figure(panel, look_alikes.candidates_near(panel))
        found = np.array(list(closest.values())[:top]) - 1
        recalls.append(np.isin(best, found).mean())
        found_cosines.append(cosines[found].mean())
        best_cosines.append(cosines[best].mean())
    print(f"Of the {top} closest panels, {np.mean(recalls):.0%} are found.")
    print(f"Mean cosine: {np.mean(found_cosines):.3f} as found, {np.mean(best_cosines):.3f} at best.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--figures", type=int, default=500_000)
    arguments = parser.parse_args()
    call_command("migrate", verbosity=0)
    if not Paper.objects.exists():
        build(arguments.folder, arguments.figures)
    time_pages()
    measure_look_alikes()


if __name__ == "__main__":
    main()
