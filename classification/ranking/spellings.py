"""Finding a method's terms again in a text, though they have lost their capitals, ligatures and punctuation."""

from typing import NamedTuple

from classification.methods.words import STOP_WORDS, WORD, stem, words


class Word(NamedTuple):
    plain: str
    start: int
    end: int


class Spellings:
    """Each lookup gives the distinct pieces of the text, letter for letter."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words = [Word(word, *match.span()) for match in WORD.finditer(text) for word in words(match[0])]
        self.content_words = [word for word in self.words if word.plain not in STOP_WORDS]

    def of_stem(self, wanted: str) -> tuple[str, ...]:
        return self._pieces([[word] for word in self.content_words if stem(word.plain) == wanted])

    def of_term(self, term: str) -> tuple[str, ...]:
        """Jiang's pairs are made after the stop words have gone, so they may have some between them."""
        return self._pieces(_runs(self.words, term.split()) or _runs(self.content_words, term.split()))

    def _pieces(self, runs: list[list[Word]]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.text[run[0].start : run[-1].end] for run in runs))


def _runs(text: list[Word], wanted: list[str]) -> list[list[Word]]:
    runs = (text[i : i + len(wanted)] for i, word in enumerate(text) if word.plain == wanted[0])
    return [run for run in runs if [word.plain for word in run] == wanted]
