"""Works through the reading queue in the background: the local reader always, and the endpoint if there is one."""

import json
import threading
import time
from concurrent.futures import Future, wait
from datetime import timedelta

from graphmem._ledger.readings import READ_LOCALLY, UNREAD
from graphmem._models.endpoint import Endpoint, EndpointError, Reply
from graphmem._models.tokens import count_tokens
from graphmem._running.scope import stop_if_unwanted
from graphmem._write import queue
from graphmem._write.writer import Writer
from graphmem.errors import FailedPreconditionError, NotFoundError
from graphmem.types import Work

_PAGE = 32
_LOOK_AGAIN = 2.0  # seconds, while anything waits for its next try
_LONGEST_PAUSE = 600.0
_OWN_WORK = "endpoint-"
_SPENT = "endpoint_tokens"


def _is_paused(writer: Writer, namespace: str) -> bool:
    try:
        with writer.store.reading(namespace) as session:
            session.refuse_if_paused()
    except FailedPreconditionError:
        return True
    return False


def _namespaces(writer: Writer, stage: int) -> list[str]:
    with writer.store.ledger.whole() as store:
        return store.namespaces_to_read(stage)


class ReadingLocally:
    """Reads what an earlier release read, and what could not be read when it was written."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer

    def work(self) -> float | None:
        writer, again = self._writer, None
        for namespace in _namespaces(writer, UNREAD):
            with writer.store.reading(namespace) as session:
                records = session.memories.by_numbers(session.readings.unread(writer.store.clock(), _PAGE))
                stored = session.analyses.extractions(records)
            if records and not _is_paused(writer, namespace):
                writer.read_again(
                    namespace, list(records.values()), stored, keep_stated=not writer.store.settings.extraction.plugins
                )
                again = 0.0
            again = _LOOK_AGAIN if again is None else again
        return again


class ReadingByModel:
    def __init__(self, writer: Writer) -> None:
        self._writer, self._settings = writer, writer.store.settings.extraction.endpoint
        self._endpoint = Endpoint(self._settings)
        self._released = writer.store.ledger.is_shared  # there, work that is out may be another server's
        self._paused_until, self._pause = 0.0, 1.0
        self.name = self._endpoint.name
        self.problem: str | None = None

    def tokens_today(self) -> int:
        day, tokens = json.loads(self._writer.store.ledger.note(_SPENT) or '["", 0]')
        return int(tokens) if day == f"{self._writer.store.clock():%Y-%m-%d}" else 0

    def work(self) -> float | None:
        """One page of each namespace in turn."""
        writer, again = self._writer, None
        namespaces = _namespaces(writer, READ_LOCALLY)
        for namespace in () if self._released else namespaces:
            with writer.store.ledger.write(namespace) as session:
                session.readings.release(_OWN_WORK)  # the last process stopped in the middle of it
        self._released = True
        for namespace in namespaces:
            if (pause := self._paused_until - time.monotonic()) > 0:
                return pause
            with writer.store.reading(namespace) as session:
                is_due = session.readings.most_promising(writer.store.clock(), 1)
                is_waiting = is_due or session.readings.counts()["waiting"]
            if is_due and not _is_paused(writer, namespace):
                self._read_page(namespace)
                again = 0.0
            elif is_waiting and again is None:
                again = _LOOK_AGAIN
        return again

    def _read_page(self, namespace: str) -> None:
        writer, lease = self._writer, queue.LEASE + timedelta(seconds=self._settings.timeout_seconds)
        with writer.store.ledger.write(namespace) as session:
            work = queue.take(session, writer.store.vocabulary, writer.store.clock(), prefix=_OWN_WORK, lease=lease)
        if work is None:
            return
        try:
            names, claims = self._ask(work)
        except EndpointError as error:
            self._note_failure(namespace, work, error)
            return
        self.problem, self._pause = None, 1.0
        try:
            with writer.store.revising(namespace) as revision:
                result = queue.submit(revision, work.id, names, claims, self.name)
            if claims and len(result.rejected) == len(claims):
                unfounded = EndpointError("the text bears out none of the model's claims", is_outage=False)
                self._note_failure(namespace, work, unfounded)
        except NotFoundError:
            pass  # its text was changed or forgotten meanwhile

    def _ask(self, work: Work) -> Reply:
        """It is paid for before it is asked, so that no crash and no other server takes it past the cap."""
        estimate = count_tokens(work.instructions + work.text)
        if not self._spend(estimate, within=self._settings.daily_tokens):
            cause = "the next page would pass extraction.endpoint.daily_tokens, so it waits for tomorrow"
            raise EndpointError(cause, is_outage=True, retry_after=_LONGEST_PAUSE)
        # On a thread of its own, so that closing the store does not wait for a slow model.
        asking: Future[tuple[Reply, int]] = Future()
        threading.Thread(target=self._call, args=(work, asking), name="graphmem endpoint", daemon=True).start()
        while not wait([asking], 0.1).done:
            stop_if_unwanted()
        failure = asking.exception()
        self._spend((failure.tokens if isinstance(failure, EndpointError) else asking.result()[1]) - estimate)
        return asking.result()[0]

    def _call(self, work: Work, asking: Future[tuple[Reply, int]]) -> None:
        try:
            asking.set_result(self._endpoint.read(work.instructions, work.text))
        except Exception as error:  # noqa: BLE001 - the waiting thread raises it
            asking.set_exception(error)

    def _spend(self, tokens: int, within: int | None = None) -> bool:
        while True:
            before, total = self._writer.store.ledger.note(_SPENT), max(0, self.tokens_today() + tokens)
            if within is not None and total > within:
                return False
            if self._writer.store.ledger.replace_note(
                _SPENT, before, json.dumps([f"{self._writer.store.clock():%Y-%m-%d}", total])
            ):
                return True

    def _note_failure(self, namespace: str, work: Work, error: EndpointError) -> None:
        """An outage does not count against the page."""
        now = self._writer.store.clock()
        with self._writer.store.ledger.write(namespace) as session:
            numbers = session.readings.handed_out(work.id)
            if error.is_outage:
                session.readings.send_to_back(numbers)  # in case the endpoint fails on this page alone
            else:
                session.readings.put_off(numbers, now, str(error))
        if error.is_outage:
            self._paused_until = time.monotonic() + min(error.retry_after or self._pause, _LONGEST_PAUSE)
            self.problem, self._pause = str(error), min(2 * self._pause, _LONGEST_PAUSE)
