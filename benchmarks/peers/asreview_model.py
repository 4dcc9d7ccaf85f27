"""ASReview's default model, driven through its own classes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from asreview import ActiveLearningCycle
from asreview.models.models import get_ai_config

from classification.methods.evidence import Evidence


class ASReview:
    """Like ASReview itself, it learns its vocabulary once, from all of a topic's papers."""

    def __init__(self, papers: Sequence[Evidence]) -> None:
        self.cycle = ActiveLearningCycle.from_meta(get_ai_config()["value"])
        texts = pd.DataFrame([(paper.title, paper.abstract) for paper in papers], columns=["title", "abstract"])
        self.rows = self.cycle.transform(texts)

    def __call__(self, read: np.ndarray, labels: np.ndarray, unread: np.ndarray) -> Any:
        return self.cycle.fit(self.rows[read], labels).classifier.decision_function(self.rows[unread])
