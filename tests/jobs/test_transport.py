import time
from contextlib import nullcontext
from queue import Empty
from threading import Thread
from unittest.mock import patch

import pytest
from kombu import Connection
from kombu.transport import sqlalchemy
from sqlalchemy import event

from jobs.transport import Channel, Transport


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


def test_two_processes_may_create_the_tables_at_once(tmp_path):
    url = f"sqlite:///{tmp_path / 'broker'}"

    class Elsewhere(Channel):
        _engines = {}

    def start_the_other(*_, **__):
        """Just after the first has found the tables missing. It is given time to finish, unless it has to wait."""
        other.start()
        other.join(0.5)

    with Connection(url, transport=Transport) as connection, patch.object(sqlalchemy, "_MUTEX", nullcontext()):
        first, second = connection.channel(), Elsewhere(connection.transport)
        other = Thread(target=lambda: second.session)
        event.listen(first.queue_cls.__table__, "before_create", start_the_other, once=True)
        first._put("pdf", {"body": "wake up"})
        other.join()
        assert second._get("pdf") == {"body": "wake up"}
