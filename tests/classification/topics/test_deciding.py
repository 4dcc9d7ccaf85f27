import pytest

from classification.models import Decision, Origin
from classification.topics.deciding import decide, undo
from tests.factories import add_paper


@pytest.fixture
def paper(topic):
    return add_paper(topic)


def say(paper, user, verdict, **options):
    batch = decide(paper.topic, {paper.pk: verdict}, user and user.pk, **options)
    paper.refresh_from_db()
    return batch


def undo_batch(paper, batch):
    count = undo(paper.topic, Decision.objects.filter(batch=batch), None)
    paper.refresh_from_db()
    return count


def test_a_new_decision_replaces_ones_own_and_undo_restores_it(paper, person):
    ann = person("curator")
    first, second = say(paper, ann, "relevant"), say(paper, ann, "irrelevant")
    assert (paper.decision, paper.disputed) == ("irrelevant", False)
    assert undo_batch(paper, second) == 1
    assert paper.decision == "relevant"
    assert undo_batch(paper, second) == 0
    undo_batch(paper, first)
    assert (paper.decision, paper.decided_at) == ("", None)
    assert paper.decisions.count() == 4


def test_opposite_decisions_are_a_dispute_until_settled(paper, person):
    say(paper, person("curator", "ann"), "relevant")
    say(paper, person("curator", "bo"), "irrelevant")
    assert (paper.decision, paper.disputed) == ("maybe", True)
    settlement = say(paper, person("admin"), "relevant", settles=True)
    assert (paper.decision, paper.disputed) == ("relevant", False)
    undo_batch(paper, settlement)
    assert paper.disputed


def test_a_firm_decision_resolves_a_maybe(paper, person):
    say(paper, person("curator", "ann"), "relevant")
    say(paper, person("curator", "bo"), "maybe")
    assert (paper.decision, paper.disputed) == ("relevant", False)


def test_an_import_never_overturns_a_curator(paper, person):
    say(paper, person("curator"), "relevant", origin=Origin.SAMPLED)
    say(paper, None, "irrelevant", origin=Origin.IMPORTED)
    assert (paper.decision, paper.origin) == ("relevant", Origin.SAMPLED)


def test_decisions_cannot_be_changed_or_deleted(paper, person):
    say(paper, person("curator"), "relevant")
    decision = Decision.objects.get()
    for change in (decision.save, decision.delete, paper.decisions.all().delete, Decision.objects.update):
        with pytest.raises(TypeError, match="append-only"):
            change()
