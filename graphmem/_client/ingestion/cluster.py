"""Runs the pure step on a Dask cluster."""

import pickle
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any

from graphmem._client.ingestion.executors import WorkerDiedError
from graphmem._client.ingestion.step import Result, Task
from graphmem.errors import FailedPreconditionError, InvalidArgumentError, UnavailableError

_CONNECT_SECONDS = 10
_WITHOUT_WORKERS_SECONDS = 60  # time for a dead worker to be replaced
_POLL_SECONDS = 2
_RESUME = "and run it again, which goes on where this stopped"


class OnCluster:
    is_local = False

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise FailedPreconditionError("A cluster needs Dask. Install graphmem's extra `cluster`.") from None
        if not isinstance(address, str) or not address.strip():  # Dask would start a cluster of its own
            raise InvalidArgumentError("cluster takes a Dask scheduler's address, such as tcp://10.0.0.5:8786.")
        self._address = address
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError):
            raise UnavailableError(
                f"Cannot reach a Dask scheduler at {address}. Check the address, or start one with `dask scheduler`."
            ) from None

    def width(self) -> int:
        return max(2, 2 * self._threads())

    def submit(self, task: Task) -> Any:
        # As bytes: the scheduler then needs no graphmem, and Dask does not search the text for its own keys.
        try:
            return self._client.submit(_unpickle_and_run(), pickle.dumps(task), pure=False)
        except Exception:  # noqa: BLE001 - a closed client raises a bare Exception
            raise self._lost() from None

    def result(self, future: Any) -> list[Result]:
        from distributed import KilledWorker

        had_workers = time.monotonic()
        while time.monotonic() - had_workers < _WITHOUT_WORKERS_SECONDS:
            try:
                results: list[Result] = pickle.loads(future.result(timeout=_POLL_SECONDS))
                return results
            except TimeoutError:
                had_workers = time.monotonic() if self._threads() else had_workers
            except KilledWorker:
                raise WorkerDiedError from None
            except ImportError as error:
                raise FailedPreconditionError(f"A worker lacks {error.name}. Install graphmem on each.") from None
            except (CancelledError, OSError):
                raise self._lost() from None
        raise UnavailableError(f"The cluster at {self._address} has no workers. Start `dask worker`, {_RESUME}.")

    def close(self) -> None:
        self._client.close()

    def _threads(self) -> int:
        try:
            return sum(self._client.nthreads().values())
        except Exception:  # noqa: BLE001 - as in `submit`
            raise self._lost() from None

    def _lost(self) -> UnavailableError:
        return UnavailableError(f"Lost the Dask scheduler at {self._address}. Restart it, {_RESUME}.")


def _unpickle_and_run() -> Callable[[bytes], bytes]:
    """A local function is sent whole, where one of this module would have to be imported."""

    def ingest(task: bytes) -> bytes:
        return pickle.dumps(pickle.loads(task)())

    return ingest
