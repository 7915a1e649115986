"""Graph and vector memory for AI agents. Whatever starts with an underscore is private, and may change."""

from importlib import import_module as _import_module
from types import ModuleType as _ModuleType

from graphmem._client.client import Client
from graphmem._open import connect, open
from graphmem.errors import (
    CancelledError,
    ConflictError,
    DataLossError,
    DeadlineExceededError,
    FailedPreconditionError,
    GraphmemError,
    InvalidArgumentError,
    NotFoundError,
    PermissionDeniedError,
    ResourceExhaustedError,
    UnauthenticatedError,
    UnavailableError,
)
from graphmem.types import (
    Answer,
    Change,
    Claim,
    Context,
    Entity,
    Event,
    Evidence,
    Fact,
    Filter,
    Forgotten,
    Hit,
    IngestedFile,
    IngestProgress,
    IngestReport,
    Maintenance,
    Memory,
    MergeSuggestion,
    Observation,
    Plan,
    Recall,
    Reextracted,
    Remembered,
    Snapshot,
    Status,
    Subgraph,
    Thread,
    ThreadInfo,
    When,
)

__all__ = [
    "Answer",
    "CancelledError",
    "Change",
    "Claim",
    "Client",
    "ConflictError",
    "Context",
    "DataLossError",
    "DeadlineExceededError",
    "Entity",
    "Event",
    "Evidence",
    "Fact",
    "FailedPreconditionError",
    "Filter",
    "Forgotten",
    "GraphmemError",
    "Hit",
    "IngestProgress",
    "IngestReport",
    "IngestedFile",
    "InvalidArgumentError",
    "Maintenance",
    "Memory",
    "MergeSuggestion",
    "NotFoundError",
    "Observation",
    "PermissionDeniedError",
    "Plan",
    "Recall",
    "Reextracted",
    "Remembered",
    "ResourceExhaustedError",
    "Snapshot",
    "Status",
    "Subgraph",
    "Thread",
    "ThreadInfo",
    "UnauthenticatedError",
    "UnavailableError",
    "When",
    "connect",
    "open",
]


def __getattr__(name: str) -> _ModuleType:
    if name == "aio":  # so that `import graphmem` is enough, without everyone paying for asyncio
        return _import_module(f"graphmem.{name}")
    raise AttributeError(f"module 'graphmem' has no attribute {name!r}")
