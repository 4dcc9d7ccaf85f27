import gc
import io
import os
import time
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from tqdm import tqdm

from classification.management.topics import create_if_new, topic_to_change
from classification.models.topics import Topic, folded
from classification.ranking.scoring import is_up_to_date, scoring_failure
from curation.intake.imports import report
from curation.intake.imports.importing import Intake, create_imports, name_for
from curation.intake.imports.labelling import REPLACES_IMPORT
from curation.intake.models import Import, Status
from curation.topics import update_topic
from documents.fetching.tasks import start_lookups
from documents.sources.archives import files_under
from documents.sources.dates import DATE_ORDERS
from documents.sources.identifiers import find_identifiers
from documents.sources.labels import DECISIONS, decision_for
from documents.sources.records import tidy
from documents.sources.sheets.labelling import NO_LABEL, meanings_from
from jobs.command import DatabaseCommand
from jobs.models import Queue
from jobs.running import work_until

FILE_SUFFIXES = {".pdf", ".zip", ".csv", ".tsv", ".txt", ".xlsx", ".xml", ".ris", ".nbib", ".jsonl", ".gz"}
FILE_SUFFIXES |= {".json", ".bib", ".enw", ".ciw", ".xls"}
LISTED_PROBLEMS = 200
SECONDS_BETWEEN_REPORTS = 3
# At Python's own 700, a tenth of a large import goes into looking for garbage among records that are all in use.
OBJECTS_BETWEEN_COLLECTIONS = 20_000


def label(word: str) -> str:
    if not (decision := decision_for(word)):
        raise ArgumentTypeError(f"“{word}” is no label: use relevant, irrelevant or maybe")
    return decision


def description(text: str) -> str:
    if len(text) > (longest := Topic._meta.get_field("description").max_length or 0):
        raise ArgumentTypeError(f"a description has at most {longest:,} characters")
    return tidy(text)


class Command(DatabaseCommand):
    help = "Add papers to a topic, and wait until they are fetched, read and scored."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "sources",
            nargs="+",
            metavar="SOURCE",
            help="a PDF, folder, zip, citation file, label sheet or .jsonl(.gz) set; or PMIDs, PMCIDs and DOIs",
        )
        parser.add_argument(
            "--topic", action="append", required=True, help="the topic's name; it is created if it is new. Repeatable"
        )
        parser.add_argument(
            "--label-column",
            action="append",
            default=[],
            help="the heading of a sheet's label column, or “none”; with several topics, one for each in turn",
        )
        parser.add_argument("--description", type=description, help="what is relevant; it replaces the topic's own")
        parser.add_argument("--label", type=label, help="the decision for papers that come without one")
        for decision in DECISIONS:
            parser.add_argument(
                f"--{decision}",
                type=lambda labels: labels.split(","),
                action="extend",
                default=[],
                metavar="A,B",
                help=f"a sheet's labels that mean {decision}; labels that are given no meaning are then undecided",
            )
        parser.add_argument(
            "--labels-as-stages", action="store_true", help="keep a relevant paper's label as its stage"
        )
        parser.add_argument("--date-order", choices=DATE_ORDERS, default="", help="for a sheet's dates such as 1/2/24")

    def handle(
        self, sources: list[str], topic: list[str], label_column: list[str], label: str | None, **options: Any
    ) -> None:
        try:
            meanings = meanings_from(**{decision: options[decision] for decision in DECISIONS})
        except ValueError as error:
            raise CommandError(error) from error
        choices = {name: options[name] for name in ("labels_as_stages", "date_order")}
        if label_column and len(label_column) != len(topic):
            raise CommandError("Give one --label-column for each --topic, in the same order.")
        if len({tuple(folded(name)) for name in topic}) < len(topic):
            raise CommandError("Name each topic once.")
        if options["description"] is not None and len(topic) > 1:
            raise CommandError("--description is for one --topic at a time.")
        for name in topic:
            create_if_new(name)
        first, *others = map(topic_to_change, topic)
        if options["description"] is not None:
            update_topic(first, {"description": options["description"]})
        imports = create_imports(first, others, name=name_for(sources), label=label or "")
        columns = label_column or ["", *(NO_LABEL for _ in others)]
        intakes = [
            Intake(one, column, meanings=meanings, **choices) for one, column in zip(imports, columns, strict=True)
        ]
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        self.take_in(intakes, sources)
        for this_import in imports:
            self.finish(this_import)
        for this_import in imports:
            if others:
                self.say(f"{this_import.topic}:")
            self.tell(this_import)
        for this_import in imports:
            if reason := scoring_failure(this_import.topic):
                raise CommandError(f"The papers are in “{this_import.topic}”, but scoring them failed. {reason}")
        if failed := next(filter(report.has_failures, imports), None):
            raise CommandError(f"Some input failed. The report of import {failed.pk} lists all of it.")

    def take_in(self, intakes: list[Intake], sources: list[str]) -> None:
        """What cannot be opened is told in the first topic's report."""
        paths, typed, refuse = [], [], intakes[0].refuse
        for source in sources:
            if os.path.isdir(source):  # noqa: PTH112  (pathlib raises on a long list of identifiers)
                paths += (found := files_under(Path(source)))
                if not found:
                    refuse(source, "The folder holds no files.")
            elif os.path.exists(source):  # noqa: PTH110
                paths.append(Path(source))
            elif find_identifiers(source) and ("://" in source or Path(source).suffix.lower() not in FILE_SUFFIXES):
                typed.append(source)
            else:
                refuse(source, "There is no such file, and this is not a PMID, PMCID or DOI.")
        for intake in intakes if typed else ():
            intake.add_text("\n".join(typed), name="Command line")
        for path in tqdm(paths, "Storing", unit=" files", delay=1):
            try:
                with path.open("rb") as opened:
                    file = opened if opened.seekable() else io.BytesIO(opened.read())
                    for intake in intakes:
                        intake.add_file(str(path), file)
            except OSError as error:
                refuse(str(path), f"The file cannot be read or stored: {error.strerror}.")

    def finish(self, this_import: Import) -> None:
        """Each stage serves only its own queues, so that optional fetching never holds the command up."""
        while not report.is_finished(this_import):
            self.stage("Reading", this_import, report.is_reading, [Queue.PDF, Queue.PANELS])
            start_lookups()
            self.stage("Fetching", this_import, report.is_fetching, [Queue.FETCH])
        self.stage("Scoring", this_import, lambda _: not is_up_to_date(this_import.topic), [Queue.RANKING])

    def stage(self, name: str, this_import: Import, is_busy: Callable[[Import], bool], queues: list[str]) -> None:
        told_at = 0.0

        def is_done() -> bool:
            nonlocal told_at
            if not is_busy(this_import):
                return True
            if time.monotonic() > told_at + SECONDS_BETWEEN_REPORTS:
                counts, told_at = this_import.rows.counts(), time.monotonic()
                self.say(f"{name}: {sum(counts.values()):,} taken in, {counts[Status.WORKING]:,} in progress")
            return False

        work_until(is_done, queues)

    def tell(self, this_import: Import) -> None:
        counts = this_import.rows.counts()
        for remark in report.remarks_of(this_import):
            self.say(remark)
        for row in report.rows_of(this_import, Status.ATTENTION)[:LISTED_PROBLEMS]:
            self.say(f"{row.place}{f' ({row.paper})' if row.paper else ''}: {row.reason}")
        if replaced := this_import.rows.filter(note=REPLACES_IMPORT).count():
            self.say(f"{replaced:,} labels replace different ones from an earlier import.")
        if shared := this_import.rows.exclude(note__in=["", REPLACES_IMPORT]).count():
            self.say(f"{shared:,} records share their DOI with another title, and are kept as papers of their own.")
        if warning := report.mismatch_warning(this_import):
            self.say(warning)
        if pending := report.still_to_come(this_import):
            self.say(pending)
        self.say(
            f"{counts[Status.ADDED]:,} added, {counts[Status.ALREADY_HERE]:,} already here, "
            f"{counts[Status.ATTENTION]:,} need attention."
        )
