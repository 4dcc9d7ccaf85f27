"""The modules that declare this app's jobs."""

from curation.intake import queries  # noqa: F401
from curation.intake.imports import sources, undoing  # noqa: F401
from curation.intake.merging import duplicates  # noqa: F401
