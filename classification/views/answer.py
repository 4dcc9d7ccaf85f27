"""The one answer that the Models page leads with: how well does this topic rank?"""

from typing import NamedTuple

from classification.models import TrainedModel

FEWEST_OF_A_KIND = 20  # with fewer, ROC AUC is uncertain by more than the width of a grade
GRADES = ((0.9, "Very well"), (0.8, "Well"), (0.7, "Only roughly"), (0.0, "Poorly"))  # by ROC AUC


class Answer(NamedTuple):
    grade: str
    grounds: str


def answer_for(model: TrainedModel | None) -> Answer:
    if model is None or not model.metrics or min(model.relevant, model.irrelevant) < FEWEST_OF_A_KIND:
        return Answer(
            "Too early to say", f"It takes {FEWEST_OF_A_KIND} relevant and as many irrelevant papers to tell."
        )
    wins = model.metrics["roc_auc"]
    return Answer(
        next(grade for least, grade in GRADES if wins >= least),
        f"Of a relevant and an irrelevant paper that it has not learned from, it puts the relevant one first "
        f"{int(100 * wins)} times in 100. A coin would manage 50. That is measured on "
        f"{model.relevant + model.irrelevant:,} decided papers.",
    )
