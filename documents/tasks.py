"""The modules that declare this app's jobs."""

from documents import processing  # noqa: F401
from documents.panel_models import retyping, training  # noqa: F401
