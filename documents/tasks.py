"""The modules that declare this app's jobs."""

from documents import pipeline  # noqa: F401
from documents.body import backfilling  # noqa: F401
from documents.panels import (
    lettering,  # noqa: F401
    packs,  # noqa: F401
    retyping,  # noqa: F401
    training,  # noqa: F401
    trial,  # noqa: F401
)
from documents.search import indexing  # noqa: F401
