"""Maps the pure step over an executor, in order, with a bounded number of files in memory."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from graphmem._client.batches import batches
from graphmem._client.ingestion.executors import Executor, WorkerDiedError
from graphmem._client.ingestion.step import Job, Result, Step


def mapped(step: Step, jobs: Iterable[Job], executor: Executor) -> Iterator[list[Result]]:
    def submit(some: list[Job]) -> Any:
        return executor.submit(step.task(some, is_local=executor.is_local))

    def alone(job: Job) -> list[Result]:
        try:
            return executor.result(submit([job]))
        except WorkerDiedError:
            return [Result(job.file, reason="it crashed its worker, or took all of its memory; split it")]

    waiting = batches(jobs, lambda job: len(job.loaded.content))
    in_flight: deque[tuple[list[Job], Any]] = deque()
    while True:
        in_flight += ((some, submit(some)) for some in islice(waiting, max(0, executor.width() - len(in_flight))))
        if not in_flight:
            return
        some, future = in_flight.popleft()
        try:
            yield executor.result(future)
        except WorkerDiedError:
            yield from map(alone, some)
