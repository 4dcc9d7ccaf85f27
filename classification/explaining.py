"""Why a paper has its score, for the page on which it is reviewed."""

import logging
import math
from collections.abc import Iterable
from dataclasses import dataclass, field

from classification import model_files
from classification.examples import evidence_of
from classification.methods.catalog import METHODS
from classification.methods.evidence import ABSTRACT, CAPTIONS, SOURCE_NAMES, Evidence
from classification.methods.likeness import FILLER, likeness
from classification.methods.words import WORD, content_stems, stem, words
from classification.models import Topic, TrainedModel
from documents.models import Paper

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Part:
    """A Figure-word or a panel type. Its weight is in log-odds, and speaks for relevance when positive."""

    name: str
    weight: float


@dataclass(frozen=True)
class Term(Part):
    source: str  # "abstract", which includes the title, or "captions"
    spellings: tuple[str, ...]  # each way in which that text writes it, as whole words, letter for letter


@dataclass(frozen=True)
class Explanation:
    """Each list has its strongest parts first. Methods that have no weights leave them empty."""

    by_likeness: bool = False  # the terms are then those of the description, weighted from 0 to 1
    source_scores: dict[str, float] = field(default_factory=dict)  # by the source's name for curators
    missing: list[str] = field(default_factory=list)  # names of the sources that the model reads and the paper lacks
    terms: list[Term] = field(default_factory=list)
    figure_words: list[Part] = field(default_factory=list)
    panel_types: list[Part] = field(default_factory=list)


def explain(topic: Topic, paper: Paper) -> Explanation | None:
    if topic.model is None or not paper.is_scorable:
        return None
    try:
        return (_by_likeness if topic.model.is_likeness else _by_model)(topic.model, evidence_of(paper))
    except model_files.BrokenModel:  # or it was refitted a moment ago; the scoring job tells which
        return None
    except Exception:  # a paper can be reviewed without its explanation
        logger.exception("Paper %s could not be explained by %s", paper.pk, topic.model)
        return None


def _by_likeness(model: TrainedModel, paper: Evidence) -> Explanation:
    source = ABSTRACT if paper.abstract or not paper.captions else CAPTIONS
    wanted = {stem(word): word for word in words(model.options["description"]) if set(content_stems([word])) - FILLER}
    weights = {word: likeness(word, [paper])[0] for word in wanted.values()}
    matches = sorted((word for word in weights if weights[word] > 0), key=lambda word: -weights[word])
    sources = dict.fromkeys([ABSTRACT, source])
    texts = {source: _Text(paper.text(source)) for source in sources}
    terms = (Term(word, weights[word], name, text.by_stem(word)) for word in matches for name, text in texts.items())
    return Explanation(by_likeness=True, terms=[term for term in terms if term.spellings])


def _by_model(model: TrainedModel, paper: Evidence) -> Explanation:
    missing = [SOURCE_NAMES[source] for source in model.sources if not paper.has(source)]
    if METHODS[model.method].uses_torch:
        return Explanation(missing=missing)
    found = model_files.load(model.content).explain(paper)
    texts = {source: _Text(paper.text(source)) for source in (ABSTRACT, CAPTIONS)}

    def parts(kind: str) -> list[Part]:
        return [Part(part.name, part.weight) for part in found.contributions if part.kind == kind]

    return Explanation(
        source_scores={
            SOURCE_NAMES[name]: score for name, score in found.source_scores.items() if not math.isnan(score)
        },
        missing=missing,
        terms=[
            Term(part.name, part.weight, part.source, texts[part.source].by_words(part.name))
            for part in found.contributions
            if part.kind == "term"
        ],
        figure_words=parts("figure_word"),
        panel_types=parts("panel_type"),
    )


class _Text:
    """Finds the methods' terms again, which have lost their capitals, ligatures and punctuation."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words = [(word, match.start(), match.end()) for match in WORD.finditer(text) for word in words(match[0])]

    def by_stem(self, word: str) -> tuple[str, ...]:
        return self._spellings((start, end) for other, start, end in self.words if stem(other) == stem(word))

    def by_words(self, term: str) -> tuple[str, ...]:
        wanted = term.split()
        runs = (self.words[i : i + len(wanted)] for i, (word, _, _) in enumerate(self.words) if word == wanted[0])
        return self._spellings((run[0][1], run[-1][2]) for run in runs if [word for word, _, _ in run] == wanted)

    def _spellings(self, spans: Iterable[tuple[int, int]]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.text[start:end] for start, end in spans))
