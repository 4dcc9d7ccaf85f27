import time
from queue import Empty

import pytest
from kombu import Connection
from sqlalchemy import event

from jobs.transport import Transport


@pytest.fixture
def channels(tmp_path):
    with Connection(f"sqlite:///{tmp_path / 'broker'}", transport=Transport) as connection:
        yield connection.channel(), connection.channel()


def test_polling_asks_the_database_nothing_until_a_message_comes(channels):
    worker, web = channels
    statements = []

    def poll():
        with pytest.raises(Empty):
            worker._get("pdf")

    poll()  # which creates the queue
    poll()
    event.listen(worker.session.bind, "before_cursor_execute", lambda *statement: statements.append(statement))
    poll()
    assert statements == []
    time.sleep(0.05)  # a file's date moves in ticks
    web._put("pdf", {"body": "wake up"})
    assert worker._get("pdf") == {"body": "wake up"}


def test_two_processes_may_create_a_queue_at_once(channels):
    worker, scheduler = channels
    event.listen(worker.session, "before_flush", lambda *_: scheduler._put("pdf", {"body": "wake up"}), once=True)
    assert worker._get("pdf") == {"body": "wake up"}
