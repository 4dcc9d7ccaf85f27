"""The modules that declare this app's jobs."""

from curation.intake import duplicates, queries, sources, undoing  # noqa: F401
