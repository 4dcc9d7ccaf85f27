"""From a method's name to its estimator."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from classification.methods.blend import Blend
from classification.methods.default.recipe import default_experts
from classification.methods.evidence import Evidence


def build(method: str, options: Mapping[str, Any], papers: Sequence[Evidence], labels: np.ndarray) -> Blend:
    return Blend(default_experts(papers, labels))
