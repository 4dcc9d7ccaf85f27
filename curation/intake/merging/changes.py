"""A merge notes each of its writes with the values that it replaced, which is how it is undone."""

from typing import Any

from django.db.models import Model, QuerySet

from curation.intake.merging.belongings import BELONGINGS, Moves, stored_models
from curation.intake.models import Merge


def write(step: Merge, rows: QuerySet[Any], **values: Any) -> None:
    name = next(name for name, model in stored_models().items() if model is rows.model)
    changing = {row.pop("pk"): row for row in rows.values("pk", *values) if row | values != row}
    if changing:
        rows.model._base_manager.filter(pk__in=changing).update(**values)  # which an append-only model allows too
        key = rows.model._meta.pk.attname  # a one-to-one row has its owner's id
        step.changes += [(name, values.get(key, pk), before) for pk, before in changing.items()]


def revert(step: Merge) -> None:
    models = stored_models()
    for name, pk, before in reversed(step.changes):
        models[name]._base_manager.filter(pk=pk).update(**before)


def move_belongings(step: Merge, absorbed: Model, kept: Model) -> None:
    """Of two papers, or of two memberships."""
    for belonging in BELONGINGS.values():
        field = belonging.field
        if not isinstance(belonging, Moves) or field.related_model is not type(kept):
            continue
        rows, present = (field.model._base_manager.filter(**{field.name: owner}) for owner in (absorbed, kept))
        if belonging.once_per is not None:
            for _, *alike in present.values_list("pk", *belonging.once_per):
                rows = rows.exclude(**dict(zip(belonging.once_per, alike, strict=True))) if alike else rows.none()
        write(step, rows, **{field.attname: kept.pk})
