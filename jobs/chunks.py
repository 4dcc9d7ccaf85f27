from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")

# SQLite has one writer, so long work is written in pieces that keep a curator waiting for under a second.
ROWS_A_TRANSACTION = 500


def chunks(items: Iterable[Item], size: int = ROWS_A_TRANSACTION) -> Iterator[list[Item]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk
