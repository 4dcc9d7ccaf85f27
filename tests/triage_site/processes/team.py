"""People using a real installation over HTTP, who remember what the site has promised them."""

import itertools
import json
from collections import Counter

import requests

from tests.factories import some_text
from tests.pdfs import make_pdf
from tests.servers import PATIENCE_SECONDS

FIGURES = (("Sox9 in the limb bud. (A) Western blot. (B) Transcript levels.", ("gel_blot", "histogram")),)
RECORDS = 12
SET_UP = """
import json
from django.test import Client
from classification.models import Topic
from triage_site.accounts.models import ApiToken, User

topic = Topic.objects.create(name="Limbs", description="Gene expression in the mouse embryo")
people = [User.objects.create(username=f"person{n}", role="curator" if n else "admin") for n in range(%d)]
topic.team.set(people)
(browser := Client()).force_login(people[0])
print(json.dumps([[ApiToken.issue(person, "test") for person in people], browser.session.session_key]))
"""


def article(number):
    title = f"{some_text(number % 2, number, 10)} {number}"
    return make_pdf(title, some_text(number % 2, number, 60), figures=FIGURES)


class Team:
    """An admin (person 0) and curators, with one topic that starts with some abstracts."""

    def __init__(self, site, curators=0):
        self.site, self.numbers, self.pdf_count, self.batches = site, itertools.count(), 0, []
        self.tokens, self.session = json.loads(site.run("shell", "-v0", "-c", SET_UP % (curators + 1)).stdout)
        records = [{"title": f"Record {n}", "abstract": some_text(n % 2, -n), "label": n % 2} for n in range(RECORDS)]
        self.upload("records.jsonl", "\n".join(map(json.dumps, records)))
        site.wait_until(lambda: site.count("classification_membership") == RECORDS, "the abstracts")

    def call(self, method, path, person=0, **options):
        headers = {"Authorization": f"Token {self.tokens[person]}"}
        reply = requests.request(method, self.site.address + path, headers=headers, timeout=PATIENCE_SECONDS, **options)
        assert reply.ok, f"{method} {path}: {reply.status_code} {reply.text[:300]}\n{self.site.log()[-4000:]}"
        return reply

    def upload(self, name, content, path="/api/topics/1/imports/"):
        return self.call("POST", path, files={"files": (name, content)})

    def new_pdf(self):
        self.pdf_count += 1
        return article(next(self.numbers))

    def upload_pdf(self):
        self.upload("paper.pdf", self.new_pdf())

    def decide(self, paper_id=1, verdict="irrelevant", person=0):
        reply = self.call("POST", f"/api/topics/1/papers/{paper_id}/decisions/", person, json={"verdict": verdict})
        self.batches.append(reply.json()["batch"].replace("-", ""))

    def retry_failed_jobs(self):
        with requests.Session() as browser:
            browser.cookies["figtriage_session"] = self.session
            token = browser.get(f"{self.site.address}/system/").cookies["figtriage_csrf"]
            form = {"action": "retry", "state": "failed", "csrfmiddlewaretoken": token}
            browser.post(f"{self.site.address}/system/jobs/", form).raise_for_status()

    def wait_for_the_work(self):
        """Fetching is left out: the outside services are away for good."""
        busy = "jobs_job WHERE state IN ('waiting', 'running') AND queue <> 'fetch'"
        self.site.wait_until(lambda: not self.site.count(busy), "the queues to empty")

    def assert_nothing_lost_or_doubled(self):
        self.wait_for_the_work()
        query = self.site.query
        assert query("SELECT name, error FROM jobs_job WHERE state = 'failed'") == []
        papers = query(
            "SELECT state, (SELECT count(*) FROM documents_figure WHERE paper_id = paper.id), figure_count"
            " FROM documents_paper paper WHERE has_pdf"
        )
        assert Counter(papers) == Counter({("ready", len(FIGURES), len(FIGURES)): self.pdf_count})
        panels = query("SELECT figure_id, CAST(box AS text) FROM documents_panel")
        assert len(set(panels)) == len(panels)
        assert len({figure for figure, _ in panels}) == self.pdf_count * len(FIGURES)
        assert self.site.count("classification_prediction WHERE score IS NOT NULL") == RECORDS + self.pdf_count
        recorded = query("SELECT batch FROM classification_decision WHERE origin <> 'imported'")
        assert sorted(batch.replace("-", "") for (batch,) in recorded) == sorted(self.batches)
