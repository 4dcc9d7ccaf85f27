from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from documents.extraction.batch import extract_files
from documents.extraction.problems import NOTICES


class Command(BaseCommand):
    help = "Write the figures, captions and panels of PDFs, JATS files or figure images to a folder."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="gets <stem>.json and images")
        parser.add_argument("--workers", type=int, default=1, metavar="N", help="files to work on at once")
        parser.add_argument("--no-split", action="store_true", help="treat each figure as one panel")

    def handle(self, *, files: list[Path], out: Path, workers: int, no_split: bool, **options: Any) -> None:
        if workers < 1:
            raise CommandError("--workers must be 1 or more.")
        failed = 0
        try:
            out.mkdir(parents=True, exist_ok=True)
            for done, (path, problems) in enumerate(extract_files(files, out, workers, not no_split), 1):
                notes = "".join(f"\n  {problem.name}: {problem.message}" for problem in problems)
                self.stderr.write(f"[{done}/{len(files)}] {path}{notes}", style_func=str)
                failed += any(problem.name not in NOTICES for problem in problems)
        except OSError as error:
            raise CommandError(f"The results could not be written to {out}: {error}") from error
        if failed:
            raise CommandError(f"{failed} of {len(files)} files could not be read in full.")
