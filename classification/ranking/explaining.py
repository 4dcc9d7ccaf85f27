"""Why a paper has its score, for the page on which it is reviewed."""

import logging
from dataclasses import dataclass, field

from classification.lifecycle import model_files
from classification.lifecycle.examples import evidence_of
from classification.methods.catalog import METHODS, WORD_VECTORS
from classification.methods.evidence import ABSTRACT, CAPTIONS, SOURCE_NAMES, Evidence
from classification.methods.likeness import FILLER, likeness
from classification.methods.words import STOP_WORDS, stem, words
from classification.models import Topic, TrainedModel
from classification.ranking.spellings import Spellings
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
    spellings: tuple[
        str, ...
    ]  # each way in which that text writes it, as whole words, letter for letter; none for a masked entity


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
    return _explained(topic, evidence_of(paper)) if paper.is_scorable else None


def terms_in_text(topic: Topic, text: str) -> list[Term]:
    """What the model would make of a text's words, were it an abstract."""
    found = _explained(topic, Evidence(abstract=text))
    return found.terms if found else []


def _explained(topic: Topic, paper: Evidence) -> Explanation | None:
    if topic.model is None:
        return None
    try:
        return (_by_likeness if topic.model.is_likeness else _by_model)(topic.model, paper)
    except model_files.BrokenModel:  # or it was refitted a moment ago; the scoring job tells which
        return None
    except Exception:  # a paper can be reviewed without its explanation
        logger.exception("“%s” could not be explained by %s", paper.title, topic.model)
        return None


def _by_likeness(model: TrainedModel, paper: Evidence) -> Explanation:
    wanted = {stem(word): word for word in words(model.options["description"]) if word not in STOP_WORDS}
    sources = [ABSTRACT] if paper.abstract else [ABSTRACT, CAPTIONS]  # captions only stand in for an abstract
    texts = {source: Spellings(paper.text(source)) for source in sources}
    terms = [
        Term(word, likeness(word, [paper])[0], source, spellings)
        for root, word in wanted.items()
        for source, text in texts.items()
        if root not in FILLER and (spellings := text.of_stem(root))
    ]
    return Explanation(by_likeness=True, terms=sorted(terms, key=lambda term: -term.weight))


def _by_model(model: TrainedModel, paper: Evidence) -> Explanation:
    method = METHODS[model.method]
    missing = [SOURCE_NAMES[source] for source in model.sources if not paper.has(source)]
    if method.uses_torch:
        return Explanation(missing=missing)
    found = model_files.load(model.content).explain(paper)
    texts = {source: Spellings(paper.text(source)) for source in (ABSTRACT, CAPTIONS)}
    find = Spellings.of_stem if WORD_VECTORS in method.options else Spellings.of_term

    def parts(kind: str) -> list[Part]:
        return [Part(part.name, part.weight) for part in found.contributions if part.kind == kind]

    return Explanation(
        source_scores={
            SOURCE_NAMES[source]: float(model.shown(score)) for source, score in found.source_scores.items()
        },
        missing=missing,
        terms=[
            Term(part.name, part.weight, part.source, find(texts[part.source], part.name))
            for part in found.contributions
            if part.kind == "term"
        ],
        figure_words=parts("figure_word"),
        panel_types=parts("panel_type"),
    )
