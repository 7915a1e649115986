"""What a handler is given, and how it is found."""

import typing
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, TypeVar

from google.protobuf.message import Message

from graphmem._ledger.records import Analysis
from graphmem._read.view import View, searched, viewing
from graphmem._service.audit_log import AuditLog
from graphmem._store.revision import Revision
from graphmem._store.store import Store
from graphmem._upkeep.background import Upkeep
from graphmem._wire.access import Principal
from graphmem._write.writer import Writer

T = TypeVar("T")


@dataclass(frozen=True)
class Call:
    store: Store
    writer: Writer
    upkeep: Upkeep
    audit: AuditLog
    namespace: str
    principal: Principal
    redacted: list[list[str]]  # the kinds of secret taken out of each item of a batch, or of the whole request
    prepared: Mapping[str, Analysis]  # by fingerprint; only an embedded bulk load brings any

    def view(self) -> AbstractContextManager[View]:
        return viewing(self.store, self.namespace)

    def search(self, read: Callable[[View], T], namespace: str | None = None) -> T:
        self.upkeep.catching_up.note_read(namespace or self.namespace)
        return searched(self.store, namespace or self.namespace, read)

    def revising(self, *, dry_run: bool = False) -> AbstractContextManager[Revision]:
        return self.store.revising(self.namespace, dry_run=dry_run)


Handler = Callable[[Call, Any], Message]
H = TypeVar("H", bound=Handler)

HANDLERS: dict[str, Handler] = {}


def handler(function: H) -> H:
    """Register a function for the type of its `request`."""
    HANDLERS[typing.get_type_hints(function)["request"].DESCRIPTOR.full_name] = function
    return function
