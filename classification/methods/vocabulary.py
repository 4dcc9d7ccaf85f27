"""From term ids to the columns of a sparse matrix."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np
from scipy.sparse import csr_array

PAPERS_AT_A_TIME = 4000  # bounds the memory that counting takes


def document_frequencies(papers: Iterable[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The sorted ids, and how many papers hold each, given each paper's distinct ids."""
    papers = iter(papers)
    ids, counts = np.empty(0, np.uint32), np.empty(0, int)
    while batch := list(islice(papers, PAPERS_AT_A_TIME)):
        new_ids, new_counts = np.unique(np.concatenate(batch), return_counts=True)
        ids, places = np.unique(np.concatenate([ids, new_ids]), return_inverse=True)
        counts = np.bincount(places, np.concatenate([counts, new_counts])).astype(int)
    return ids, counts


def look_up(vocabulary: np.ndarray, ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each id's column in a sorted vocabulary, and whether it is there at all (if not, its column is 0)."""
    if not len(vocabulary):
        return np.zeros(len(ids), np.int32), np.zeros(len(ids), bool)
    columns = np.searchsorted(vocabulary, ids).astype(np.int32) % len(vocabulary)
    known = vocabulary[columns] == ids
    return columns * known, known


def sparse_rows(rows: Iterable[tuple[np.ndarray, np.ndarray]], width: int) -> csr_array:
    """A matrix from each row's columns and values."""
    all_columns, all_values, ends = bytearray(), bytearray(), [0]  # these grow in place: no second copy
    for columns, values in rows:
        all_columns += columns.astype(np.int32).tobytes()
        all_values += values.astype(np.float32).tobytes()
        ends.append(ends[-1] + len(columns))
    parts = np.frombuffer(all_values, np.float32), np.frombuffer(all_columns, np.int32), np.array(ends, np.int32)
    return csr_array(parts, shape=(len(ends) - 1, width))


def presence_rows(papers: Sequence[np.ndarray], vocabulary: np.ndarray) -> csr_array:
    """Binary vectors, given each paper's distinct ids. There is always a column, as scikit-learn requires."""
    found = (look_up(vocabulary, ids) for ids in papers)
    return sparse_rows(((columns[known], known[known]) for columns, known in found), max(len(vocabulary), 1))
