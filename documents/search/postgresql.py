"""The indexes on PostgreSQL: GIN over each part's words, and over its pairs of neighbouring words.

GIN does not know where a word stands, so a phrase search of its own would read every text that has the words; and a
tsvector forgets positions past the 16,383rd. A pair answers for a phrase of two, and leaves few texts to read for more.
"""

import zlib
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate, pairwise

from documents.search.query import PARTS, Term
from documents.search.tables import Index, Sql
from documents.search.words import BREAK

LARGEST_TSVECTOR = 1_000_000  # bytes; a thesis has a quarter of that in distinct words
LETTERS = {part: chr(ord("a") + number) for number, part in enumerate(PARTS)}


def creation(index: Index) -> list[str]:
    table, texts = index.table, ", ".join(f"{part} text" for part in index.parts)
    # A search visits the row of each match, so rows are kept short by storing their values elsewhere.
    return [
        f"CREATE TABLE IF NOT EXISTS {table} (id bigint PRIMARY KEY, digest text, words tsvector, pairs bigint[],"
        f" {texts}) WITH (toast_tuple_target = 256)",
        # A long phrase is looked for in the texts, which takes three times as long if they are compressed.
        f"ALTER TABLE {table} {', '.join(f'ALTER {part} SET STORAGE EXTERNAL' for part in index.parts)}",
        f"CREATE INDEX IF NOT EXISTS {table}_words ON {table} USING gin (words)",
        f"CREATE INDEX IF NOT EXISTS {table}_pairs ON {table} USING gin (pairs)",
    ]


def columns(parts: dict[str, str]) -> dict[str, str]:
    words: list[str] = []
    pairs: set[int] = set()
    for part, text in parts.items():
        stems = text.split()
        words += [LETTERS[part] + word for word in dict.fromkeys(stems) if word != BREAK]
        pairs.update(_pairs(part, stems[: len(stems) - stems[::-1].index(BREAK)] if stems else ()))
    sizes = accumulate(len(word.encode()) for word in words)
    fitting = [word for word, size in zip(words, sizes, strict=True) if size < LARGEST_TSVECTOR]
    return parts | {"words": " ".join(fitting), "pairs": _array(pairs)}


def matching(index: Index, groups: Sequence[Sequence[Term]], among: Collection[int] | None) -> Sql:
    """The ids of the rows that have a term of every group."""
    of_words = [terms for terms in groups if all(len(term.words) == 1 for term in terms)]
    alternatives = [[_has_words(" & ".join(_any_word(index, terms) for terms in of_words))]] if of_words else []
    alternatives += [_conditions(index, terms) for terms in groups if terms not in of_words]
    within = f" AND id IN ({', '.join(f'{pk:d}' for pk in among)})" if among else ""
    unions = [
        " UNION ALL ".join(f"SELECT id FROM {index.table} WHERE {sql}{within}" for sql, _ in conditions)
        for conditions in alternatives
    ]
    values = [value for conditions in alternatives for _, own in conditions for value in own]
    return " INTERSECT ".join(f"({union})" for union in unions), values


def _conditions(index: Index, terms: Sequence[Term]) -> list[Sql]:
    """A row has one of the terms if it meets one of these."""
    words = [term for term in terms if len(term.words) == 1]
    twos = [term for term in terms if len(term.words) == 2 and not term.is_prefix]
    conditions = [_has_words(_any_word(index, words))] if words else []
    if twos:
        pairs = [pair for term in twos for part in index.parts_for(term) for pair in _pairs(part, term.words)]
        conditions.append(("pairs && (SELECT %s::bigint[])", [_array(pairs)]))
    longer = [term for term in terms if len(term.words) > 1 and term not in twos]
    return conditions + [_has_phrase(part, term) for term in longer for part in index.parts_for(term)]


# Values are hidden in subqueries so that the planner, which does not know what unpacking a row costs, takes the index.
def _has_words(query: str) -> Sql:
    return "words @@ (SELECT %s::tsquery)", [query]


def _has_phrase(part: str, term: Term) -> Sql:
    pairs = _pairs(part, term.words[: len(term.words) - term.is_prefix])
    candidates, values = (
        ("pairs @> (SELECT %s::bigint[])", [_array(pairs)])
        if pairs
        else _has_words(f"{LETTERS[part]}{term.words[0]} & {LETTERS[part]}{term.words[1]}:*")
    )
    return f"{candidates} AND strpos({part}, %s) > 0", [*values, f" {' '.join(term.words)}{' ' * (not term.is_prefix)}"]


def _any_word(index: Index, terms: Sequence[Term]) -> str:
    keys = (LETTERS[part] + t.words[0] + ":*" * t.is_prefix for t in terms for part in index.parts_for(t))
    return f"({' | '.join(keys)})"


def _pairs(part: str, stems: Sequence[str]) -> list[int]:
    """As 63-bit numbers, which take half the room."""
    seed = ord(LETTERS[part])
    hashes = {stem: zlib.crc32(stem.encode(), seed) for stem in set(stems)}
    return [hashes[a] << 31 ^ hashes[b] for a, b in set(pairwise(stems)) if a != BREAK and b != BREAK]


def _array(numbers: Iterable[int]) -> str:
    return f"{{{','.join(map(str, numbers))}}}"
