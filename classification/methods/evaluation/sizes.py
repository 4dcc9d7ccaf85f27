"""How many folds and rounds may be asked for. Forms import this, so it imports nothing heavy."""

from classification.methods.errors import TrainingError

MOST_FOLDS = MOST_ROUNDS = 100  # the papers go no further than 10 by 10


def require_papers_for(folds: int, relevant: int, irrelevant: int) -> None:
    if min(relevant, irrelevant) < folds:
        raise TrainingError(
            f"{folds} folds need at least {folds} relevant and {folds} irrelevant papers. "
            f"There are {relevant} relevant and {irrelevant} irrelevant."
        )
