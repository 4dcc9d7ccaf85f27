"""A topic's own stages and reasons for rejection, and what becomes of its papers when the stages are edited."""

from django.core.exceptions import ValidationError

from classification.models import Topic
from classification.models.topics import folded
from curation.routing.handling import follow_stages
from curation.routing.models import MAX_VALUE_LENGTH
from curation.visibility import with_handling

MAX_REASONS = 9  # one for each digit key


def names_in(typed: str) -> list[str]:
    names = [" ".join(line.split()) for line in typed.splitlines() if line.strip()]
    if any(len(name) > MAX_VALUE_LENGTH for name in names):
        raise ValidationError(f"A line can have {MAX_VALUE_LENGTH} characters.")
    if len({tuple(folded(name)) for name in names}) < len(names):
        raise ValidationError("Two lines are the same.")
    return names


def checked_reasons(typed: str) -> str:
    if len(names := names_in(typed)) > MAX_REASONS:
        raise ValidationError(f"There are keys for {MAX_REASONS} reasons.")
    return "\n".join(names)


def checked_stages(typed: str, topic: Topic | None) -> str:
    """A stage that holds papers can be renamed, but not dropped."""
    if len(names := names_in(typed)) < 2:
        raise ValidationError("Name at least two stages: where an accepted paper starts, and where it is curated.")
    if topic and topic.pk:
        for stage, successor in _successors(topic.stage_names, names).items():
            if not successor and with_handling(topic.current_memberships, topic, None).filter(stage=stage).exists():
                raise ValidationError(f"Move the papers out of “{stage}” first, or rename it and change nothing else.")
    return "\n".join(names)


def _successors(old: list[str], new: list[str]) -> dict[str, str]:
    """What each old stage is now called, if anything. A new name on the same line of as long a list is a renaming."""
    renamed = dict(zip(old, new, strict=True)) if len(old) == len(new) else {}
    new_names = {stage: name for stage, name in renamed.items() if name not in old}
    return {stage: stage if stage in new else new_names.get(stage, "") for stage in old}


def carry_papers_over(topic: Topic, old: list[str]) -> None:
    follow_stages(topic, old[0], _successors(old, topic.stage_names))
