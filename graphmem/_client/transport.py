"""How a request reaches its handler. A request's type names its method."""

from typing import Any, Protocol

from google.protobuf.message import Message

from graphmem.v1 import admin_pb2, graph_pb2, memory_pb2, reading_pb2, thread_pb2

SERVICES = [
    service
    for module in (memory_pb2, graph_pb2, reading_pb2, thread_pb2, admin_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
]
METHODS = {method.input_type.full_name: method for service in SERVICES for method in service.methods}

REASON_TRAILER = "graphmem-reason"


class Transport(Protocol):
    def call(self, request: Message) -> Any:
        """Return the method's response, or raise a `GraphmemError`."""

    def close(self) -> None: ...
