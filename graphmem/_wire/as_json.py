"""Messages as JSON: fields by their names in proto/, whole numbers as numbers, and metadata as an object."""

import json
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from graphmem._wire.chats import to_structs
from graphmem._wire.codec import JSON_FIELDS, encode, is_repeated
from graphmem.errors import InvalidArgumentError

TIMESTAMP, STRUCT = "google.protobuf.Timestamp", "google.protobuf.Struct"


def is_map(field: Any) -> bool:
    return bool(field.message_type and field.message_type.GetOptions().map_entry)


def from_json(descriptor: Any, given: Any) -> Message:
    if not isinstance(given, dict):
        raise InvalidArgumentError(f"A {descriptor.name} is a JSON object. Correct it.")
    fields = descriptor.fields_by_name
    if unknown := [name for name in given if name not in fields]:
        raise InvalidArgumentError(
            f"A {descriptor.name} has no field {unknown[0][:40]!r}. Its fields are {', '.join(fields)}.",
            "UNKNOWN_FIELD",
        )
    return encode(GetMessageClass(descriptor), **{name: _taken(fields[name], given[name]) for name in given})


def _taken(field: Any, value: Any) -> Any:
    inner = field.message_type
    if inner is None or value is None or inner.full_name == TIMESTAMP or is_map(field):
        return value
    if not is_repeated(field):
        return from_json(inner, value)
    if not isinstance(value, list):
        raise InvalidArgumentError(f"{field.name} takes a list. Wrap it in [].")
    return to_structs(value) if inner.full_name == STRUCT else [from_json(inner, each) for each in value]


def to_json(message: Message) -> dict[str, Any]:
    """Only an optional field or a message may be missing."""
    fields = (each for each in message.DESCRIPTOR.fields if not each.has_presence or message.HasField(each.name))
    return {each.name: _given(each, getattr(message, each.name)) for each in fields}


def _given(field: Any, value: Any) -> Any:
    if field.name in JSON_FIELDS:
        return json.loads(value or "{}")
    if is_map(field):
        return dict(sorted(value.items()))
    return [_one(each) for each in value] if is_repeated(field) else _one(value)


def _one(value: Any) -> Any:
    if not isinstance(value, Message):
        return value
    return MessageToDict(value) if value.DESCRIPTOR.full_name in (TIMESTAMP, STRUCT) else to_json(value)
