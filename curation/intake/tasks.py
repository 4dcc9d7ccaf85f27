"""The modules that declare this app's jobs."""

from curation.intake import queries  # noqa: F401
from curation.intake.imports import importing, sources, undoing  # noqa: F401
from curation.intake.merging import duplicates  # noqa: F401
from curation.routing import following  # noqa: F401
