"""What each measure is called, and what it means. Pages import this, so it imports nothing heavy."""

from typing import NamedTuple


class Measure(NamedTuple):
    heading: str
    meaning: str
    more_is_better: bool = True


MEASURES = {
    "precision": Measure("Precision", "The share of the papers scoring 0.5 or more that are relevant"),
    "recall": Measure("Recall", "The share of the relevant papers that score 0.5 or more"),
    "f1": Measure("F1", "The harmonic mean of precision and recall"),
    "accuracy": Measure("Accuracy", "The share of all papers on the right side of 0.5"),
    "utility_10": Measure("Utility-10", "One relevant paper found is worth ten false alarms; 1 is perfect"),
    "utility_20": Measure("Utility-20", "One relevant paper found is worth twenty false alarms; 1 is perfect"),
    "average_precision": Measure("Average precision", "How near the top the relevant papers rank; 1 is perfect"),
    "roc_auc": Measure("ROC AUC", "How often a relevant paper outranks an irrelevant one; 0.5 is chance"),
    "recall_at_cutoff": Measure("Recall at cut-off", "The share of the relevant papers above the cut-off"),
    "share_above_cutoff": Measure("Share above cut-off", "The share of all papers above the cut-off", False),
}
