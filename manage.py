#!/usr/bin/env python
"""The one entry point; installed, it is the command `figtriage`."""

import os


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "triage_site.settings")
    from django.core.management import execute_from_command_line

    execute_from_command_line()


if __name__ == "__main__":
    main()
