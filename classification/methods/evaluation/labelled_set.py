"""A set file, as the labelled papers that `evaluate` and `simulate` measure on."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from classification.methods.errors import TrainingError
from classification.methods.evaluation.protocols import Fold, fold_of
from classification.methods.evidence import Evidence
from documents.sources.records import UnreadableFile
from documents.sources.sets import read_set

FIELDS = tuple(field.name for field in fields(Evidence) if field.init)


@dataclass(frozen=True)
class LabelledSet:
    papers: list[Evidence]
    labels: np.ndarray
    splits: np.ndarray
    problems: list[str]  # one for each line that was left out as faulty
    unlabelled: int

    def own_split(self) -> Fold:
        train, test = self.splits == "train", self.splits == "test"
        if not train.any() or not test.any():
            raise TrainingError("The set has no split of its own: papers need a “split” of “train” or “test”.")
        return fold_of(self.labels, train, test)


def read_labelled_set(path: Path, without: Sequence[str] = (), label: str = "") -> LabelledSet:
    try:
        records = read_set(path.read_bytes(), label)
    except OSError as error:
        raise TrainingError(f"{path} cannot be read: {error.strerror}.") from error
    except UnreadableFile as error:
        raise TrainingError(f"{path}: {error}") from error
    sound = [record for record in records if not record.problem]
    labelled = [record for record in sound if record.label is not None]
    if label and not labelled:
        raise TrainingError(f"No line of {path} has the label “{label}” among its “labels”.")
    kept = [name for name in FIELDS if name not in without]
    return LabelledSet(
        papers=[Evidence(**{name: getattr(record, name) for name in kept}) for record in labelled],
        labels=np.array([record.label for record in labelled], int),
        splits=np.array([record.split for record in labelled], object),
        problems=[f"{record.place}: {record.problem}" for record in records if record.problem],
        unlabelled=len(sound) - len(labelled),
    )
