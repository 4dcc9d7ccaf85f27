"""The counts take short cuts, and must agree with the lists."""

import itertools
from collections import Counter

import pytest
from django.db.models import F

from classification.models import Membership, Pile, Topic
from classification.topics.deciding import decide
from classification.topics.membership import add_to_topic
from curation.routing.models import Referral
from curation.rules.models import RuleMatch
from curation.sampling import piles
from curation.sampling.audit import tallies
from curation.visibility import seen_by
from tests.factories import add_papers

DECISIONS = [None, ("relevant", "ranked"), ("irrelevant", "bulk")]


@pytest.mark.parametrize("blind", [False, True])
def test_every_kind_of_paper_is_counted_once_in_its_own_list(topic, person, blind):
    ann, bo, other = person("curator", "ann"), person("curator", "bo"), Topic.objects.create(name="Other")
    topic.blind, rule = blind, topic.rules.create(name="Ours", q="xyzzy")
    kinds = list(itertools.product(Pile.values, DECISIONS, [False, True], ["", "sent", "rule", "sent and rule"]))
    papers = add_papers(topic, len(kinds), relevant=True)
    for paper, (pile, _, drawn, called) in zip(papers, kinds, strict=True):
        Membership.objects.filter(pk=paper.pk).update(pile=pile, drawn=drawn)
        if "sent" in called:
            Referral.objects.create(membership=paper, user=bo)
        if "rule" in called:
            RuleMatch.objects.create(rule=rule, paper=paper.paper)
    for (verdict, origin), user in zip(DECISIONS[1:], (ann, bo), strict=True):
        chosen = [paper.pk for paper, kind in zip(papers, kinds, strict=True) if kind[1] == (verdict, origin)]
        decide(topic, dict.fromkeys(chosen, verdict), user.pk, origin)
    add_to_topic(other, [paper.paper_id for paper in papers])
    other.current_memberships.update(pile=Pile.ASIDE)

    listed = {name: topic.current_memberships.filter(piles.in_list(name, topic, ann)).count() for name in piles.LISTS}
    by_verdict = Counter(paper.seen or "undecided" for paper in seen_by(topic, ann).annotate(seen=F("verdict")))
    assert piles.list_counts(topic, ann) == Counter(listed, all=len(papers), **by_verdict) and all(listed.values())
    assert sum(part.count() for part in piles.to_read_in_parts([topic, other], ann)) == listed[piles.TO_READ]
    tallied = tallies([topic, other], [None, None])
    assert [tallied[one.pk][0].saved for one in (topic, other)] == [2, len(papers)]
