from collections.abc import Collection
from typing import Any

from django.db.models.expressions import RawSQL


def among(ids: Collection[int]) -> Any:
    """For `__in` with a chunk of ids. Given a list, Django takes longer over each id than the database does."""
    return RawSQL(", ".join(["%s"] * len(ids)), list(ids)) if ids else []
