"""Errors. Each class is one gRPC status, and is raised alike by an embedded and a connected client."""

from typing import ClassVar

__all__ = [
    "CancelledError",
    "ConflictError",
    "DataLossError",
    "DeadlineExceededError",
    "FailedPreconditionError",
    "GraphmemError",
    "InvalidArgumentError",
    "NotFoundError",
    "PermissionDeniedError",
    "ResourceExhaustedError",
    "UnauthenticatedError",
    "UnavailableError",
]


class GraphmemError(Exception):
    """The base of every error. `reason` is a stable code for programs; the message names the fix, for people."""

    _status: ClassVar[str] = "INTERNAL"
    retryable: bool = False

    def __init__(self, message: str, reason: str | None = None) -> None:
        super().__init__(message)
        self.reason = reason or self._status


class InvalidArgumentError(GraphmemError, ValueError):
    """The request or a setting is wrong, whatever the store holds."""

    _status = "INVALID_ARGUMENT"


class NotFoundError(GraphmemError, LookupError):
    """A memory, entity or file that the call names does not exist."""

    _status = "NOT_FOUND"


class FailedPreconditionError(GraphmemError):
    """Something must be put right first, such as a held store or a missing model."""

    _status = "FAILED_PRECONDITION"


class ConflictError(GraphmemError):
    """Another writer came first. Read again before you retry."""

    _status = "ABORTED"


class UnauthenticatedError(GraphmemError):
    """The token is missing, unknown or revoked."""

    _status = "UNAUTHENTICATED"


class PermissionDeniedError(GraphmemError):
    """The caller may not do this."""

    _status = "PERMISSION_DENIED"


class ResourceExhaustedError(GraphmemError):
    """A limit or the disk is used up for now."""

    _status = "RESOURCE_EXHAUSTED"
    retryable = True


class UnavailableError(GraphmemError):
    """The server, or something that it needs, cannot be reached."""

    _status = "UNAVAILABLE"
    retryable = True


class DeadlineExceededError(GraphmemError):
    """The call ran out of time. A write may still have been stored; retry it with the same `request_id`."""

    _status = "DEADLINE_EXCEEDED"
    retryable = True


class CancelledError(GraphmemError):
    """The caller gave up."""

    _status = "CANCELLED"


class DataLossError(GraphmemError):
    """The ledger itself is damaged."""

    _status = "DATA_LOSS"
