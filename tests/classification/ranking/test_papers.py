from classification.methods.default import terms
from classification.models import PaperTerms, Topic
from classification.ranking import papers
from classification.ranking.papers import stored_terms
from classification.topics.membership import add_to_topic
from documents.models import Paper
from documents.signals import papers_changed
from tests.classification.labelling import add_decided, settle
from tests.factories import add_paper


def retitle(paper_id, title):
    Paper.objects.filter(pk=paper_id).update(title=title)
    papers_changed.send(Paper, paper_ids=[paper_id])


def test_a_paper_is_tokenised_once_for_all_topics_and_refits(topic, monkeypatch):
    tokenised, terms_of = [], terms.terms_of
    monkeypatch.setattr(terms, "terms_of", lambda paper: tokenised.append(paper.title) or terms_of(paper))
    for _ in range(2):
        add_decided(topic, 2, 2)
        settle(topic)
    other = Topic.objects.create(name="Trials", description="Trials of insulin")
    add_to_topic(other, Paper.objects.values_list("pk", flat=True))
    assert settle(other).predictions.exclude(score=None).count() == 8
    assert sorted(filter(None, tokenised)) == sorted(Paper.objects.values_list("title", flat=True))


def test_terms_follow_the_paper_and_the_code(topic):
    paper = add_paper(topic, title="Limb").paper_id
    first = stored_terms([paper])
    retitle(paper, "Heart")
    second = stored_terms([paper])
    PaperTerms.objects.update(version="0", terms=b"of an earlier version")
    assert first != second == stored_terms([paper])


def test_a_paper_that_changes_while_it_is_tokenised_keeps_no_old_terms(topic, monkeypatch):
    paper, read = add_paper(topic, title="Limb").paper_id, papers._whole_evidence
    with monkeypatch.context() as patch:
        patch.setattr(papers, "_whole_evidence", lambda ids: (read(ids), retitle(paper, "Heart"))[0])
        old = stored_terms([paper])
    assert stored_terms([paper]) != old
