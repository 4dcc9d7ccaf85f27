from classification.models.decisions import FIRM, Decision, Origin, Verdict
from classification.models.reports import Report
from classification.models.terms import PaperTerms
from classification.models.topics import Membership, Person, Pile, Topic
from classification.models.trained import Prediction, TrainedModel, TrainingPapers

__all__ = [
    "FIRM",
    "Decision",
    "Membership",
    "Origin",
    "PaperTerms",
    "Person",
    "Pile",
    "Prediction",
    "Report",
    "Topic",
    "TrainedModel",
    "TrainingPapers",
    "Verdict",
]
