"""A site at its busiest: overlapping imports into four topics, with merges, undos, bulk decisions and training."""

import json
import random
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

import requests

from tests.installation import Installation
from tests.literature import Article, serving_literature
from tests.servers import PATIENCE_SECONDS

TOPICS = (1, 2, 3, 4)
CURATORS = 4
TICKED = 40
PAUSE_SECONDS = 0.2  # between one person's acts
SERVICES = ("EUTILS", "IDCONV", "PMC", "PUBTATOR", "EUROPEPMC")
SET_UP = f"""
import json
from django.test import Client
from classification.models import Topic
from triage_site.accounts.models import User

people = [User.objects.create(username=f"person{{n}}", role="curator" if n else "admin") for n in range({CURATORS} + 1)]
for number in {TOPICS}:
    Topic.objects.create(name=f"Group {{number}}", description="Gene expression in the embryo").team.set(people)
Topic.objects.filter(pk=4).update(follows=1, follows_accepted=True)
browsers = [Client() for _ in people]
for browser, person in zip(browsers, people):
    browser.force_login(person)
print(json.dumps([browser.session.session_key for browser in browsers]))
"""


class Promise(NamedTuple):
    """A decision that the site has acknowledged."""

    topic: int
    paper: int
    batch: str


def words(paper, count):
    """Even and odd papers have a vocabulary each, so that there is something to learn."""
    return " ".join(f"w{number}" for number in random.Random(paper).choices(range(paper % 2, 400, 2), k=count))


@contextmanager
def crowded_site(folder, papers, **settings):
    with serving_literature() as literature:
        literature.articles = [
            Article(str(1000 + n), f"{words(n, 9)} {n}", words(n, 150), doi=f"10.1000/{n}") for n in range(papers)
        ]
        addresses = {f"FIGTRIAGE_{name}_URL": f"{literature.url}/{name.lower()}/" for name in SERVICES}
        with Installation(folder, **addresses, **settings) as site:
            site.serve()
            yield Crowd(site, literature.articles)


class Crowd:
    def __init__(self, site, articles):
        self.site, self.articles = site, articles
        self.sessions = json.loads(site.run("shell", "-v0", "-c", SET_UP).stdout)
        self.promises, self.waits, self.is_over = [], {"one": [], "bulk": []}, threading.Event()

    def work(self, rounds):
        """Everyone goes on until each round's imports have been worked off, so a slow machine sees all of it."""
        with ThreadPoolExecutor(CURATORS + 1) as pool:
            people = [pool.submit(self.curate, person) for person in range(1, CURATORS + 1)]
            people.append(pool.submit(self.administer))
            try:
                for number in range(rounds):
                    self.bring_in(self.articles[number::rounds])
            finally:
                self.is_over.set()
            for person in people:
                person.result()
        self.wait_for("queue <> 'fetch' AND name NOT LIKE 'refit%'")

    def wait_for(self, jobs):
        busy = f"jobs_job WHERE state IN ('waiting', 'running') AND {jobs}"
        self.site.wait_until(lambda: not self.site.count(busy), "the jobs")

    def bring_in(self, articles):
        """Each paper comes as a bare record, as a DOI and as a PMID, which only fetching shows to be one."""
        records = [json.dumps({"title": one.title, "abstract": one.abstract}) for one in articles]
        labels = [json.dumps({"pmid": one.pmid, "label": int(one.pmid) % 2}) for one in articles]
        kinds, slips = [records, [one.doi for one in articles], [one.pmid for one in articles], labels], []
        for step in range(len(kinds)):
            for topic in TOPICS:
                lines = kinds[(step + topic) % len(kinds)]
                chosen = random.Random(f"{step} {topic}").sample(lines, len(lines) * 3 // 4)
                made = self.send(0, f"/api/topics/{topic}/imports/", json={"text": "\n".join(chosen)}).json()
                slips += [f"/api/topics/{topic}/imports/{made['id']}/undo/"] * (step == 2)
        self.wait_for("name = 'read_source'")
        for undo in slips:
            self.send(0, undo)
        awaited = "fetching_lookup WHERE awaited AND paper_id NOT IN (SELECT paper_id FROM identity_abandoned)"
        self.site.wait_until(lambda: not self.site.count(awaited), "fetching")
        self.wait_for("name IN ('merge_twins', 'withdraw_import')")

    def curate(self, person):
        chance = random.Random(person)
        while not self.is_over.wait(PAUSE_SECONDS):
            topic, verdict = chance.choice(TOPICS), chance.choice(["relevant", "irrelevant"])
            if not (papers := self.papers(topic, chance, TICKED if chance.random() < 0.2 else 1)):
                continue
            batch, started = uuid.uuid4().hex, time.monotonic()
            if len(papers) > 1:
                reply = self.send(
                    person, f"/topics/{topic}/queue/bulk/", data={"action": verdict, "paper": papers, "batch": batch}
                )
                assert reply.ok, reply
            else:
                path = f"/api/topics/{topic}/papers/{papers[0]}/decisions/"
                reply = self.send(person, path, json={"verdict": verdict, "batch": batch})
            self.waits["bulk" if len(papers) > 1 else "one"].append(time.monotonic() - started)
            if reply.ok and chance.random() < 0.1:
                self.send(person, f"/api/topics/{topic}/undo/", json={"batch": batch})
            elif reply.ok:
                self.promises += [Promise(topic, paper, batch) for paper in papers]

    def administer(self):
        chance, untrained = random.Random(0), list(TOPICS)
        while not self.is_over.wait(5 * PAUSE_SECONDS):
            topic = chance.choice(TOPICS)
            if len(papers := self.papers(topic, chance, 2)) == 2:
                made = self.send(0, f"/api/topics/{topic}/merges/", json={"kept": papers[0], "absorbed": papers[1]})
                if made.ok:
                    self.send(0, f"/api/topics/{topic}/merges/{made.json()['id']}/undo/")
            if topic in untrained and self.send(0, f"/api/topics/{topic}/models/", json={"promote": True}).ok:
                untrained.remove(topic)

    def papers(self, topic, chance, count):
        """Among the newest, which are those being merged."""
        newest = self.site.query(
            f"SELECT paper_id FROM classification_membership WHERE topic_id = {topic} AND NOT removed"
            f" ORDER BY id DESC LIMIT {5 * TICKED}"
        )
        return [paper for (paper,) in chance.sample(newest, min(count, len(newest)))]

    def send(self, person, path, **body):
        """A refusal is in order, since the paper may have gone meanwhile. A crash is not."""
        token = "t" * 32
        reply = requests.post(
            self.site.address + path,
            cookies={"figtriage_session": self.sessions[person], "figtriage_csrf": token},
            headers={"X-CSRFToken": token},
            allow_redirects=False,
            timeout=PATIENCE_SECONDS,
            **body,
        )
        assert reply.status_code in (200, 201, 202, 302, 400, 404), f"{path}: {reply}\n{self.site.log()[-6000:]}"
        return reply

    def broken_promises(self):
        """A decision must stand on its paper, or on one that it was merged with."""
        query, twins = self.site.query, {}
        for pair in query("SELECT kept_id, absorbed_id FROM intake_merge"):
            joined = set().union(*(twins.get(paper, {paper}) for paper in pair))
            twins |= dict.fromkeys(joined, joined)
        standing = {
            Promise(topic, paper, str(batch).replace("-", ""))
            for topic, paper, batch in query(
                "SELECT topic_id, paper_id, batch FROM classification_decision decision"
                " JOIN classification_membership membership ON membership.id = membership_id"
                " WHERE NOT removed AND verdict <> '' AND membership.decision <> ''"
                " AND NOT EXISTS (SELECT 1 FROM classification_decision WHERE undoes_id = decision.id)"
            )
        }
        # A bulk decision passes over a ticked paper that an undone import has just taken out, and says so.
        removed = set(
            query(
                "SELECT topic_id, paper_id FROM intake_removal"
                " JOIN classification_membership membership ON membership.id = membership_id"
            )
        )
        recorded = {
            (topic, paper, str(batch).replace("-", ""))
            for topic, paper, batch in query(
                "SELECT topic_id, paper_id, batch FROM classification_decision"
                " JOIN classification_membership membership ON membership.id = membership_id"
            )
        }

        def is_kept(promise):
            places = [promise._replace(paper=paper) for paper in twins.get(promise.paper, {promise.paper})]
            was_passed_over = any(one[:2] in removed for one in places) and recorded.isdisjoint(places)
            return was_passed_over or not standing.isdisjoint(places)

        return [promise for promise in self.promises if not is_kept(promise)]
