from typing import Any

from classification.management.set_command import SetCommand
from classification.methods.evaluation.labelled_set import LabelledSet
from classification.methods.evaluation.simulation import simulate


class Command(SetCommand):
    help = "Replay the screening of a labelled set, and measure how much reading the ranking saves."

    def measure(self, labelled: LabelledSet, options: dict[str, Any]) -> dict[str, Any]:
        return simulate(labelled.papers, labelled.labels, self.progress)

    def describe(self, result: dict[str, Any]) -> str:
        counts = ", ".join(map(str, result["papers_read"]))
        return (
            f"Work saved at 95% recall: {result['wss95']:.3f}\n"
            f"Papers read in each run, of {result['papers']} with {result['relevant']} relevant: {counts}"
        )
