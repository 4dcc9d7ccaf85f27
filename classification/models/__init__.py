from classification.models.decisions import Decision, Origin, Verdict
from classification.models.reports import Report
from classification.models.topics import Membership, Topic
from classification.models.trained import Prediction, TrainedModel, TrainingPapers

__all__ = [
    "Decision",
    "Membership",
    "Origin",
    "Prediction",
    "Report",
    "Topic",
    "TrainedModel",
    "TrainingPapers",
    "Verdict",
]
