"""Converts between dataclasses and protobuf messages, field by field, by name."""

import json
import numbers
import types
import typing
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import fields, is_dataclass
from datetime import UTC
from functools import cache
from typing import Any, TypeVar

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from graphmem._core.times import to_instant
from graphmem.errors import InvalidArgumentError

M = TypeVar("M", bound=Message)
T = TypeVar("T")

_TIMESTAMP = "google.protobuf.Timestamp"
_JSON_FIELDS = frozenset({"metadata", "scratch"})  # JSON text, because Struct turns 3 into 3.0
_SCALARS: dict[int, tuple[type, str]] = {
    FieldDescriptor.TYPE_STRING: (str, "a string"),
    FieldDescriptor.TYPE_BOOL: (bool, "True or False"),
    FieldDescriptor.TYPE_INT64: (numbers.Integral, "a whole number"),
    FieldDescriptor.TYPE_DOUBLE: (numbers.Real, "a number"),
}


def encode(message_type: type[M], source: object = None, /, **values: object) -> M:
    """Build a message from a dataclass, keyword values, or both. None leaves a field unset."""
    message = message_type()
    _fill(message, {**(vars(source) if source is not None else {}), **values})
    return message


def decode(result_type: type[T], message: Message) -> T:
    readers = _readers(typing.cast(Hashable, result_type), message.DESCRIPTOR)
    return result_type(**{name: read(message) for name, read in readers})


def field(message: Message, name: str) -> Any:
    """An optional scalar or time, or None if it is unset."""
    if not message.HasField(name):
        return None
    value = getattr(message, name)
    if not isinstance(value, Message):
        return value
    try:
        return typing.cast(Any, value).ToDatetime(UTC)
    except (ValueError, OverflowError):
        raise InvalidArgumentError(f"{name} is not a valid time. Correct it.") from None


def _fill(message: Message, values: Mapping[str, object]) -> None:
    descriptors = message.DESCRIPTOR.fields_by_name
    for name, value in values.items():
        if value is None or (type(value) is tuple and not value):
            continue
        try:
            _writer(descriptors[name])(message, value)
        except InvalidArgumentError:
            raise
        except UnicodeError:
            raise InvalidArgumentError(f"{name} holds half of a Unicode character. Remove it.") from None
        except (ValueError, OverflowError):
            raise InvalidArgumentError(f"{name} is out of range, or is not valid Unicode. Correct it.") from None


@cache
def _writer(descriptor: Any) -> Callable[[Any, Any], None]:
    name, inner = descriptor.name, descriptor.message_type
    if name in _JSON_FIELDS:
        return lambda message, value: setattr(message, name, _to_json(value, name))
    if inner is None and _is_repeated(descriptor):
        return lambda message, value: getattr(message, name).extend(_scalar(x, descriptor) for x in _items(value, name))
    if inner is None:
        return lambda message, value: setattr(message, name, _scalar(value, descriptor))
    if inner.GetOptions().map_entry:
        return lambda message, value: getattr(message, name).update(value)
    if inner.full_name == _TIMESTAMP:
        return lambda message, value: getattr(message, name).FromDatetime(to_instant(value, name).astimezone(UTC))

    def write_nested(message: Any, value: Any) -> None:
        for item in _items(value, name) if _is_repeated(descriptor) else [value]:
            target = getattr(message, name).add() if _is_repeated(descriptor) else getattr(message, name)
            target.SetInParent()
            if isinstance(item, Message):
                target.CopyFrom(item)
            elif is_dataclass(item) and vars(item).keys() <= set(inner.fields_by_name):
                _fill(target, vars(item))
            else:
                raise InvalidArgumentError(f"{name} takes graphmem.{inner.name}, not {type(item).__name__}.")

    return write_nested


def _is_repeated(descriptor: Any) -> bool:
    # protobuf 7 dropped `label`, and protobuf 5 lacks `is_repeated`.
    return bool(descriptor.is_repeated if hasattr(descriptor, "is_repeated") else descriptor.label == 3)


def _scalar(value: Any, descriptor: Any) -> Any:
    wanted, words = _SCALARS[descriptor.type]
    if not isinstance(value, wanted) or (isinstance(value, bool) and wanted is not bool):
        raise InvalidArgumentError(f"{descriptor.name} takes {words}, not {type(value).__name__}.")
    return value


def _items(value: object, name: str) -> Iterable[Any]:
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        raise InvalidArgumentError(f"{name} takes a list, not {type(value).__name__}. Wrap it in [].")
    return value


def _to_json(value: object, name: str) -> str:
    try:
        if isinstance(value, Mapping):
            return json.dumps(dict(value), allow_nan=False, ensure_ascii=False)
    except (TypeError, ValueError, RecursionError):
        pass
    raise InvalidArgumentError(f"{name} must be a dict of JSON values: strings, finite numbers, lists and dicts.")


def _from_json(text: str, name: str) -> Any:
    try:
        value = json.loads(text or "{}")
        _to_json(value, name).encode()
    except (ValueError, RecursionError):
        raise InvalidArgumentError(f"{name} must be a JSON object. Correct it.") from None
    return value


@cache
def _readers(result_type: Any, descriptor: Any) -> list[tuple[str, Callable[[Any], Any]]]:
    hints = typing.get_type_hints(result_type)
    return [(f.name, _reader(hints[f.name], descriptor.fields_by_name[f.name])) for f in fields(result_type)]


def _reader(hint: Any, descriptor: Any) -> Callable[[Any], Any]:
    name, inner = descriptor.name, descriptor.message_type
    if name in _JSON_FIELDS:
        return lambda message: _from_json(getattr(message, name), name)
    if inner is not None and inner.GetOptions().map_entry:
        return lambda message: dict(sorted(getattr(message, name).items()))
    if inner is None and _is_repeated(descriptor):
        return lambda message: tuple(getattr(message, name))
    if inner is None and not descriptor.has_presence:
        return lambda message: getattr(message, name)
    if inner is None or inner.full_name == _TIMESTAMP:
        return lambda message: field(message, name)
    nested = _dataclass_in(hint)
    if _is_repeated(descriptor):
        return lambda message: tuple(decode(nested, item) for item in getattr(message, name))
    return lambda message: decode(nested, getattr(message, name)) if message.HasField(name) else None


def _dataclass_in(hint: Any) -> Any:
    while isinstance(hint, types.GenericAlias) or not is_dataclass(hint):
        hint = typing.get_args(hint)[0]
    return hint
