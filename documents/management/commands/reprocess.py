from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError
from django.db.models import Q, QuerySet

from documents.models import Paper, PaperFile
from documents.pipeline import process
from documents.sources.identifiers import find_identifiers
from jobs.chunks import chunks
from jobs.command import DatabaseCommand
from jobs.models import Priority, Queue
from jobs.running import work_off, work_until

FILES_AT_ONCE = 8  # the rest keep their figures and scores until their turn comes


class Command(DatabaseCommand):
    help = "Read papers' files again. A figure with a corrected panel stays as it is."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("papers", nargs="*", metavar="PAPER", help="a PMID, PMCID or DOI, or a file's name")
        parser.add_argument("--attention", action="store_true", help="every paper that needs attention")
        parser.add_argument("--all", action="store_true", dest="everything", help="every paper")

    def handle(self, *, papers: list[str], attention: bool, everything: bool, **options: Any) -> None:
        if not (papers or attention or everything):
            raise CommandError("Name some papers, or give --attention or --all.")
        files = PaperFile.objects.filter(removed_at=None)
        chosen = {name: files.filter(paper__in=papers_named(name)) for name in papers}
        unknown = [name for name, its_files in chosen.items() if not its_files]
        for name in unknown:
            self.say(f"{name}: no stored paper of this name has a file.")
        selections = [files] if everything else list(chosen.values())
        if attention:
            selections.append(files.filter(paper__state=Paper.State.ATTENTION))
        file_ids = sorted({pk for selection in selections for pk in selection.values_list("pk", flat=True)})
        failed = len(unknown) + sum(self.read_again(some) for some in chunks(file_ids, FILES_AT_ONCE))
        work_off([Queue.RANKING])
        self.say(f"Files read again: {len(file_ids):,}")
        if failed:
            raise CommandError(f"{failed} could not be found or read in full.")

    def read_again(self, file_ids: list[int]) -> int:
        """Says how many failed."""
        files = PaperFile.objects.filter(pk__in=file_ids)
        for file in files.all():
            process(file, Priority.BULK)
        work_until(lambda: not files.exclude(state=PaperFile.State.DONE).exists(), [Queue.PDF, Queue.PANELS])
        for file in files:
            self.say(" ".join([file.name, *(problem["message"] for problem in file.problems)]))
        return sum(file.has_failed for file in files)


def papers_named(name: str) -> QuerySet[Paper]:
    named = Q(files__name=name)
    for identifier in find_identifiers(name):
        named |= Q((identifier.kind, identifier.value))
    return Paper.objects.filter(named)
