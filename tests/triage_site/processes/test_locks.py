from pathlib import Path

import pytest

from tests.triage_site.processes.crowd import crowded_site

pytestmark = [pytest.mark.processes, pytest.mark.slow]


def test_a_crowded_site_has_no_deadlock_and_keeps_every_decision(postgres, redis, tmp_path):
    with crowded_site(tmp_path, papers=60, DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url) as crowd:
        crowd.work(rounds=1)
        site, server_log = crowd.site, Path(postgres.folder, "log").read_text()
        assert "ready to accept connections" in server_log and "deadlock" not in server_log, server_log[-6000:]
        # The curators' random verdicts can leave too few papers of one kind for a training or its report.
        failures = site.query("SELECT name, error FROM jobs_job WHERE error <> ''")
        too_few = ("folds need at least", "takes a relevant and an irrelevant paper")
        assert [(name, error) for name, error in failures if not any(words in error for words in too_few)] == []
        assert crowd.promises and crowd.broken_promises() == []
        assert site.count("classification_decision WHERE origin = 'bulk'")
        assert site.count("intake_merge WHERE user_id IS NULL") >= 30
        assert site.count("intake_merge WHERE undone_at IS NOT NULL")
        assert site.count("classification_trainedmodel WHERE NOT automatic AND state = 'ready'")
