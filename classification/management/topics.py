"""The topic that a command's --topic names."""

from django.core.management import CommandError
from django.db import transaction

from classification.models import Topic
from documents.sources.records import tidy


def topic_named(name: str) -> Topic:
    if topic := Topic.objects.named(tidy(name)):
        return topic
    known = ", ".join(f"“{other}”" for other in Topic.objects.all())
    raise CommandError(f"There is no topic “{name}”. " + (f"There are: {known}." if known else "`add` creates one."))


def topic_to_change(name: str) -> Topic:
    topic = topic_named(name)
    if topic.archived:
        raise CommandError(f"“{topic}” is archived. An admin can reopen it in its settings.")
    return topic


@transaction.atomic
def create_if_new(name: str) -> None:
    name, longest = tidy(name), Topic._meta.get_field("name").max_length or 0
    if not 0 < len(name) <= longest:
        raise CommandError(f"A topic's name must have 1 to {longest} characters.")
    if not Topic.objects.named(name):
        Topic.objects.bulk_create([Topic(name=name)], ignore_conflicts=True)  # another command may be doing the same
