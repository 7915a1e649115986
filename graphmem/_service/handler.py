"""What a handler is given, and how it is found."""

import typing
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, TypeVar

from google.protobuf.message import Message

from graphmem._core.access import Principal
from graphmem._core.records import Analysis
from graphmem._read.view import View
from graphmem._service.store import Store
from graphmem._write.revision import Revision


@dataclass(frozen=True)
class Call:
    store: Store
    namespace: str
    principal: Principal
    redacted: list[list[str]]  # the kinds of secret taken out of each item of a batch, or of the whole request
    prepared: Mapping[str, Analysis]  # by fingerprint; only an embedded bulk load brings any

    def view(self) -> AbstractContextManager[View]:
        return self.store.view(self.namespace)

    def revising(self, *, dry_run: bool = False) -> AbstractContextManager[Revision]:
        self.store.writer.archive_expired(self.namespace)
        return self.store.writer.revising(self.namespace, dry_run=dry_run)


Handler = Callable[[Call, Any], Message]
H = TypeVar("H", bound=Handler)

HANDLERS: dict[str, Handler] = {}


def handler(function: H) -> H:
    """Register a function for the type of its `request`."""
    HANDLERS[typing.get_type_hints(function)["request"].DESCRIPTOR.full_name] = function
    return function
