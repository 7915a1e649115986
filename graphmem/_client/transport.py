"""How a request reaches its handler."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from google.protobuf.message import Message

from graphmem.v1.memory_pb2 import RememberRequest

if TYPE_CHECKING:
    from graphmem._client.ingestion.step import Step


class Transport(ABC):
    """One that holds the store overrides the bulk methods, to run the models ahead of the writes."""

    graph_engine: str | None = None  # the one that the store has loaded into this process

    @abstractmethod
    def call(self, request: Message) -> Any:
        """Return the method's response, or raise a `GraphmemError`."""

    @abstractmethod
    def close(self) -> None: ...

    def remember_all(self, requests: Iterable[RememberRequest]) -> Iterator[Any]:
        """Yields each response. A request is made only once those before it have succeeded."""
        return map(self.call, requests)

    def ingestion(self, namespace: str) -> "Step":
        from graphmem._client.ingestion.step import Step  # slow to import

        return Step(self.call, namespace)
