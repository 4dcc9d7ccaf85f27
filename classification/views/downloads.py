"""Handing out a table as CSV."""

import csv
from collections.abc import Iterable
from typing import Any

from django.http import HttpResponse

from classification.spreadsheets import safe_cell
from documents.models import Paper
from jobs.chunks import chunks

PAPER_COLUMNS = ("pmid", "doi", "title")


def download(name: str, rows: Iterable[dict[str, Any]]) -> HttpResponse:
    """A `paper` column of ids brings the papers' identifiers and titles with it."""
    disposition = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    response = HttpResponse("\ufeff", "text/csv; charset=utf-8", headers=disposition)  # Excel needs the mark
    writer = csv.writer(response)
    for number, some in enumerate(chunks(rows)):
        if "paper" in some[0]:
            papers = Paper.objects.filter(pk__in=[row["paper"] for row in some]).values("pk", *PAPER_COLUMNS)
            cited = {paper.pop("pk"): paper for paper in papers}
            some = [row | cited.get(row["paper"], {}) for row in some]
        if number == 0:
            writer.writerow(some[0])
        writer.writerows(map(safe_cell, row.values()) for row in some)
    return response
