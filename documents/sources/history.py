"""A team's own history of a paper, as its sheets and Figtriage's exports give it."""

import re
from collections.abc import Mapping
from dataclasses import fields

from documents.sources.dates import date_in
from documents.sources.labels import ASREVIEW_NOTE, RAYYAN_NOTE
from documents.sources.records import UNSTORABLE, History, terms_in, tidy

HISTORY_FIELDS = tuple(field.name for field in fields(History))
PRIORITIES = ("high", "normal", "low")  # a number does not say which end is urgent
NO_HISTORY = History()
# RIS has no tags for these, and notes are what every reference manager keeps.
OWN_NOTE = re.compile(r"Figtriage (\w+): (.*?)(?=</p>|$)", re.MULTILINE)


def own_note(field: str, value: object) -> str:
    return f"Figtriage {field}: {value}"


def history_from(given: Mapping[str, str]) -> History:
    if not any(map(given.get, HISTORY_FIELDS)):
        return NO_HISTORY
    tags = given.get("tags", "")
    return History(
        accession=tidy(given.get("accession", "")),
        decided_by=tidy(given.get("decided_by", "")),
        decided_at=date_in(given.get("decided_at", "").strip()),
        reason=tidy(given.get("reason", "")),
        priority=priority if (priority := tidy(given.get("priority", "")).lower()) in PRIORITIES else "",
        stage=tidy(given.get("stage", "")),
        assignee=tidy(given.get("assignee", "")),
        tags=tuple(terms_in(re.split(r"[;|\n]" if re.search(r"[;|\n]", tags) else ",", tags))),
        notes=UNSTORABLE.sub("", ASREVIEW_NOTE.sub("", RAYYAN_NOTE.sub("", given.get("notes", "")))).strip(" |\n"),
    )
