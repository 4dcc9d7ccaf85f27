import pytest

from classification.topics.deciding import decide
from curation.intake.merging.merges import merge, undo_merge
from curation.rules.matching import check_every_rule, check_matches, matched_by_rule, save_rule
from curation.rules.models import Rule, RuleMatch
from jobs.models import Queue
from jobs.running import work_off
from tests.factories import add_body, add_paper


def always_read(topic):
    return sorted(topic.current_memberships.filter(matched_by_rule(topic)).values_list("paper__title", flat=True))


@pytest.fixture
def papers(topic):
    return {
        "limb": add_paper(topic, title="limb", abstract="Shh in mice."),
        "review": add_paper(topic, title="review", abstract="Shh in mice.", publication_types=["Systematic Review"]),
        "wing": add_paper(topic, title="wing", entities=[["Drosophila", "Species"], ["dpp", "Gene"]]),
    }


def test_matches_follow_the_rule_and_the_papers(topic, papers):
    rule = Rule(topic=topic, name="Mouse", species="mouse", not_kind="review")
    save_rule(rule)
    add_paper(topic, title="new", mesh=["Mice, Knockout"])
    assert always_read(topic) == ["limb", "new"]
    rule.species, rule.not_kind, rule.q, rule.part = "", "", "knockout*", "methods"
    save_rule(rule)
    assert always_read(topic) == []
    add_body(papers["wing"].paper, {"Methods": "Knockouts were bought."})
    assert always_read(topic) == ["wing"]
    step = merge(papers["limb"].paper_id, papers["wing"].paper_id)
    assert always_read(topic) == ["limb"]
    undo_merge(step, None)
    assert always_read(topic) == ["wing"]


def test_a_match_that_a_race_lost_is_found_again(topic, papers):
    save_rule(
        rule := Rule(topic=topic, name="Genes", genes="Pax6\r\ndpp\r\n" + " ".join(f"Hox{n}" for n in range(1500)))
    )
    RuleMatch.objects.update(paper=papers["limb"].paper)
    check_matches(rule.pk)
    assert always_read(topic) == ["wing"]


def test_a_rule_of_an_earlier_release_gains_what_its_search_now_finds(topic, papers):
    Rule.objects.create(topic=topic, name="Mouse", q="mouse")
    check_every_rule()
    work_off([Queue.FETCH])
    assert always_read(topic) == ["limb", "review"]


def test_a_search_is_previewed_saved_and_named_in_review(topic, papers, client_for):
    admin, page = client_for("admin"), f"/topics/{topic.pk}/rules/"
    decide(topic, {papers["limb"].pk: "relevant"}, admin.user.pk)
    assert f"{page}?q=shh" in admin.get(f"/topics/{topic.pk}/queue/?q=shh").text
    assert "Always read these" in admin.get(f"/topics/{topic.pk}/queue/?q=shh&reading=below").text
    assert "2 papers</a> of this topic: 1 accepted, 0 rejected and 1 undecided" in admin.get(f"{page}?q=shh").text
    assert "never closed" in admin.post(page, {"name": "Hedgehog", "q": "(shh", "save": ""}).text
    assert "needs a search" in admin.post(page, {"name": "Hedgehog", "save": ""}).text
    admin.post(page, {"name": "Hedgehog", "q": "shh"})
    assert not topic.rules.exists()
    admin.post(page, {"name": "Hedgehog", "q": "shh", "save": ""})
    card = f"/topics/{topic.pk}/papers/{papers['review'].paper_id}/"
    assert "Always read: Hedgehog" in admin.get(card).text
    admin.post(f"{page}{topic.rules.get().pk}/delete/")
    assert "Always read" not in admin.get(card).text


def test_rules_in_the_api(topic, papers, client_for):
    admin, url = client_for("admin"), f"/api/topics/{topic.pk}/rules/"
    assert admin.post(url, {"name": "Bad", "q": "shh AND"}, "application/json").status_code == 400
    made = admin.post(url, {"name": "Hedgehog", "q": "shh"}, "application/json").json()
    admin.patch(f"{url}{made['id']}/", {"not_kind": "review"}, "application/json")
    assert always_read(topic) == ["limb"]
