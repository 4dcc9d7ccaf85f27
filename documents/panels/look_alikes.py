"""Finding the panels that look most like a given one, by comparing it with all.

Only panels typed by the same model are compared, since two models' embeddings need not mean the same.
"""

import numpy as np

from documents.models import Panel
from documents.panels.packs import as_records, packs_of, unpacked

KEPT = 1_500  # the closest: plenty for a few pages, even after filtering
MOST_UNPACKED = 100_000  # a third of a second. There are more only until packing has caught up with an upgrade


def closest_anywhere(panel: Panel) -> dict[int, int]:
    """Each other figure's id with that of its closest panel, the closest first."""
    newest = as_records(unpacked(panel.typed_by).values_list("pk", "embedding")[:MOST_UNPACKED])
    return _closest_by_figure(panel, [newest, *packs_of(panel.typed_by)])


def closest_in_figures(panel: Panel, figure_ids: list[int]) -> dict[int, int]:
    # "Starts with" keeps the database from choosing the index of all the model's panels over that of the figures.
    panels = Panel.objects.filter(figure__in=figure_ids, typed_by__startswith=panel.typed_by)
    return _closest_by_figure(panel, [as_records(panels.order_by().values_list("pk", "embedding"))])


def _closest_by_figure(panel: Panel, packs: list[np.ndarray]) -> dict[int, int]:
    ids = _closest_ids(np.frombuffer(panel.embedding, np.int8).astype(np.float32), packs)
    still_there = Panel.objects.filter(pk__in=ids, typed_by__startswith=panel.typed_by)
    figure_ids, closest = dict(still_there.values_list("pk", "figure")), dict[int, int]()
    for panel_id in filter(figure_ids.__contains__, ids):
        closest.setdefault(figure_ids[panel_id], panel_id)
    closest.pop(panel.figure_id, None)
    return closest


def _closest_ids(wanted: np.ndarray, packs: list[np.ndarray]) -> list[int]:
    """Equally close panels go by id, so that a search's pages agree while panels are being packed."""
    likeness = np.concatenate([pack["embedding"].astype(np.float32) @ wanted for pack in packs])
    bar = np.partition(likeness, -KEPT)[-KEPT] if len(likeness) > KEPT else -np.inf
    rows = np.flatnonzero(likeness >= bar)
    ids = np.concatenate([pack["id"] for pack in packs])[rows]
    return ids[np.lexsort((ids, -likeness[rows]))[:KEPT]].tolist()
