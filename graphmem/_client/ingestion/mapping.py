"""Maps the pure step over an executor, in order, with a bounded number of files in memory."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from graphmem._client.batches import batches
from graphmem._client.ingestion.executors import Executor, WorkerDiedError
from graphmem._client.ingestion.step import Job, Result, Step
from graphmem._wire import limits

_GROUP_BYTES = 1_000_000  # other writers wait while a group is linked, for up to about ten seconds
_GROUP_GROWTH = 8  # times what is stored already, so that a short run still shows progress


def mapped(step: Step, jobs: Iterable[Job], executor: Executor) -> Iterator[list[Result]]:
    def submit(some: list[Job]) -> Any:
        return executor.submit(step.task(some, is_local=executor.is_local))

    def alone(job: Job) -> list[Result]:
        try:
            return executor.result(submit([job]))
        except WorkerDiedError:
            return [Result(job.file, reason="it crashed its worker, or took all of its memory; split it")]

    def has_room() -> bool:
        """The workers must not run dry while a whole group is stored."""
        if len(in_flight) < executor.width():
            return True
        return step.runs_models and sum(_size(job) for some, _ in in_flight for job in some) < _GROUP_BYTES

    waiting = batches(jobs, _size)
    in_flight: deque[tuple[list[Job], Any]] = deque()
    while True:
        while has_room() and (more := next(waiting, None)):
            in_flight.append((more, submit(more)))
        if not in_flight:
            return
        some, future = in_flight.popleft()
        try:
            yield executor.result(future)
        except WorkerDiedError:
            yield from map(alone, some)


def grouped(results: Iterable[list[Result]]) -> Iterator[list[Result]]:
    """Joins results into fewer commits. Each commit changes names, and so links many earlier texts again."""
    group: list[Result] = []
    size = stored = 0
    for some in results:
        added = sum(len(result.document) for result in some)
        if group and (size + added > _GROUP_BYTES or len(group) + len(some) > limits.BATCH):
            yield group
            group, size, stored = [], 0, stored + size
        group, size = group + some, size + added
        if size >= min(_GROUP_GROWTH * stored, _GROUP_BYTES):
            yield group
            group, size, stored = [], 0, stored + size
    if group:
        yield group


def _size(job: Job) -> int:
    return len(job.loaded.content) + sum(len(c.text) for c in (job.loaded.parsed.chunks if job.loaded.parsed else ()))
