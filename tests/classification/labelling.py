"""Topics with decisions, for tests of scoring, training and reports."""

from classification.models import Origin, Prediction
from classification.topics.deciding import decide
from jobs.running import work_off
from tests.factories import add_papers


def add_decided(topic, relevant, irrelevant, origin=Origin.IMPORTED):
    """Gives the relevant memberships, then the irrelevant ones."""
    kept, rejected = add_papers(topic, relevant, True), add_papers(topic, irrelevant, False)
    decide(topic, {m.pk: "relevant" for m in kept} | {m.pk: "irrelevant" for m in rejected}, None, origin)
    return kept, rejected


def settle(topic):
    """Runs all the jobs, and gives the model in use."""
    work_off()
    topic.refresh_from_db()
    return topic.model


def score_of(membership):
    return Prediction.objects.get(pk=membership.pk).score


def models_named(topic):
    return set(Prediction.objects.filter(topic=topic).values_list("model", flat=True))
