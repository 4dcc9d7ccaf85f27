"""From a method's name to its estimator."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from classification.methods.catalog import METHODS
from classification.methods.default.model import DefaultModel
from classification.methods.errors import TrainingError
from classification.methods.evidence import ABSTRACT, CAPTIONS, Evidence
from classification.methods.expert import Expert, usable_experts
from classification.methods.published import li
from classification.methods.published.calibrated import Calibrated
from classification.methods.published.forest import Forest
from classification.methods.published.jiang import JiangExpert, NaiveBayes, TermReader
from classification.methods.published.neural import neural_expert

Estimator = DefaultModel | Calibrated

NEARLY_ALL = 0.9  # Jiang's classifiers cannot score a paper that lacks a text they were trained on


def build(
    method: str,
    options: Mapping[str, Any],
    papers: Sequence[Evidence],
    labels: np.ndarray,
    description: str = "",
    last: Estimator | None = None,
) -> Estimator:
    """Not yet fitted. The papers only settle which sources there are to read.

    Only the default method reads the description, and goes on from the topic's `last` estimator.
    """
    sources = METHODS[method].sources
    match method:
        case "c_img" | "c_cap" | "c_ta":
            return Calibrated(li.single_source_expert(sources[0], **options))
        case "combv" | "combc":
            combine = li.combv_expert if method == "combv" else li.combc_expert
            return Calibrated(combine(_single_source_experts(method, options, papers, labels)))
        case "nb" | "rf":
            reader = TermReader(_texts(options["text"], papers))
            return Calibrated(
                JiangExpert(reader, NaiveBayes() if method == "nb" else Forest(), options["match_negatives"])
            )
        case "cnn_bilstm" | "hrnn":
            return Calibrated(neural_expert(method, sources[0], **options))
        case _:
            return DefaultModel(description, last if isinstance(last, DefaultModel) else None)


def _single_source_experts(
    method: str, options: Mapping[str, Any], papers: Sequence[Evidence], labels: np.ndarray
) -> list[Expert]:
    candidates = [li.single_source_expert(source, **options) for source in METHODS[method].sources]
    usable = usable_experts(candidates, papers, labels)
    if len(usable) < METHODS[method].sources_needed:
        absent = " or ".join(expert.reader.needs() for expert in candidates if expert not in usable)
        raise TrainingError(f"{method} needs two sources. Too few relevant and irrelevant papers have {absent}.")
    return usable


def _texts(choice: str, papers: Sequence[Evidence]) -> tuple[str, ...]:
    if choice != "auto":
        return (ABSTRACT, CAPTIONS) if choice == "both" else (choice,)
    shares = {source: np.mean([paper.has(source) for paper in papers]) for source in (ABSTRACT, CAPTIONS)}
    return tuple(source for source, share in shares.items() if share > NEARLY_ALL * max(shares.values())) or (ABSTRACT,)
