from argparse import ArgumentParser
from statistics import mean
from typing import Any

from django.core.management import CommandError

from classification.management.set_command import SetCommand
from classification.methods.evaluation.labelled_set import LabelledSet
from classification.methods.evaluation.simulation import SEEDS, simulate
from classification.methods.learner import Learner
from classification.methods.training import checked_labels
from curation.sampling.replay import may_stop, replay_streams


class Command(SetCommand):
    help = "Replay the screening of a labelled set, and measure how much reading it saves at what recall."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--batches", type=int, metavar="N", help="let the papers arrive in N batches, as a stream")
        parser.add_argument(
            "--history", type=float, metavar="SHARE", help="of the papers, already decided at its start"
        )
        parser.add_argument("--seeds", type=int, default=len(SEEDS), metavar="N", help="how many runs to make")

    def measure(self, labelled: LabelledSet, options: dict[str, Any]) -> dict[str, Any]:
        batches, history, seeds = options["batches"], options["history"] or 0, range(options["seeds"])
        labels = checked_labels(labelled.papers, labelled.labels)
        if not seeds:
            raise CommandError("--seeds must be 1 or more.")
        if batches is None:
            if options["history"] is not None:
                raise CommandError("--history is for a stream: give --batches too.")
            return simulate(labelled.papers, labels, self.progress, seeds, may_stop)
        if not 0 <= history < 1:
            raise CommandError("--history is a share: at least 0, and below 1.")
        if not 0 < batches <= (arrivals := len(labels) - int(history * len(labels))):
            raise CommandError(f"--batches must be from 1 to {arrivals:,}, the number of papers that arrive.")
        return replay_streams(Learner(labelled.papers), labels, batches, history, seeds, self.progress)

    def describe(self, result: dict[str, Any]) -> str:
        if "share_read" in result:
            return (
                "Recall {recall:.3f}, reading {share_read:.1%} of the papers that arrived, audits included.\n"
                "With hindsight, the same scores need {least_share:.1%}.\n"
                "The recall interval held in {interval_held:.1%} of the checks."
            ).format(**result)
        counts = ", ".join(map(str, result["papers_read"]))
        return (
            f"Work saved at 95% recall: {result['wss95']:.3f}\n"
            f"Papers read in each run, of {result['papers']} with {result['relevant']} relevant: {counts}\n"
            f"The site would say to stop at {mean(result['share_read_at_stop']):.1%} read, "
            f"with a recall of {mean(result['recall_at_stop']):.3f}."
        )
