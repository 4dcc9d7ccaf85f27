import os

from django.core.management import execute_from_command_line


def main() -> None:
    # Not setdefault: the shell may name the settings of another Django project.
    os.environ["DJANGO_SETTINGS_MODULE"] = "triage_site.settings"
    execute_from_command_line()
