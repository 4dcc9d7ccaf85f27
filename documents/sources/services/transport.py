"""Asking an outside service: wait for a turn, judge the reply by its body, and try again."""

import json
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

import requests
import tenacity
from lxml import etree
from urllib3.exceptions import ProtocolError

from documents.sources.content import MAX_FILE_BYTES, xml_tree

T = TypeVar("T")

TIMEOUT_SECONDS = (5, 20)  # to connect, and between two parts of a reply
# With one request in five failing, eight attempts lose fewer than three requests in a million.
ATTEMPTS = 8
# A machine with no network should hear so at once.
ATTEMPTS_WHEN_UNREACHABLE = 2
LONGEST_BACKOFF_SECONDS = 4
# A service that asks for a longer pause is left alone until the next round.
LONGEST_RETRY_AFTER_SECONDS = 30
# After an outage, further questions fail at once for this long, rather than each waiting out its own attempts.
REST_SECONDS = 15
USER_AGENT = "figtriage"


class CouldNotAsk(Exception):
    """The service gave no usable answer, which says nothing about the paper.

    Messages never quote a reply or a request, since either can hold the NCBI key.
    """

    def __init__(self, message: str, attempts: int = ATTEMPTS, retry_after: int = 0) -> None:
        super().__init__(message)
        self.attempts = attempts if retry_after <= LONGEST_RETRY_AFTER_SECONDS else 1
        self.retry_after = retry_after


class Outage(CouldNotAsk):
    """The whole service is unreachable, down or overloaded."""


class Reply(NamedTuple):
    status: int
    body: bytes

    def json(self) -> Any:
        return json.loads(self.body, strict=False)  # NCBI puts raw line breaks in strings

    def xml(self, *roots: str) -> etree._Element:
        root = xml_tree(self.body)
        if etree.QName(root).localname not in roots:
            raise ValueError("some other document")
        return root


@dataclass
class Service:
    name: str
    url: str
    wait_for_turn: Callable[[], None]
    identity: Mapping[str, str] = field(default_factory=dict, repr=False)  # sent with every request
    backoff_seconds: float = 0.25
    session: requests.Session = field(default_factory=requests.Session, repr=False)
    _outage: str = ""
    _rests_until: float = 0

    def ask(self, path: str, read: Callable[[Reply], T], post: bool = False, **query: str | int) -> T:
        """What `read` makes of the reply. It raises CouldNotAsk, or trips over a reply of the wrong shape."""
        if time.monotonic() < self._rests_until:
            raise Outage(self._outage)
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(CouldNotAsk),
            stop=lambda state: state.attempt_number >= _failure(state).attempts,
            wait=self._pause,
            reraise=True,
        )
        try:
            return retrying(lambda: self._read(self._send(path, {**query, **self.identity}, post), read))
        except Outage as outage:
            self._outage, self._rests_until = str(outage), time.monotonic() + max(REST_SECONDS, outage.retry_after)
            raise

    def aside(self) -> "Service":
        """For a question that we can do without, whose failure should not keep the next from being asked."""
        return replace(self)

    def _pause(self, state: tenacity.RetryCallState) -> float:
        backoff = min(self.backoff_seconds * 2 ** (state.attempt_number - 1), LONGEST_BACKOFF_SECONDS)
        return max(backoff, _failure(state).retry_after)

    def _send(self, path: str, query: dict[str, str | int], post: bool) -> Reply:
        self.wait_for_turn()
        try:
            with self.session.request(
                "POST" if post else "GET",
                f"{self.url.rstrip('/')}/{path}",
                params=None if post else query,
                data=query if post else None,
                headers={"User-Agent": USER_AGENT},
                timeout=TIMEOUT_SECONDS,
                stream=True,
            ) as response:
                if response.status_code == 429 or response.status_code >= 500:
                    pause = response.headers.get("Retry-After", "")
                    message = f"{self.name} is busy or down (HTTP {response.status_code})."
                    raise Outage(message, retry_after=int(pause) if pause.isdecimal() else 0)
                return Reply(response.status_code, self._body(response))
        except requests.RequestException as error:
            if isinstance(next(iter(error.args), None), ProtocolError):  # it was reached, and hung up
                raise self._cut_off() from None
            message = f"{self.name} could not be reached ({type(error).__name__})."
            raise Outage(message, ATTEMPTS_WHEN_UNREACHABLE) from None

    def _body(self, response: requests.Response) -> bytes:
        body = bytearray()
        try:
            for part in response.iter_content(2**16):
                body += part
                if len(body) > MAX_FILE_BYTES:
                    raise CouldNotAsk(f"{self.name} sent more than {MAX_FILE_BYTES // 2**20} MB.", attempts=1)
        except requests.RequestException:
            raise self._cut_off() from None
        return bytes(body)

    def _cut_off(self) -> CouldNotAsk:
        return CouldNotAsk(f"{self.name}'s reply was cut off.")

    def _read(self, reply: Reply, read: Callable[[Reply], T]) -> T:
        try:
            return read(reply)
        except (ValueError, LookupError, TypeError, AttributeError, etree.XMLSyntaxError):
            message = f"{self.name} sent an unexpected reply (HTTP {reply.status})."
            raise CouldNotAsk(message, ATTEMPTS if reply.status == 200 else 1) from None


def _failure(state: tenacity.RetryCallState) -> CouldNotAsk:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, CouldNotAsk)
    return error
