from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from documents.extraction.panels.backbones import CURRENT, RETRAINING_BACKBONES
from documents.extraction.panels.examples import RetrainingError, read_examples
from documents.models import PanelModel
from documents.panels import retyping
from documents.panels.training import corrected_examples, train
from documents.panels.trial import changes_by
from jobs.command import DatabaseCommand
from jobs.models import Queue
from jobs.running import work_until


class Command(DatabaseCommand):
    help = "Retrain the panel model from a folder or zip of labelled panels, or else from curators' corrections."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", nargs="?", type=Path, help="a subfolder for each type, or a labels.tsv")
        parser.add_argument("--backbone", choices=RETRAINING_BACKBONES, default=CURRENT)
        parser.add_argument("--promote", action="store_true", help="make it current and retype the stored panels")

    def handle(self, *, folder: Path | None, backbone: str, promote: bool, **options: Any) -> None:
        model = PanelModel(backbone=backbone, source=folder.resolve().name if folder else "")
        try:
            train(model, read_examples(folder) if folder else corrected_examples(), self.say)
        except RetrainingError as error:
            raise CommandError(error) from error
        self.report(model)
        if promote:
            retyping.promote(model)
            self.say("Promoted. Retyping the stored panels")
            work_until(lambda: not retyping.is_under_way(), [Queue.PANELS])

    def report(self, model: PanelModel) -> None:
        self.stdout.write(f"Model {model.name} learned from {model.examples:,} panels.")
        new, before = model.evaluation, model.baseline_evaluation
        if new and before and new["panels"]:
            self.stdout.write(
                f"Accuracy on {new['panels']:,} panels of held-out articles: {new['accuracy']:.3f} "
                f"({model.baseline}, the model before: {before['accuracy']:.3f})."
            )
        else:
            self.stdout.write("Accuracy cannot be measured: the panels come from one article.")
        if model.retained is not None:
            self.stdout.write(f"Of the panels that the model before learned from, typed alike: {model.retained:.1%}.")
        if (changes := changes_by(model)).tried:
            self.stdout.write(
                f"Of {changes.tried:,} stored panels that it was tried on, it would retype {changes.count:,}."
            )
