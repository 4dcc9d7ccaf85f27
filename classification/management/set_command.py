"""What `evaluate` and `simulate` share: a set goes in, and figures come out. Neither touches the database."""

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from classification.methods.errors import TrainingError
from classification.methods.evaluation.labelled_set import FIELDS, LabelledSet, read_labelled_set


class SetCommand(BaseCommand):
    requires_system_checks: list[str] = []
    last_step = ""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="SET", help="labelled papers as JSON Lines, gzipped or not")
        parser.add_argument("--label", default="", metavar="NAME", help="use this one of each line's “labels”")
        parser.add_argument(
            "--without",
            nargs="+",
            action="extend",
            default=[],
            choices=FIELDS,
            metavar="FIELD",
            help=f"ignore these fields: {', '.join(FIELDS)}",
        )
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def measure(self, labelled: LabelledSet, options: dict[str, Any]) -> dict[str, Any]:
        raise NotImplementedError

    def describe(self, result: dict[str, Any]) -> str:
        raise NotImplementedError

    def handle(self, *, path: Path, without: list[str], label: str, **options: Any) -> None:
        try:
            labelled = read_labelled_set(path, without, label)
            for problem in labelled.problems:
                self.stderr.write(problem)
            if labelled.unlabelled:
                self.note(f"Papers left out for having no label: {labelled.unlabelled}.")
            result = self.measure(labelled, options)
        except TrainingError as error:
            raise CommandError(error) from error
        result |= {"papers": len(labelled.papers), "relevant": int(labelled.labels.sum())}
        self.stdout.write(json.dumps(result) if options["json"] else self.describe(result))
        if labelled.problems:
            raise CommandError(f"Lines left out as faulty: {len(labelled.problems)}.")

    def progress(self, share: float, step: str) -> None:
        if step != self.last_step:
            self.last_step = step
            self.note(f"[{share:4.0%}] {step}")

    def note(self, message: str) -> None:
        self.stderr.write(message, style_func=str)
