"""Timing requests to a running site."""

import math
import time
from typing import Any, NamedTuple

import requests

CSRF_TOKEN = "x" * 32  # any will do, if cookie and header agree


class Ask(NamedTuple):
    who: str
    address: str
    body: Any = None  # with one, it is a POST


def logged_in(session_key: str) -> requests.Session:
    person = requests.Session()
    person.cookies.update({"figtriage_session": session_key, "figtriage_csrf": CSRF_TOKEN})
    person.headers["X-CSRFToken"] = CSRF_TOKEN
    return person


def milliseconds(person: requests.Session, site: str, ask: Ask) -> float:
    started = time.perf_counter()
    method = "GET" if ask.body is None else "POST"
    reply = person.request(method, site + ask.address, json=ask.body, allow_redirects=False)
    if reply.status_code >= 300:
        raise RuntimeError(f"{ask.address} answered {reply.status_code}.")
    return 1000 * (time.perf_counter() - started)


def p95(times: list[float]) -> float:
    return sorted(times)[math.ceil(0.95 * len(times)) - 1]
