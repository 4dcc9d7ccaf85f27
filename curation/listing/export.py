"""A ranked list as a file that can also be imported again."""

import csv
import io
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from tempfile import TemporaryFile
from typing import Any, NamedTuple

from django.db.models import F

from classification.models import Topic, Verdict
from classification.spreadsheets import safe_cell
from curation.listing.ranking import Papers, all_ranked_ids, by_id
from curation.models import Tag
from jobs.chunks import chunks

COLUMNS = (
    *("rank", "score", "decision", "pmid", "pmcid", "doi", "title", "figures"),
    *("authors", "journal", "year", "tags", "problem", "abstract"),
)
PAPER_FIELDS = ("pmid", "pmcid", "doi", "journal", "year", "title", "file_name", "figure_count", "problem")
LABELS: dict[str, int] = {Verdict.RELEVANT: 1, Verdict.IRRELEVANT: 0}
Record = dict[str, Any]


def records(topic: Topic, matching: Papers, user: Any, texts: tuple[str, ...]) -> Iterator[Record]:
    """The ranking is fixed first, so that a refit during a long export can neither drop nor repeat a paper."""
    papers, ranks = by_id(topic, user), count(1)
    of_paper = {name: F(f"paper__{name}") for name in (*PAPER_FIELDS, *texts)}
    for ids in chunks(all_ranked_ids(matching)):
        rows = papers.filter(pk__in=ids).annotate(verdict=F("verdict"), score=F("score"))
        found = {row.pop("pk"): row for row in rows.values("pk", "verdict", "score", **of_paper)}
        tags = defaultdict(list)
        for pk, name in Tag.objects.filter(membership__in=ids).values_list("membership", "name"):
            tags[pk].append(name)
        for pk in filter(found.__contains__, ids):
            row = found[pk]
            row["decision"], row["figures"] = row.pop("verdict"), row.pop("figure_count")
            file_name = row.pop("file_name")
            yield {"rank": next(ranks), **row, "title": row["title"] or file_name, "tags": "; ".join(tags[pk])}


def as_csv(records: Iterable[Record]) -> Iterator[bytes]:
    def encoded(lines: Iterable[Iterable[Any]]) -> bytes:
        text = io.StringIO()
        csv.writer(text).writerows(lines)
        return text.getvalue().encode()

    yield encoded([COLUMNS])
    for some in chunks(records):
        yield encoded([safe_cell(record[column]) for column in COLUMNS] for record in some)


def as_xlsx(records: Iterable[Record]) -> Iterator[bytes]:
    from xlsxwriter import Workbook

    options = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with TemporaryFile() as file:
        with Workbook(file, options) as book:
            sheet = book.add_worksheet("Papers")
            sheet.freeze_panes(1, 0)
            sheet.set_column(COLUMNS.index("title"), COLUMNS.index("title"), 80)
            # `write` takes "{=...}" for a formula whatever the options say.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell) if cell[2] else 0)
            sheet.write_row(0, 0, COLUMNS, book.add_format({"bold": True}))
            for record in records:
                for number, column in enumerate(COLUMNS):
                    sheet.write(record["rank"], number, record[column])
        file.seek(0)
        yield from iter(lambda: file.read(2**16), b"")


def as_ris(records: Iterable[Record]) -> Iterator[bytes]:
    tags = {
        "TI": "title",
        "JO": "journal",
        "PY": "year",
        "AB": "abstract",
        "DO": "doi",
        "C2": "pmcid",
        "LB": "decision",
    }
    for record in records:
        fields = [
            ("TY", "JOUR"),
            *(("AU", author) for author in record["authors"].split(";")),
            *((tag, record[name]) for tag, name in tags.items()),
            *([("AN", record["pmid"]), ("DB", "PubMed")] if record["pmid"] else []),
            *(("KW", tag) for tag in record["tags"].split(";")),
        ]
        lines = [f"{tag}  - {' '.join(str(value).split())}" for tag, value in fields if value]
        yield "\r\n".join([*lines, "ER  - ", "", ""]).encode()


def as_json_lines(records: Iterable[Record]) -> Iterator[bytes]:
    for record in records:
        for_sets = {"captions": record["captions"].splitlines(), "label": LABELS.get(record["decision"])}
        yield json.dumps(record | for_sets).encode() + b"\n"


def as_pmids(records: Iterable[Record]) -> Iterator[bytes]:
    """One line a paper, so that none drops out of the count for want of a PMID."""
    for record in records:
        yield f"{record['pmid'] or record['pmcid'] or record['doi'] or '(no identifier)'}\n".encode()


class Format(NamedTuple):
    title: str
    suffix: str
    content_type: str
    write: Callable[[Iterable[Record]], Iterator[bytes]]
    texts: tuple[str, ...] = ("authors", "abstract")  # reading them is much of the work, so each names those it writes

    def export(self, topic: Topic, matching: Papers, user: Any = None) -> Iterator[bytes]:
        return self.write(records(topic, matching, user, self.texts))


FORMATS = {
    "csv": Format("CSV", "csv", "text/csv; charset=utf-8", as_csv),
    "xlsx": Format("Excel", "xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", as_xlsx),
    "ris": Format("RIS", "ris", "application/x-research-info-systems", as_ris),
    "jsonl": Format(
        "JSON Lines", "jsonl", "application/jsonl", as_json_lines, ("authors", "abstract", "captions", "figure_words")
    ),
    "pmids": Format("PMIDs", "txt", "text/plain; charset=utf-8", as_pmids, ()),
}
