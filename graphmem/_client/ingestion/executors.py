"""Where the pure step runs on this machine: on a thread, or in a process for each core."""

import os
import signal
import threading
import time
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from typing import Any, Protocol

from graphmem._client.ingestion.step import Result, Task
from graphmem._running.own_process import tune_own_process
from graphmem._running.scope import Scope, scoped


class WorkerDiedError(Exception):
    """The task, or one that ran beside it, took its worker down."""


class Executor(Protocol):
    is_local: bool  # it runs in this process, and shares its models

    def width(self) -> int:
        """How many tasks to keep in flight."""

    def submit(self, task: Task) -> Any: ...

    def result(self, future: Any) -> list[Result]: ...

    def close(self) -> None: ...


class OnThread:
    """Keeps ahead of the thread that links and stores. The embedder has threads of its own for the other cores."""

    is_local = True

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(1, "graphmem-ingest")
        self._is_open = True

    def width(self) -> int:
        return 2

    def submit(self, task: Task) -> Any:
        return self._pool.submit(self._run, task)

    def result(self, future: Any) -> list[Result]:
        results: list[Result] = future.result()
        return results

    def close(self) -> None:
        self._is_open = False
        self._pool.shutdown(cancel_futures=True)

    def _run(self, task: Task) -> list[Result]:
        with scoped(Scope(is_wanted=lambda: self._is_open, is_bulk=True)):
            return task()


class InProcesses:
    """loky, because multiprocessing would run the caller's script again in each worker."""

    is_local = False

    def __init__(self, cores: int) -> None:
        self._cores = cores
        self._pool = self._new_pool()

    def width(self) -> int:
        return 2 * self._cores

    def submit(self, task: Task) -> Any:
        try:
            return self._pool.submit(task)
        except BrokenExecutor:
            self.close()
            self._pool = self._new_pool()
            return self._pool.submit(task)

    def result(self, future: Any) -> list[Result]:
        try:
            results: list[Result] = future.result()
        except BrokenExecutor:
            raise WorkerDiedError from None
        return results

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)

    def _new_pool(self) -> Any:
        from loky import ProcessPoolExecutor

        one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1")
        return ProcessPoolExecutor(self._cores, initializer=_start_worker, initargs=(os.getpid(),), env=one_thread)


def _start_worker(parent: int) -> None:
    def exit_when_orphaned() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then stops us
    if os.getppid() == parent:  # a launcher stands between us on Windows
        threading.Thread(target=exit_when_orphaned, daemon=True).start()
    tune_own_process()
