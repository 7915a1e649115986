"""The calls that proto/ declares. A request's type names its method."""

from graphmem.errors import GraphmemError
from graphmem.v1 import admin_pb2, graph_pb2, memory_pb2, reading_pb2, thread_pb2

SERVICES = [
    service
    for module in (memory_pb2, graph_pb2, reading_pb2, thread_pb2, admin_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
]
METHODS = {method.input_type.full_name: method for service in SERVICES for method in service.methods}

REASON_TRAILER = "graphmem-reason"

_ERRORS = {error_type._status: error_type for error_type in GraphmemError.__subclasses__()}


def error_of(status: str, message: str, reason: str | None) -> GraphmemError:
    return _ERRORS.get(status, GraphmemError)(message, reason)
