"""The OpenAPI document, made from proto/ and its comments."""

from functools import cache
from importlib.metadata import version
from importlib.resources import files
from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from graphmem._wire.access import RULES
from graphmem._wire.as_json import STRUCT, TIMESTAMP, is_map
from graphmem._wire.codec import JSON_FIELDS, is_repeated
from graphmem._wire.methods import METHODS

Schema = dict[str, Any]

_SCALARS: dict[int, Schema] = {
    FieldDescriptor.TYPE_STRING: {"type": "string"},
    FieldDescriptor.TYPE_BOOL: {"type": "boolean"},
    FieldDescriptor.TYPE_INT64: {"type": "integer", "format": "int64"},
    FieldDescriptor.TYPE_DOUBLE: {"type": "number"},
}
_ANY_OBJECT: Schema = {"type": "object", "additionalProperties": True}
_ERROR = {
    "type": "object",
    "properties": {name: {"type": "string"} for name in ("code", "reason", "message")}
    | {"retryable": {"type": "boolean"}},
    "required": ["code", "reason", "message", "retryable"],
}
_CHILDREN = {
    ("file", 4): "message_type",
    ("file", 6): "service",
    ("message_type", 2): "field",
    ("service", 2): "method",
}


@cache
def document() -> Schema:
    schemas: dict[str, Schema] = {"Error": _ERROR}
    return {
        "openapi": "3.1.0",
        "info": {"title": "graphmem", "version": version("graphmem")},
        "paths": {f"/v1/{method.name}": {"post": _operation(method, schemas)} for method in METHODS.values()},
        "components": {"schemas": schemas, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
        "security": [{"token": []}, {}],
    }


def _operation(method: Any, schemas: dict[str, Schema]) -> Schema:
    def as_json(schema: Schema) -> Schema:
        return {"content": {"application/json": {"schema": schema}}}

    return {
        "operationId": method.name,
        "tags": [method.containing_service.name],
        "description": f"{_comments().get(method.full_name, '')} It needs the role {RULES[method.name].role}.".strip(),
        "requestBody": {"required": True, **as_json(_message(method.input_type, schemas, is_sent=True))},
        "responses": {
            "200": {"description": "Done.", **as_json(_message(method.output_type, schemas, is_sent=False))},
            "default": {"description": "Refused.", **as_json({"$ref": "#/components/schemas/Error"})},
        },
    }


def _message(descriptor: Any, schemas: dict[str, Schema], *, is_sent: bool) -> Schema:
    """A request may leave out any field, so a message that goes both ways has two schemas."""
    if descriptor.full_name in (TIMESTAMP, STRUCT):
        return {"type": "string", "format": "date-time"} if descriptor.full_name == TIMESTAMP else _ANY_OBJECT
    name = descriptor.name + "Input" * (is_sent and not descriptor.name.endswith("Request"))
    properties = {f.name: _field(f, schemas, is_sent=is_sent) | _described(f) for f in descriptor.fields}
    always = [each.name for each in descriptor.fields if not each.has_presence]
    strictness = {"additionalProperties": False} if is_sent else {"required": always}
    schemas[name] = {"type": "object", "properties": properties, **strictness, **_described(descriptor)}
    return {"$ref": f"#/components/schemas/{name}"}


def _field(field: Any, schemas: dict[str, Schema], *, is_sent: bool) -> Schema:
    if field.name in JSON_FIELDS:
        return _ANY_OBJECT
    if is_map(field):
        return {"type": "object", "additionalProperties": _SCALARS[field.message_type.fields[1].type]}
    one = _message(field.message_type, schemas, is_sent=is_sent) if field.message_type else _SCALARS[field.type]
    return {"type": "array", "items": one} if is_repeated(field) else one


def _described(descriptor: Any) -> Schema:
    return {"description": comment} if (comment := _comments().get(descriptor.full_name)) else {}


@cache
def _comments() -> dict[str, str]:
    """Generated Python has none, so `make proto` writes them beside it."""
    found = {}
    for file in FileDescriptorSet.FromString(files("graphmem.v1").joinpath("described.binpb").read_bytes()).file:
        for location in (each for each in file.source_code_info.location if each.leading_comments):
            node, kind, name = file, "file", file.package
            for number, index in zip(location.path[::2], location.path[1::2], strict=False):
                node = getattr(node, kind := _CHILDREN[kind, number])[index]
                name += f".{node.name}"
            found[name] = " ".join(location.leading_comments.split())
    return found
