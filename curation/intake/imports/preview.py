"""How a file's tables were read, for the user to check and change before their labels become decisions."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError

from documents.sources import dates
from documents.sources.labels import DECISIONS, UNDECIDED
from documents.sources.reading import history_columns
from documents.sources.records import Record, tidy
from documents.sources.sheets.labelling import NO_LABEL, Choices, LabelColumn, label_columns, likeliest
from documents.sources.sheets.tables import Table

Preview = dict[str, Any]

SHOWN_ROWS = 5
SHOWN_CHARACTERS = 70
SHOWN_COLUMNS = 12
SHOWN_WORDS = 20
MEANINGS = {decision: decision for decision in DECISIONS} | {"undecided": UNDECIDED}  # by a form's value


def preview_of(contents: Sequence[Record | Table]) -> Preview | None:
    sheets = [_sheet(part) for part in contents if isinstance(part, Table)]
    return {"row_count": sum(sheet["row_count"] for sheet in sheets), "sheets": sheets} if sheets else None


def has_questions(preview: Preview | None) -> bool:
    return any(sheet["candidates"] or sheet["ambiguous_date"] for sheet in (preview or {}).get("sheets", ()))


def choices_in(form: Mapping[str, Any], preview: Preview | None) -> dict[str, Choices]:
    """What the user answered on the page, by sheet. Raises ValidationError if a chosen column's word has no answer."""
    choices = {}
    for number, sheet in enumerate((preview or {}).get("sheets", ())):
        suffix = f"_{number}" if number else ""
        column = form.get(f"label_column{suffix}", "" if sheet["candidates"] else NO_LABEL)
        meanings = {}
        for position, candidate in enumerate(sheet["candidates"]):
            if candidate["heading"] == column:
                meanings = _meanings(form, f"meaning_{number}_{position}", candidate)
        order = form.get(f"date_order_{number}", "")
        choices[sheet["name"]] = Choices(
            tidy(column), meanings, f"labels_as_stages_{number}" in form, order if order in dates.DATE_ORDERS else ""
        )
    return choices


def _meanings(form: Mapping[str, Any], prefix: str, candidate: Preview) -> dict[str, str]:
    answers = {word["label"]: form.get(f"{prefix}_{at}", word["meaning"]) for at, word in enumerate(candidate["words"])}
    if open_words := [f"“{label}”" for label, answer in answers.items() if answer not in MEANINGS]:
        raise ValidationError(f"Say what is meant by {', '.join(open_words)} under “{candidate['heading']}”.")
    return {label: MEANINGS[answer] for label, answer in answers.items()}


def _sheet(table: Table) -> Preview:
    candidates = label_columns(table)
    likely = likeliest(table, candidates)
    candidates = sorted(candidates, key=lambda one: one not in likely)[:SHOWN_COLUMNS]
    history = history_columns(table, has_labels=bool(candidates))
    read_as = {position: field.replace("_", " ") for field, position in (table.fields | history).items()}
    read_as |= {one.position: "label?" for one in candidates}
    days = list(table.column(history["decided_at"])) if "decided_at" in history else []
    return {
        "name": table.sheet,
        "row_count": len(table.rows),
        "columns": [{"heading": name, "read_as": read_as.get(at, "")} for at, name in enumerate(table.headings)],
        "rows": [[tidy(cell[:SHOWN_CHARACTERS]) for cell in cells] for _, cells in table.rows[:SHOWN_ROWS]],
        "candidates": [_candidate(one, is_chosen=(likely or candidates) == [one]) for one in candidates],
        "ambiguous_date": tidy(dates.ambiguous_example(days)),
    }


def _candidate(column: LabelColumn, is_chosen: bool) -> Preview:
    """Every known word is shown, and the commonest of the others. One without a meaning has yet to be explained."""
    unknown = [word for word, _ in column.counts.most_common() if word not in column.meanings]
    hidden = set(unknown[SHOWN_WORDS:])
    words = [
        {
            "label": column.spellings[word],
            "count": count,
            "meaning": (column.meanings[word] or "undecided") if word in column.meanings else "",
        }
        for word, count in column.counts.most_common()
        if word not in hidden
    ]
    return {"heading": column.heading, "is_chosen": is_chosen, "words": words, "other_words": len(hidden)}
