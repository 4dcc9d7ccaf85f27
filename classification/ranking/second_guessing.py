"""Decisions that the model in use would not have made."""

from django.db.models import Exists, OuterRef

from classification.lifecycle import model_files
from classification.models import FIRM, Decision, Topic, TrainedModel, TrainingPapers, Verdict

CONFIDENT_SCORE = 0.8  # the model gives four to one that the paper is relevant


def unseen_scores(model: TrainedModel) -> dict[int, float]:
    """The model's own, by paper, from folds that had not seen it: it nearly always agrees with what it learned."""
    try:
        scores, learned = model_files.load(model.content).out_of_fold.tolist(), model.training_papers.decisions
    except (model_files.BrokenModel, TrainingPapers.DoesNotExist):  # or it was refitted a moment ago
        return {}
    return {paper_id: score for (paper_id, _, _), score in zip(learned, scores, strict=True)}


def doubted(topic: Topic) -> dict[int, float]:
    """Scores by membership of relevant papers below the cut-off, then of irrelevant ones that score high."""
    if topic.model is None or topic.cutoff is None:
        return {}
    settled = Decision.objects.filter(membership=OuterRef("pk"), settles=True, undone_by=None)
    decided = topic.current_memberships.filter(~Exists(settled), decision__in=FIRM)
    unseen, high = unseen_scores(topic.model), max(CONFIDENT_SCORE, topic.cutoff)
    missed, alarms = {}, {}
    for pk, paper_id, decision, current in decided.values_list("pk", "paper", "decision", "prediction__score"):
        score = float(topic.model.shown(unseen[paper_id])) if paper_id in unseen else current
        if score is None:
            continue
        if decision == Verdict.RELEVANT and score < topic.cutoff:
            missed[pk] = score
        elif decision == Verdict.IRRELEVANT and score >= high:
            alarms[pk] = score
    return dict(sorted(missed.items(), key=lambda item: item[1]) + sorted(alarms.items(), key=lambda item: -item[1]))
