"""Tasks that have chosen nothing: which of a review's papers did MeSH indexers give a certain heading?"""

from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

import numpy as np

from benchmarks.reading_saved import cohen_sets, read
from classification.methods.evaluation.labelled_set import LabelledSet

TASKS_A_SET = 2
RAREST, COMMONEST = 0.03, 0.15  # shares of the papers: about as in a review


def heading_tasks(sets: Path) -> Iterator[tuple[str, LabelledSet]]:
    """A hash picks the headings, and the papers come without theirs."""
    for review in cohen_sets(sets):
        indexed = [paper for paper in read(sets, review).papers if paper.mesh]
        holders = Counter(heading for paper in indexed for heading in set(paper.mesh))
        papers = [paper.without("mesh") for paper in indexed]
        usable = [heading for heading, count in holders.items() if RAREST <= count / len(indexed) <= COMMONEST]
        for heading in sorted(usable, key=lambda heading: sha256(heading.encode()).digest())[:TASKS_A_SET]:
            labels = np.array([heading in paper.mesh for paper in indexed], int)
            name = f"{review}: {heading}"
            yield name, LabelledSet(papers, labels, np.full(len(papers), ""), problems=[], unlabelled=0)
