"""Papers whose journal gives their truth away to the test, and a curator who works through the API."""

from classification.topics.membership import add_to_topic
from documents.models import Paper
from jobs.running import work_off
from tests.factories import some_text

TRUTH = {True: "relevant", False: "irrelevant"}


def arrive(topic, relevant=0, irrelevant=0, in_disguise=0):
    """Gives the truth by membership. Papers in disguise are relevant, and share one odd word with each other only."""
    first, papers = Paper.objects.count(), []
    kinds = [(True, True)] * relevant + [(False, False)] * irrelevant + [(True, False)] * in_disguise
    for number, (truth, looks) in enumerate(kinds, first):
        mark = " organoid gastruloid blastoid" * 3 if truth != looks else ""
        abstract = some_text(looks, number) + mark
        papers.append(Paper(title=some_text(looks, -number - 1, 8), abstract=abstract, journal=TRUTH[truth]))
    ids = add_to_topic(topic, [paper.pk for paper in Paper.objects.bulk_create(papers)])
    return {ids[paper.pk]: paper.journal for paper in papers}


class Curator:
    def __init__(self, client, topic):
        self.client, self.topic, self.url = client, topic, f"/api/topics/{topic.pk}/"

    def get(self, route, **query):
        return self.client.get(f"{self.url}{route}/", query).json()

    def post(self, route, **body):
        return self.client.post(f"{self.url}{route}/", body, "application/json")

    def page(self, name="dashboard"):
        return self.client.get(f"/topics/{self.topic.pk}/{name}/").text

    def next(self, **body):
        reply = self.post("next", **body)
        return reply.json() if reply.status_code == 200 else None

    def say(self, paper_id, verdict):
        return self.post(f"papers/{paper_id}/decisions", verdict=verdict).json()

    def read(self, refit_every=1000):
        """To the end of the list. Gives the papers in the order read."""
        papers = []
        work_off()
        while paper := self.next():
            self.say(paper["id"], paper["journal"])
            papers.append(paper)
            if len(papers) % refit_every == 0 or not self.get("progress")["to_read"]:
                work_off()
        return papers
