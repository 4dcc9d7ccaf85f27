import random
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from tests.installation import Installation
from tests.triage_site.processes.team import Team

pytestmark = [pytest.mark.processes, pytest.mark.slow]

CURATORS, PDFS = 20, 500
PDFS_A_ROUND = 20  # rounds of decisions follow the import's progress, so that a slow machine is not given more


def test_twenty_curators_decide_at_once_during_a_large_import(mode, tmp_path):
    with Installation(tmp_path, **mode.settings) as site, ThreadPoolExecutor(CURATORS + 1) as pool:
        site.serve()
        team, together = Team(site, CURATORS), threading.Barrier(CURATORS)
        batch = team.call("POST", "/api/topics/1/imports/", json={"name": "Bulk"}).json()["id"]

        def upload():
            for number in range(PDFS):
                team.upload(f"{number}.pdf", team.new_pdf(), f"/api/topics/1/imports/{batch}/files/")

        def has_read(count):
            if uploading.done():
                uploading.result()
            return site.count("documents_paper WHERE has_pdf AND state <> 'working'") >= count

        def decide(paper_ids, person):
            """All at the same instant, and often on the same paper."""
            choose = random.Random(f"{person} {paper_ids}").choice
            together.wait()
            team.decide(choose(paper_ids), choose(["relevant", "irrelevant"]), person)
            team.call("GET", "/api/topics/1/papers/", person)

        uploading = pool.submit(upload)
        for count in range(0, PDFS, PDFS_A_ROUND):
            site.wait_until(partial(has_read, count), f"{count} papers")
            newest = site.query("SELECT paper_id FROM classification_membership ORDER BY id DESC LIMIT 30")
            list(pool.map(partial(decide, [pk for (pk,) in newest]), range(1, CURATORS + 1)))
        uploading.result()
        team.assert_nothing_lost_or_doubled()
        assert len(team.batches) == CURATORS * PDFS // PDFS_A_ROUND
        assert "ERROR" not in site.log()
