"""Why a paper has its score, for the page on which it is reviewed."""

import logging
from dataclasses import dataclass, field

from classification.lifecycle import model_files
from classification.methods.catalog import METHODS, WORD_VECTORS
from classification.methods.evidence import ABSTRACT, CAPTIONS, SOURCE_NAMES, Evidence
from classification.models import Topic, TrainedModel
from classification.ranking.papers import evidence_of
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
    source: str  # "abstract", which includes the title, "captions" or "body"
    # Each way in which the abstract or the captions write it, letter for letter. A masked entity has none.
    spellings: tuple[str, ...]


@dataclass(frozen=True)
class Explanation:
    """Each list has its strongest parts first. Methods that have no weights leave them empty."""

    by_likeness: bool = False  # the score is then only an order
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
        return _by_model(topic.model, paper)
    except model_files.BrokenModel:  # or it was refitted a moment ago; the scoring job tells which
        return None
    except Exception:  # a paper can be reviewed without its explanation
        logger.exception("“%s” could not be explained by %s", paper.title, topic.model)
        return None


def _by_model(model: TrainedModel, paper: Evidence) -> Explanation:
    method = METHODS[model.method]
    missing = [SOURCE_NAMES[source] for source in model.sources if not paper.has(source)]
    if method.uses_torch:
        return Explanation(missing=missing)
    found = model_files.load(model.content).explain(paper)
    terms = [part for part in found.contributions if part.kind == "term"]
    texts = {source: Spellings(paper.text(source)) for source in {part.source for part in terms} & {ABSTRACT, CAPTIONS}}
    find = Spellings.of_stem if WORD_VECTORS in method.options else Spellings.of_term

    def parts(kind: str) -> list[Part]:
        return [Part(part.name, part.weight) for part in found.contributions if part.kind == kind]

    scores = {SOURCE_NAMES[source]: float(model.shown(score)) for source, score in found.source_scores.items()}
    return Explanation(
        by_likeness=model.is_likeness,
        source_scores={} if model.is_likeness else scores,
        missing=missing,
        terms=[
            Term(
                part.name, part.weight, part.source, find(texts[part.source], part.name) if part.source in texts else ()
            )
            for part in terms
        ],
        figure_words=parts("figure_word"),
        panel_types=parts("panel_type"),
    )
