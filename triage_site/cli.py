"""The command line. Django's own help would bury these commands among its forty."""

import os
import sys
from pathlib import Path

USAGE = """\
usage: {program} COMMAND [--help]

Run
  serve            the site, its workers and the scheduler, on this machine
  web              the web server alone
  worker           a worker for one queue
  scheduler        the scheduler alone

Work on topics
  add              take in PDFs, identifiers, citation files, label sheets and sets
  train            train and evaluate a topic's model
  export           write a topic's papers, ranked
  reprocess        read stored files again
  train_panels     train a panel model on corrections and examples

Work on files, with no database
  extract          figures, captions and panels from PDFs, JATS files and images
  evaluate         cross-validate a method on a set
  simulate         replay the screening of a set

Look after an installation
  backup           write everything to one archive
  restore          load an archive into an empty installation
  verify           name missing, damaged and orphaned files
  check_services   see whether PubMed, PMC and PubTator answer
  check_heartbeat  see whether this host's worker or scheduler is alive
  changepassword   set someone's password

`{program} help` lists Django's commands as well."""


def main() -> None:
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        print(USAGE.format(program=Path(sys.argv[0]).name))
        return
    from django.core.management import execute_from_command_line

    # Not setdefault: the shell may name the settings of another Django project.
    os.environ["DJANGO_SETTINGS_MODULE"] = "triage_site.settings"
    execute_from_command_line()
