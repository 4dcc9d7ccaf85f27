import itertools
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.installation import Installation
from tests.triage_site.processes.team import Team

pytestmark = [pytest.mark.processes, pytest.mark.load]

CURATORS, PDFS = 20, 500
SECONDS_A_DECISION = 5  # faster than anyone reads
MOST_ROUNDS = 1000


def test_twenty_curators_decide_at_once_during_a_large_import(mode, tmp_path):
    with Installation(tmp_path, **mode.settings) as site:
        site.serve()
        team, imported = Team(site, CURATORS), threading.Event()
        batch = team.call("POST", "/api/topics/1/imports/", json={"name": "Bulk"}).json()["id"]
        together = threading.Barrier(CURATORS, action=lambda: imported.wait(SECONDS_A_DECISION))

        def curate(person):
            """All at the same instant, and often on the same paper."""
            choose = random.Random(person).choice
            for _ in itertools.takewhile(lambda _: not imported.is_set(), range(MOST_ROUNDS)):
                papers = team.call("GET", "/api/topics/1/papers/", person).json()["results"]
                try:
                    together.wait()
                except threading.BrokenBarrierError:
                    return
                team.decide(choose(papers)["id"], choose(["relevant", "irrelevant"]), person)

        with ThreadPoolExecutor(CURATORS) as pool:
            curators = [pool.submit(curate, person) for person in range(1, CURATORS + 1)]
            try:
                for number in range(PDFS):
                    team.upload(f"{number}.pdf", team.new_pdf(), f"/api/topics/1/imports/{batch}/files/")
                for share in range(PDFS // 10, PDFS + 1, PDFS // 10):
                    ready = "documents_paper WHERE has_pdf AND state <> 'working'"
                    site.wait_until(lambda: site.count(ready) >= share, f"{share} papers")  # noqa: B023
            finally:
                imported.set()
                together.abort()
        for curator in curators:
            curator.result()
        team.assert_nothing_lost_or_doubled()
        assert len(team.batches) >= 5 * CURATORS
        assert "ERROR" not in site.log()
        print(f"{len(team.batches)} decisions")
