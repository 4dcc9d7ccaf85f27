"""Vectors for the stems of a topic: taken from a word2vec file, or learned from the topic's own text."""

import mmap
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np

from classification.methods.errors import TrainingError
from classification.methods.vocabulary import look_up
from classification.methods.words import stem, term_id

DIMENSIONS = 200
MOST_STEMS = 30_000  # keeps a stored model near 10 MB
MOST_WORDS = 1_500_000  # running words to learn from
WORDS_TO_SEE, FEWEST_EPOCHS, MOST_EPOCHS = 1_000_000, 2, 15  # a small topic needs many passes
FEW_WORDS = 5000  # up to here, even a stem that occurs once gets a vector


class WordVectors:
    """Holds only the topic's stems, so a model needs neither the file nor gensim once it is trained."""

    def __init__(self, texts: Sequence[list[str]], path: str = "") -> None:
        vectors = _from_file(Path(path), texts) if path else _learned(texts)
        if not vectors:
            raise TrainingError("No word of these papers has a word vector.")
        stems = sorted(vectors, key=term_id)
        self.ids = np.array([term_id(word) for word in stems], np.uint32)
        self.table = np.array([vectors[word] for word in stems], np.float16)

    def rows(self, stems: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Each stem's row in the table, and whether it has one."""
        return look_up(self.ids, np.array([term_id(word) for word in stems], np.uint32))


def _learned(texts: Sequence[list[str]]) -> dict[str, np.ndarray]:
    try:
        from gensim.models import Word2Vec  # a second to import, and only training needs it
    except ModuleNotFoundError as error:
        raise TrainingError(
            "This method learns word vectors with gensim, which is not installed: it has no build for Python 3.14. "
            "Give it a word2vec file, or use another method."
        ) from error

    shuffled = [texts[i] for i in np.random.default_rng(0).permutation(len(texts))]  # sets come sorted by label
    corpus = [text for text, end in zip(shuffled, accumulate(map(len, shuffled)), strict=True) if end <= MOST_WORDS]
    if not (size := sum(map(len, corpus))):
        return {}
    model = Word2Vec(
        vector_size=DIMENSIONS,
        sg=1,
        window=10,
        negative=3,
        alpha=0.05,
        min_count=1 if size <= FEW_WORDS else 2,
        max_final_vocab=MOST_STEMS,
        workers=1,  # more would make the result differ from run to run
    )
    model.build_vocab(corpus)
    if len(model.wv):
        epochs = min(max(WORDS_TO_SEE // size, FEWEST_EPOCHS), MOST_EPOCHS)
        model.train(corpus, total_examples=len(corpus), epochs=epochs)
    return dict(zip(model.wv.index_to_key, model.wv.vectors, strict=True))


def _from_file(path: Path, texts: Sequence[list[str]]) -> dict[str, np.ndarray]:
    """A stem takes the vector of the file's first word with that stem, which is its most frequent."""
    wanted = {word for word, _ in Counter(word for text in texts for word in text).most_common(MOST_STEMS)}
    vectors: dict[str, np.ndarray] = {}
    try:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped:
            for word, data in _entries(mapped):
                if (root := stem(word)) in wanted:
                    vectors.setdefault(root, np.frombuffer(data, "<f4"))
    except (OSError, ValueError) as error:
        raise TrainingError(f"{path.name} cannot be read as a binary word2vec file: {error}") from error
    return vectors


def _entries(mapped: mmap.mmap) -> Iterator[tuple[str, bytes]]:
    """The format is a line with the count and the dimensions, then each word, a space, and its floats."""
    header = mapped[:40].partition(b"\n")[0]
    if len(header.split()) != 2 or not header.replace(b" ", b"").strip().isdigit():
        raise ValueError("it does not start with the number of words and of dimensions")
    count, dimensions = map(int, header.split())
    end = len(header)
    for _ in range(count):
        space = mapped.find(b" ", end)
        word, end = mapped[end:space].strip(), space + 1 + 4 * dimensions
        if space < 0 or end > len(mapped):
            raise ValueError("it is cut short")
        yield word.decode(errors="replace").lower(), mapped[space + 1 : end]
    if len(mapped) - end > 1:
        raise ValueError("it is longer than its header says, as a file in the text format is")
