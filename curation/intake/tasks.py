"""The modules that declare this app's jobs."""

from curation.intake import duplicates, importing, queries, undoing  # noqa: F401
