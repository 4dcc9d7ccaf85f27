import os
import sys
from typing import Any

from django.core.management import CommandParser

from classification.management.topics import topic_named
from curation.listing.export import FORMATS
from curation.visibility import seen_by
from jobs.command import DatabaseCommand


class Command(DatabaseCommand):
    help = "Write every paper of a topic, ranked, to standard output."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--topic", required=True, metavar="NAME")
        parser.add_argument("--format", choices=FORMATS, default="csv", type=str.lower)

    def handle(self, **options: Any) -> None:
        topic = topic_named(options["topic"])
        try:
            sys.stdout.buffer.writelines(FORMATS[options["format"]].export(topic, seen_by(topic)))
            sys.stdout.flush()
        except BrokenPipeError:  # as after `| head`; Python would complain again when it exits
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
