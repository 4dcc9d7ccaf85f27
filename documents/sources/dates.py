"""The dates in a sheet's column."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from dateutil import parser

DATE_ORDERS = DAY_FIRST, MONTH_FIRST = "day-first", "month-first"
NUMERIC = re.compile(r"(\d{1,2})[/. -]+(\d{1,2})[/. -]+\d{2}")
SERIAL = re.compile(r"[2-7]\d{4}(?:\.\d+)?")  # Excel's count of days, where a cell has lost its format
EXCEL_EPOCH = datetime(1899, 12, 30)
UNIX_TIME = re.compile(r"1\d{9}(?:\.\d+)?")
EARLIEST_YEAR = 1950


def order_in(cells: Iterable[str]) -> str | None:
    """Whether the day or the month comes first, as a date such as 25/03/2024 shows. None if that cannot be told."""
    pairs = {(int(found[1]), int(found[2])) for cell in cells if (found := NUMERIC.match(cell))}
    shown = {DAY_FIRST if first > second else MONTH_FIRST for first, second in pairs if max(first, second) > 12}
    if all(first == second for first, second in pairs):
        return MONTH_FIRST  # it makes no difference
    return shown.pop() if len(shown) == 1 else None


def ambiguous_example(cells: Sequence[str]) -> str:
    """A date that could be read both ways, if the column does not show which is meant."""
    if order_in(cells):
        return ""
    return next(
        found.string[:30] for cell in cells if (found := NUMERIC.match(cell)) and int(found[1]) != int(found[2])
    )


def date_in(cell: str, order: str | None = None) -> datetime | None:
    """None unless the cell names one day, which is not in the future."""
    with suppress(ValueError, OverflowError):
        moment = _parsed(cell, order or order_in([cell]))
        if moment and moment.year >= EARLIEST_YEAR and moment.replace(tzinfo=UTC) < datetime.now(UTC) + timedelta(1):
            return moment
    return None


def _parsed(cell: str, order: str | None) -> datetime | None:
    if SERIAL.fullmatch(cell):
        return EXCEL_EPOCH + timedelta(float(cell))
    if UNIX_TIME.fullmatch(cell):
        return datetime.fromtimestamp(float(cell), UTC)
    with suppress(ValueError):
        return datetime.fromisoformat(cell)
    is_numeric = bool(NUMERIC.match(cell))
    if not cell or (is_numeric and not order):
        return None
    # The parser fills in whatever is missing, which shows when it is given two things to fill in.
    one, other = (
        parser.parse(cell[:60], dayfirst=is_numeric and order == DAY_FIRST, default=datetime(year, month, month))
        for year, month in ((2000, 1), (2004, 3))
    )
    return one if one == other else None
