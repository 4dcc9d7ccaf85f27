from argparse import ArgumentParser
from typing import Any

from classification.management.option_flags import add_option_flags, given_options
from classification.management.set_command import SetCommand
from classification.methods.catalog import CROSS_VALIDATION, DEFAULT_METHOD, METHODS, PROTOCOLS
from classification.methods.evaluation.assessment import assess
from classification.methods.evaluation.labelled_set import LabelledSet
from classification.methods.evaluation.measures import MEASURES
from classification.methods.evaluation.protocols import make_folds

OPTIONS = {option.name: option for method in METHODS.values() for option in method.options}.values()


class Command(SetCommand):
    help = "Measure a method on a labelled set, by cross-validation or on the set's own split."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--method", choices=METHODS, default=DEFAULT_METHOD)
        parser.add_argument("--folds", type=int, default=5, metavar="K")
        parser.add_argument("--rounds", type=int, default=5, metavar="R")
        parting = parser.add_mutually_exclusive_group()
        parting.add_argument("--protocol", choices=PROTOCOLS, default=CROSS_VALIDATION)
        parting.add_argument("--split", action="store_true", help="use the set's own train and test parts")
        add_option_flags(parser, OPTIONS)

    def measure(self, labelled: LabelledSet, options: dict[str, Any]) -> dict[str, Any]:
        papers, labels = labelled.papers, labelled.labels
        if options["split"]:
            folds = [labelled.own_split()]
        else:
            folds = make_folds(options["protocol"], papers, labels, options["folds"], options["rounds"])
        given = given_options(options, OPTIONS)
        assessment = assess(options["method"], papers, labels, folds, options=given, progress=self.progress)
        if assessment["unscored"]:
            self.note(f"Papers left out because the method has nothing to go on: {assessment['unscored']}.")
        return assessment["mean"] | {
            "method": assessment["method"],
            "folds": len(assessment["folds"]),
            "unscored": assessment["unscored"],
            "deviation": assessment["deviation"],
        }

    def describe(self, result: dict[str, Any]) -> str:
        heading = "{method} on {papers} papers, {relevant} relevant: mean (deviation) over {folds} test parts"
        rows = (
            f"{measure.heading:<24} {result[name]:.3f} ({result['deviation'][name]:.3f})"
            for name, measure in MEASURES.items()
        )
        return "\n".join([heading.format(**result), *rows])
