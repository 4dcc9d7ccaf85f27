"""Panels' embeddings in packs, which a process keeps in memory: reading millions of rows would take seconds."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from documents.models import EmbeddingPack, Panel
from documents.panels.current import current_name
from jobs.models import Priority, Queue
from jobs.registry import job

PANELS_A_PACK = 5000  # compared within the processor's cache, and written in well under a second
RECORD = np.dtype([("id", "<i8"), ("embedding", "i1", 32)])

# A pack never changes. Its date is in the key because a restored database hands out its id again.
_in_memory: dict[tuple[int, datetime], np.ndarray] = {}


def as_records(rows: Iterable[tuple[int, Any]]) -> np.ndarray:
    """From pairs of a panel's id and its embedding."""
    return np.frombuffer(b"".join(pk.to_bytes(8, "little") + embedding for pk, embedding in rows), RECORD)


def unpacked(model_name: str) -> QuerySet[Panel]:
    return Panel.objects.filter(typed_by=model_name, pack=None).order_by("-pk")


def packs_of(model_name: str) -> list[np.ndarray]:
    """They may still hold panels that have since been deleted or retyped."""
    global _in_memory
    stored = EmbeddingPack.objects.all()
    names = {(pk, date): name for pk, date, name in stored.values_list("pk", "created_at", "typed_by")}
    kept = {key: records for key, records in _in_memory.items() if key in names}
    lacking = [key[0] for key, name in names.items() if name == model_name and key not in kept]
    for pack in stored.filter(pk__in=lacking).iterator(20):
        kept[pack.pk, pack.created_at] = np.frombuffer(pack.records, RECORD)
    _in_memory = kept
    return [records for key, records in kept.items() if names[key] == model_name]


@job(Queue.FETCH, every=timedelta(minutes=10))
@transaction.atomic
def pack_embeddings() -> None:
    """One pack, and then to the back of the queue. It waits for no panel that someone else is changing."""
    name = current_name()
    rows = dict(unpacked(name).select_for_update(skip_locked=True).values_list("pk", "embedding")[:PANELS_A_PACK])
    if len(rows) == PANELS_A_PACK:
        pack = EmbeddingPack.objects.create(typed_by=name, records=as_records(rows.items()).tobytes())
        Panel.objects.filter(pk__in=rows).update(pack=pack)
        pack_embeddings.enqueue(priority=Priority.BULK)
    else:
        EmbeddingPack.objects.filter(~Exists(Panel.objects.filter(pack=OuterRef("pk")))).only("pk").delete()
