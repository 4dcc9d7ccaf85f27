"""The methods on offer. Pages and forms import this, so it imports nothing heavy."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from classification.methods.errors import TrainingError
from classification.methods.evidence import ABSTRACT, BODY, CAPTIONS, FIGURES, MESH

DEFAULT_METHOD = "default"
DEFAULT_TARGET_RECALL = 0.95

CROSS_VALIDATION, HALF_AND_HALF, PAST_TO_RECENT = "cross_validation", "half_and_half", "past_to_recent"
PROTOCOLS = {
    CROSS_VALIDATION: "Cross-validation",
    HALF_AND_HALF: "Half and half, matched by year",
    PAST_TO_RECENT: "Train on the past, test on the most recent",
}


@dataclass(frozen=True)
class Option:
    name: str
    title: str
    default: str | bool
    choices: tuple[str, ...] = ()
    names_a_file: bool = False  # on the server: take it from the settings, never from a request


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    description: str
    sources: tuple[str, ...]
    sources_needed: int = 1  # how many of its sources the decided papers must have
    options: tuple[Option, ...] = ()
    slow: bool = False  # minutes to train, where the others take seconds
    uses_torch: bool = False


WORD_VECTORS = Option("word_vectors", "word2vec file (none: learn vectors from the topic)", "", names_a_file=True)
TEXT = Option(
    "text", "Text to read (auto: both, if nearly all papers have both)", "auto", ("auto", ABSTRACT, CAPTIONS, "both")
)
MATCH_NEGATIVES = Option("match_negatives", "Sample irrelevant papers to match journal and year", False)

ALL_SOURCES = (ABSTRACT, CAPTIONS, FIGURES)
METHODS = {
    method.name: method
    for method in (
        Method(
            DEFAULT_METHOD,
            "Default",
            "Starts from the description, and blends whichever of abstract, captions, figures and body a paper has.",
            (*ALL_SOURCES, BODY, MESH),
        ),
        Method("c_img", "Figure-words SVM", "Li 2021: which Figure-words a paper holds.", (FIGURES,)),
        Method(
            "c_cap",
            "Captions SVM",
            "Li 2021: the mean word vector of the captions.",
            (CAPTIONS,),
            options=(WORD_VECTORS,),
        ),
        Method(
            "c_ta",
            "Abstract SVM",
            "Li 2021: the mean word vector of the title and abstract.",
            (ABSTRACT,),
            options=(WORD_VECTORS,),
        ),
        Method(
            "combv",
            "CombV",
            "Li 2021: one SVM over the joined vectors of figures, captions and abstract.",
            ALL_SOURCES,
            sources_needed=2,
            options=(WORD_VECTORS,),
        ),
        Method(
            "combc",
            "CombC",
            "Li 2021: an SVM over the verdicts of the three single-source SVMs.",
            ALL_SOURCES,
            sources_needed=2,
            options=(WORD_VECTORS,),
        ),
        Method(
            "nb",
            "Naive Bayes",
            "Jiang 2017: naive Bayes over terms selected by Z-score.",
            (ABSTRACT, CAPTIONS),
            options=(TEXT, MATCH_NEGATIVES),
        ),
        Method(
            "rf",
            "Random forest",
            "Jiang 2017: 2,000 trees over terms selected by Z-score.",
            (ABSTRACT, CAPTIONS),
            options=(TEXT, MATCH_NEGATIVES),
            slow=True,
        ),
        Method(
            "cnn_bilstm",
            "CNN-BiLSTM",
            "Li's comparison on captions: a convolution, then a two-way LSTM.",
            (CAPTIONS,),
            options=(WORD_VECTORS,),
            slow=True,
            uses_torch=True,
        ),
        Method(
            "hrnn",
            "Hierarchical RNN",
            "Li's comparison on title and abstract: words to sentences to paper.",
            (ABSTRACT,),
            options=(WORD_VECTORS,),
            slow=True,
            uses_torch=True,
        ),
    )
}


def resolve_options(method: str, given: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """Every option of the method, with defaults where none is given."""
    if method not in METHODS:
        raise TrainingError(f"There is no method “{method}”. Choose from {', '.join(METHODS)}.")
    options = {option.name: option for option in METHODS[method].options}
    for name, value in (given or {}).items():
        if name not in options:
            raise TrainingError(f"The method {method} has no option “{name}”.")
        option = options[name]
        if type(value) is not type(option.default) or (option.choices and value not in option.choices):
            expected = " or ".join(option.choices) or ("a path" if option.names_a_file else "true or false")
            raise TrainingError(f"The option {name} must be {expected}, not “{value}”.")
    return {name: option.default for name, option in options.items()} | dict(given or {})
