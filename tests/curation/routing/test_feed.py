import json
import random
import re
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import pytest
from django.db import connection, transaction

from classification.models import Decision, Membership, Topic, Verdict
from classification.topics.deciding import decide, undo
from curation.intake.merging.merges import CannotMerge, merge, undo_merge
from curation.intake.removing import bring_back, remove_from_topic
from curation.routing import feed
from curation.routing.handling import set_handling
from documents.identity.catalogue import Catalogue
from documents.locks import changing_identities
from documents.sources.records import Record
from tests.factories import add_paper, add_papers
from triage_site.accounts.models import ApiToken

on_postgresql = pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one writer at a time.")


class Reader:
    def __init__(self, client):
        self.client, self.cursor, self.standings = client, 0, {}

    def read(self):
        """The changes since it last read."""
        changes, more = [], True
        while more:
            page = self.client.get(f"/api/changes/?after={self.cursor}").json()
            changes, self.cursor, more = changes + page["changes"], page["cursor"], page["more"]
        self.standings |= {(change["topic"], change["paper"]): change["now"] for change in changes}
        return changes

    def news(self):
        return [(change["kind"], change["value"]) for change in self.read()]

    def rebuilt(self):
        told = {key: now for key, now in self.standings.items() if now and (now["decision"] or now["assignee"])}
        return {key: (now["decision"], now["disputed"], now["stage"], now["assignee"]) for key, now in told.items()}


def stored():
    rows = Membership.objects.filter(removed=False).values_list(
        "topic", "paper", "decision", "disputed", "handling__stage", "handling__assignee"
    )
    return {
        (topic, paper): (decision, disputed, (stage or "to curate") if decision == "relevant" else "", assignee or "")
        for topic, paper, decision, disputed, stage, assignee in rows
        if decision or assignee
    }


def test_every_kind_of_change_comes_in_order(topic, client_for, monkeypatch):
    monkeypatch.setattr(feed, "CHANGES_A_PAGE", 2)
    monkeypatch.setattr(feed, "PLACED_A_REQUEST", 3)
    reader, kept, absorbed = Reader(client_for("viewer")), add_paper(topic, pmid="1"), add_paper(topic)
    batch = decide(topic, {kept.pk: "maybe"}, None)
    undo(topic, Decision.objects.filter(batch=batch), None)
    decide(topic, {absorbed.pk: "relevant"}, None)
    set_handling(topic, "stage", {absorbed.pk: "curated"}, None)
    assert reader.news() == [("decision", "maybe"), ("undo", "maybe"), ("decision", "relevant"), ("stage", "curated")]
    assert reader.news() == []

    step = merge(kept.paper_id, absorbed.paper_id)
    assert reader.news()[-1] == ("merge", str(kept.paper_id))
    assert reader.rebuilt() == stored() == {(topic.pk, kept.paper_id): ("relevant", False, "curated", "")}
    undo_merge(step, None)
    assert reader.news()[-1] == ("unmerge", str(kept.paper_id))
    assert reader.rebuilt() == stored() == {(topic.pk, absorbed.paper_id): ("relevant", False, "curated", "")}

    remove_from_topic(topic, [absorbed.paper_id], None)
    assert (reader.news(), reader.rebuilt()) == ([("removal", "")], {})
    bring_back(absorbed, None)
    for record in (Record(pmid="1", flags={"retracted"}), Record(pmid="1", abstract="Known only now.")):
        with changing_identities():
            catalogue = Catalogue([record])
            catalogue.paper_for(record)
            catalogue.save()
    assert reader.news() == [("return", ""), ("retraction", "")]
    assert reader.standings[topic.pk, kept.paper_id]["retracted"]


def test_nothing_of_a_closed_topic_or_of_colleagues_in_a_blind_one(topic, client_for, person):
    Topic.objects.update(blind=True)
    reader, closed = Reader(client_for("curator")), Topic.objects.create(name="Closed")
    paper, me, colleague = add_paper(topic), reader.client.user.pk, person("curator", "bo").pk
    decide(closed, {add_paper(closed).pk: "relevant"}, me)
    decide(topic, {paper.pk: "relevant"}, me, "imported")
    decide(topic, {paper.pk: "relevant"}, colleague)
    set_handling(topic, "assignee", {paper.pk: "bo"}, colleague)
    decide(topic, {paper.pk: "irrelevant"}, me)
    assert reader.news() == [("decision", "irrelevant")]
    assert reader.rebuilt() == {(topic.pk, paper.paper_id): ("irrelevant", False, "", "")}


@pytest.mark.parametrize("cursor", ["-1", "soon", "7", "9" * 30])
def test_a_cursor_that_was_never_given_is_refused(client_for, cursor):
    reply = client_for("viewer").get(f"/api/changes/?after={cursor}")
    assert (reply.status_code, list(reply.json())) == (400, ["after"])


def test_the_manuals_loader_keeps_a_table_in_step(topic, person, live_server, tmp_path, monkeypatch):
    loader = re.search(r"```python\n(.*?)```", (Path(__file__).parents[3] / "docs/curation.md").read_text(), re.S)[1]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SITE", live_server.url)
    monkeypatch.setenv("TOKEN", ApiToken.issue(person("viewer"), "nightly"))
    monkeypatch.setattr(feed, "CHANGES_A_PAGE", 2)
    papers = add_papers(topic, 3, relevant=True)
    for verdict in ("relevant", "irrelevant"):
        decide(topic, {paper.pk: verdict for paper in papers}, None)
        exec(loader, {})
        with closing(sqlite3.connect("triage.db")) as db:
            loaded = [json.loads(now) for (now,) in db.execute("SELECT now FROM papers")]
        assert {now["pmid"]: now["decision"] for now in loaded} == {paper.paper.pmid: verdict for paper in papers}


def in_thread(work):
    try:
        work()
    finally:
        connection.close()


@on_postgresql
@pytest.mark.django_db(transaction=True)
def test_a_late_commit_is_not_skipped_and_holds_up_nobody(topic, client_for):
    reader, slow, quick = Reader(client_for("viewer")), add_paper(topic), add_paper(topic)
    written, may_commit = threading.Event(), threading.Event()

    @transaction.atomic
    def dawdle():
        decide(topic, {slow.pk: "relevant"}, None)
        written.set()
        assert may_commit.wait(60)

    with ThreadPoolExecutor() as pool:
        dawdling = pool.submit(in_thread, dawdle)
        assert written.wait(60)
        decide(topic, {quick.pk: "maybe"}, None)
        first = reader.news()
        may_commit.set()
        dawdling.result()
    assert (first, reader.news()) == ([("decision", "maybe")], [("decision", "relevant")])


@on_postgresql
@pytest.mark.django_db(transaction=True)
def test_readers_rebuild_the_database_under_concurrent_writers(topic, client_for, person):
    papers, readers = add_papers(topic, 12, relevant=True), [Reader(client_for("viewer", name)) for name in "xy"]
    told = {reader: [] for reader in readers}

    def write(user):
        chance = random.Random(user.username)
        for _ in range(10):
            one, other, third = chance.sample(papers, 3)
            batch = decide(topic, {paper.pk: chance.choice(Verdict.values) for paper in (one, other)}, user.pk)
            set_handling(topic, "stage", {one.pk: chance.choice(topic.stage_names)}, user.pk)
            set_handling(topic, "assignee", {third.pk: user.username}, user.pk)
            if chance.random() < 0.3:
                undo(topic, Decision.objects.filter(batch=batch), user.pk)
            if chance.random() < 0.2:
                with suppress(CannotMerge):
                    step = merge(one.paper_id, third.paper_id)
                    if chance.random() < 0.5:
                        undo_merge(step, None)

    def follow(reader):
        while not all(writing.done() for writing in writers):
            told[reader] += reader.read()

    with ThreadPoolExecutor(6) as pool:
        users = [person("curator", name) for name in "abcd"]
        writers = [pool.submit(in_thread, lambda user=user: write(user)) for user in users]
        for work in writers + [pool.submit(in_thread, lambda one=one: follow(one)) for one in readers]:
            work.result()
    for reader in readers:
        cursors = [change["cursor"] for change in told[reader] + reader.read()]
        assert cursors == list(feed.Change.objects.order_by("position").values_list("position", flat=True))
        assert reader.rebuilt() == stored() != {}
