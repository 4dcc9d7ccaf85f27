"""From a file's contents, and what the user has said about its sheets, to records."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from documents.sources import dates
from documents.sources.fields import record_from
from documents.sources.files import NO_PAPERS
from documents.sources.labels import RELEVANT, decision_for, word_of
from documents.sources.records import Record, UnreadableFile, tidy
from documents.sources.sheets import columns
from documents.sources.sheets.labelling import (
    HOW_TO_MAP,
    NO_LABEL,
    Choices,
    LabelColumn,
    label_columns,
    named_position,
    settle,
)
from documents.sources.sheets.tables import Table

EVERY_SHEET = ""
MAX_UNUSED_COLUMNS = 3


@dataclass
class Reading:
    records: list[Record] = field(default_factory=list)
    label_columns: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # how labels and dates were read, and what was left out


def read(contents: Sequence[Record | Table], choices: Mapping[str, Choices], is_for_another: bool = False) -> Reading:
    """`choices` are by the name of a sheet, or for EVERY_SHEET. Raises UnreadableFile, or Unsettled.

    The decisions in a file answer one topic's question, so another topic takes only those of its own label column.
    """
    reading, general = Reading(), choices.get(EVERY_SHEET, Choices())
    if is_for_another and general.label_column.lower() in ("", NO_LABEL):
        contents = [replace(part, decision="") if isinstance(part, Record) else part for part in contents]
    _check_named([part for part in contents if isinstance(part, Table)], general.label_column)
    for part in contents:
        if isinstance(part, Table):
            _read_table(part, choices.get(part.sheet, general), reading, is_for_another)
        else:
            reading.records.append(part)
    if decided := Counter(part.decision for part in contents if isinstance(part, Record) and part.decision):
        reading.remarks.append(f"Its decisions: {', '.join(f'{n:,} {name}' for name, n in decided.items())}.")
    records = reading.records
    if not any(record.identifier or record.has_content for record in records):
        raise UnreadableFile(records[0].problem if len(records) == 1 and records[0].problem else NO_PAPERS)
    return reading


def _check_named(tables: Sequence[Table], name: str) -> None:
    if tables and name.lower() not in ("", NO_LABEL) and all(named_position(one, name) is None for one in tables):
        headings = dict.fromkeys(heading for table in tables for heading in table.headings)
        raise UnreadableFile(f"There is no column “{name}”. The columns are: {', '.join(headings)}.")


def _read_table(table: Table, choices: Choices, reading: Reading, is_for_another: bool) -> None:
    labels = settle(table, choices)
    history = history_columns(table, has_labels=bool(labels))
    history = {name: position for name, position in history.items() if not labels or position != labels.position}
    remarks = [*table.remarks, *_label_remarks(table, labels, choices)]
    if history:
        used = (
            f"{name.replace('_', ' ')} from “{table.headings[at]}”"
            for name, at in history.items()
            if any(table.column(at))
        )
        remarks += [f"It also gives {told}."] if (told := ", ".join(used)) else []
    when = _dates(table, history["decided_at"], choices, remarks) if "decided_at" in history else {}
    fields = table.fields | history
    for number, cells in table.rows:
        values = {name: cells[position] for name, position in fields.items() if position < len(cells)}
        values["decided_at"] = when.get(values.get("decided_at", ""), "")
        if labels:
            label = cells[labels.position] if labels.position < len(cells) else ""
            values["label"] = labels.meanings.get(word_of(tidy(label)), label)
            if choices.labels_as_stages and values["label"] == RELEVANT:
                values["stage"] = label
        record = record_from(values, f"{table.sheet} row {number}".strip())
        if is_for_another:  # screening tools also write decisions in the notes
            record.decision = decision_for(values.get("label", ""))
        reading.records.append(record)
    reading.label_columns += [labels.heading] if labels else []
    reading.remarks += (f"Sheet “{table.sheet}”: {remark}" if table.sheet else remark for remark in remarks)


def history_columns(table: Table, has_labels: bool) -> dict[str, int]:
    """The notes and dates in a database's export are not the team's."""
    if not has_labels and not columns.is_teams_sheet(table.header):
        return {}
    accession = next((at for at in table.other_positions if columns.holds_accessions(table.column(at))), None)
    return columns.history_columns(table.header, table.fields, accession)


def _label_remarks(table: Table, labels: LabelColumn | None, choices: Choices) -> Iterator[str]:
    if labels:
        yield f"Label column “{labels.heading}”. {labels.mapping()}."
        if not choices.meanings and labels.counts.keys() - labels.meanings.keys():
            yield f"To use the unknown labels, import the sheet again and say what they mean. {HOW_TO_MAP}."
    elif choices.label_column.lower() != NO_LABEL:
        for one in label_columns(table)[:MAX_UNUSED_COLUMNS]:
            if words := list(filter(None, one.counts)):
                yield (
                    f"Column “{one.heading}” ({one.quoted(words)}) was not used. If it holds decisions, import the "
                    "sheet again and explain them: on the page, or with --label-column, --relevant and --irrelevant."
                )


def _dates(table: Table, position: int, choices: Choices, remarks: list[str]) -> dict[str, str]:
    """Each cell's date in ISO form. Those that cannot be told are left out, with a remark."""
    cells, heading = list(dict.fromkeys(filter(None, table.column(position)))), table.headings[position]
    order = dates.order_in(cells) or choices.date_order
    if not order:
        example = tidy(dates.ambiguous_example(cells))
        remarks.append(
            f"The dates under “{heading}” were not used: “{example}” may have its day or its month first. "
            "Import the sheet again and say which: on the page, or with --date-order."
        )
        return {}
    found = {cell: moment.isoformat() for cell in cells if (moment := dates.date_in(cell, order))}
    if unread := [cell for cell in cells if cell not in found]:
        remarks.append(
            f"Some cells under “{heading}” name no past day, such as “{tidy(unread[0])[:30]}”, and were not used."
        )
    return found
