"""The one failure that callers of the methods must expect."""


class TrainingError(ValueError):
    """The papers, labels or options do not allow what was asked. The message is for curators."""
