from classification.models.decisions import Decision, Origin, Verdict
from classification.models.topics import Membership, Topic
from classification.models.trained import Prediction, TrainedModel

__all__ = ["Decision", "Membership", "Origin", "Prediction", "Topic", "TrainedModel", "Verdict"]
