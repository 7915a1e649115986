"""Sends requests on behalf of one namespace."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from google.protobuf.message import Message

from graphmem._client.transport import Transport
from graphmem._wire.codec import decode, encode

T = TypeVar("T")


@dataclass(frozen=True)
class Caller:
    transport: Transport
    namespace: str

    def call(self, request_type: type[Message], **values: object) -> Any:
        if "namespace" in request_type.DESCRIPTOR.fields_by_name:
            values["namespace"] = self.namespace
        return self.transport.call(encode(request_type, **values))

    def pages(self, request_type: type[Message], **values: object) -> Iterator[Any]:
        """The first page is fetched at once, so that a bad argument fails where it was written."""

        def from_page(response: Any) -> Iterator[Any]:
            yield response
            while response.next_page_token:
                response = self.call(request_type, **values, page_token=response.next_page_token)
                yield response

        return from_page(self.call(request_type, **values))

    def items(self, request_type: type[Message], field: str, item_type: type[T], **values: object) -> Iterator[T]:
        return (decode(item_type, item) for page in self.pages(request_type, **values) for item in getattr(page, field))
