"""Finding panels that look like a given one, without comparing it with millions.

Only panels typed by the same model are compared, since two models' embeddings need not mean the same.

A panel's bucket is the signs of its embedding's leading components. Look-alikes share it, or differ only in signs
that were close to zero, so a search reads buckets from the likeliest on until it has enough panels to compare.
"""

from array import array
from collections.abc import Iterator
from typing import Any

import numpy as np
from django.db.models import QuerySet

from documents.models import Panel

BUCKET_BITS = 16
CANDIDATES = 12_000  # panels compared in one search: about 30 ms
KEPT = 1_500  # the closest of them: plenty for a few pages, even after filtering
PROBES = [2**power for power in range(13)]  # how many buckets have been read after each query

Candidate = tuple[int, int, Any]  # a panel's id, its figure's id and its embedding


def bucket_of(embedding: bytes) -> int:
    return sum(1 << bit for bit, component in enumerate(_leading(embedding)) if component > 0)


def candidates_in_figures(panel: Panel, figure_ids: list[int]) -> list[Candidate]:
    # "Starts with" keeps the database from choosing the index of all the model's panels over that of the figures.
    return _candidates(Panel.objects.filter(figure__in=figure_ids, typed_by__startswith=panel.typed_by))


def candidates_near(panel: Panel) -> list[Candidate]:
    found: list[Candidate] = []
    for buckets in _likeliest_buckets(bytes(panel.embedding)):
        found += _candidates(Panel.objects.filter(typed_by=panel.typed_by, bucket__in=buckets), CANDIDATES - len(found))
        if len(found) == CANDIDATES:
            break
    return found


def closest_by_figure(panel: Panel, candidates: list[Candidate]) -> dict[int, int]:
    """Each other figure's id with that of its closest panel, the closest first."""
    wanted = np.frombuffer(panel.embedding, np.int8).astype(np.float32)
    embeddings = np.frombuffer(b"".join(embedding for _, _, embedding in candidates), np.int8)
    likeness = embeddings.reshape(-1, len(wanted)) @ wanted
    closest: dict[int, int] = {}
    for index in np.argsort(-likeness, kind="stable")[:KEPT].tolist():
        panel_id, figure_id, _ = candidates[index]
        closest.setdefault(figure_id, panel_id)
    closest.pop(panel.figure_id, None)
    return closest


def _candidates(panels: QuerySet[Panel], limit: int | None = None) -> list[Candidate]:
    return list(panels.order_by().values_list("pk", "figure", "embedding")[:limit])


def _leading(embedding: bytes) -> array:
    """The components come in rising order of variance."""
    return array("b", embedding[-BUCKET_BITS:])


def _likeliest_buckets(embedding: bytes) -> Iterator[list[int]]:
    agreement = np.zeros(1)
    for component in _leading(embedding):
        agreement = np.concatenate([agreement - component, agreement + component])
    for buckets in np.split(np.argsort(-agreement), PROBES)[:-1]:
        yield buckets.tolist()
