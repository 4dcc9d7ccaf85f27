"""A merge overturns no decision, and changes no topic that is closed to whoever makes it."""

import pytest
from django.urls import reverse

from classification.models import Decision, Origin, Topic
from classification.topics.deciding import decide, undo
from classification.topics.membership import add_to_topic
from curation.intake.imports.undoing import undo_import
from curation.intake.merging.merges import merge, undo_merge
from curation.intake.models import Merge
from tests.curation.intake.reading import decisions
from tests.factories import add_figure, add_paper


@pytest.fixture
def twins(topic):
    return add_paper(topic, pmid="1"), add_paper(topic)


def standing(topic):
    return topic.current_memberships.values_list("decision", "disputed").get()


@pytest.mark.parametrize("first", [{}, {"origin": Origin.IMPORTED}, {"settles": True}])
@pytest.mark.parametrize("second", [{}, {"origin": Origin.IMPORTED}, {"settles": True}])
def test_opposite_decisions_make_a_dispute_whoever_made_them(topic, admin, twins, first, second):
    decide(topic, {twins[0].pk: "relevant"}, admin.pk, **first)
    decide(topic, {twins[1].pk: "irrelevant"}, admin.pk, **second)
    step = merge(*(one.paper_id for one in twins))
    assert standing(topic) == ("maybe", True)
    undo_merge(step, admin)
    assert decisions(topic) == {"1": "relevant", None: "irrelevant"}


def test_such_a_dispute_outlasts_another_merge_and_ends_when_the_person_decides_again_or_undoes(topic, admin, twins):
    acts = [
        decide(topic, {one.pk: verdict}, admin.pk)
        for one, verdict in zip(twins, ("relevant", "irrelevant"), strict=True)
    ]
    merge(*(one.paper_id for one in twins))
    last = add_paper(topic)
    merge(last.paper_id, twins[0].paper_id)
    assert standing(topic) == ("maybe", True)
    again = decide(topic, {last.pk: "irrelevant"}, admin.pk)
    assert standing(topic) == ("irrelevant", False)
    undo(topic, Decision.objects.filter(batch__in=[again, acts[1]]), admin.pk)
    assert standing(topic) == ("relevant", False)


def test_a_paper_whose_import_was_undone_meanwhile_does_not_come_back_with_the_merges_undoing(add, work, topic, admin):
    imports = [add(f"pmid,title\n{number},Paper {number}".encode()) for number in (1, 2)]
    step = merge(*(one.rows.get().paper_id for one in imports))
    undo_import(imports[1], admin)
    work()
    undo_merge(step, admin)
    assert decisions(topic) == {"1": ""}


@pytest.mark.parametrize("archived", [False, True])
def test_what_reaches_a_closed_or_archived_topic_needs_an_admin(topic, client_for, twins, archived):
    curator, admin = client_for("curator"), client_for("admin")
    kept, absorbed = (one.paper for one in twins)
    other = Topic.objects.create(name="Secret", archived=archived)
    other.team.set([curator.user] if archived else [])
    add_to_topic(other, [absorbed.pk])
    file = add_figure(absorbed).file

    def only_for_admins(name, *ids):
        refused = curator.post(url := reverse(f"intake:{name}", args=[topic.pk, *ids]))
        assert refused.status_code == 403 and "Ask an admin" in refused.text and admin.post(url).status_code < 400

    only_for_admins("remove-file", file.pk)
    only_for_admins("api-paper-files-restore", file.pk)
    only_for_admins("merge", kept.pk, absorbed.pk)
    only_for_admins("api-merges-undo", Merge.objects.get().pk)


@pytest.mark.parametrize("held", ["1 2", "1", "2"])
@pytest.mark.parametrize("sheet", [{"2": "relevant"}, {"1": "relevant"}, {"2": "relevant", "1": "irrelevant"}])
def test_a_label_imported_meanwhile_goes_to_the_paper_that_its_row_named(add, work, topic, admin, held, sheet):
    elsewhere = Topic.objects.create(name="Elsewhere")
    ids = {pmid: add_paper(elsewhere, pmid=pmid).paper_id for pmid in "12"}
    add_to_topic(topic, [ids[pmid] for pmid in held.split()])
    step = merge(*ids.values())
    labels = add("\n".join(["pmid,label", *map(",".join, sheet.items())]).encode())
    undo_merge(step, admin)
    assert decisions(topic) == dict.fromkeys(held.split(), "") | sheet
    assert set(labels.rows.values_list("paper__pmid", "decision", "problem")) == {(*one, "") for one in sheet.items()}
    undo_import(labels, admin)
    work()
    assert not any(decisions(topic).values())
