"""Any number of papers, made from the real text of a folder of sets."""

import json
import random
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from documents.sources.records import Record
from documents.sources.sets import read_set

FIRST_PMID = 90_000_000  # beyond PubMed's own
JOURNALS = ["Development", "Developmental Biology", "eLife", "Genes & Development", "PLoS Genetics", "Cell Reports"]
Paper = dict[str, Any]


def real_records(sets: Path) -> list[Record]:
    """Shuffled, so that a small collection is the same mix as a large one."""
    records = [record for path in sorted(sets.glob("*.jsonl*")) for record in read_set(path.read_bytes())]
    random.Random(0).shuffle(records)
    return [record for record in records if record.title and record.abstract]


def papers(records: list[Record], count: int) -> Iterator[Paper]:
    """A record that has to serve again takes its title from its abstract, or it would be a duplicate."""
    for number, record in enumerate(islice(cycle(records), count)):
        titles = [record.title, *record.abstract.split(". ")]
        yield {
            "pmid": FIRST_PMID + number,
            "title": titles[number // len(records) % len(titles)],
            "abstract": record.abstract,
            "journal": JOURNALS[number % len(JOURNALS)],
            "year": 2000 + number % 25,
            "label": record.label or 0,
        }


def write_set(path: Path, papers: Iterable[Paper], labelled: int) -> Path:
    """Only the first papers keep their labels."""
    lines = (json.dumps(paper if number < labelled else paper | {"label": None}) for number, paper in enumerate(papers))
    path.write_text("\n".join(lines))
    return path
