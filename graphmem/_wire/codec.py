"""Converts between dataclasses and protobuf messages, field by field, by name."""

import json
import numbers
import types
import typing
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import fields, is_dataclass
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from typing import Any, TypeVar

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from graphmem._wire.times import to_instant
from graphmem.errors import InvalidArgumentError

M = TypeVar("M", bound=Message)
T = TypeVar("T")

_TIMESTAMP = "google.protobuf.Timestamp"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
JSON_FIELDS = frozenset({"metadata", "scratch"})  # JSON text, because Struct turns 3 into 3.0
_FROM_JSON = frozenset({"PathQuery", "Route", "Step", "ReadName", "ReadClaim"})  # models write these, as dicts
_SCALARS: dict[int, tuple[type, type, str]] = {
    FieldDescriptor.TYPE_STRING: (str, str, "a string"),
    FieldDescriptor.TYPE_BOOL: (bool, bool, "True or False"),
    FieldDescriptor.TYPE_INT64: (int, numbers.Integral, "a whole number"),
    FieldDescriptor.TYPE_DOUBLE: (float, numbers.Real, "a number"),
}


def encode(message_type: type[M], source: object = None, /, **values: object) -> M:
    """Build a message from a dataclass, keyword values, or both. None leaves a field unset."""
    return message_type(
        **_arguments(message_type.DESCRIPTOR, {**vars(source), **values} if source is not None else values)
    )


def decode(result_type: type[T], message: Message) -> T:
    unset, readers, containers = _plan(typing.cast(Hashable, result_type), message.DESCRIPTOR)
    # Results are plain data, and a frozen dataclass's own __init__ would take most of the time here.
    result = object.__new__(result_type)
    values = vars(result)
    values.update(unset)
    for name in containers:
        values[name] = {}
    for descriptor, value in message.ListFields():
        if (name := descriptor.name) in readers:
            values[name] = read(value) if (read := readers[name]) else value
    return result


def field(message: Message, name: str) -> Any:
    """An optional scalar or time, or None if it is unset."""
    if not message.HasField(name):
        return None
    value = getattr(message, name)
    return _from_timestamp(value, name) if isinstance(value, Message) else value


def _arguments(descriptor: Any, values: Mapping[str, object]) -> dict[str, object]:
    """What a message's constructor takes. Given all at once, it fills the nested messages in native code."""
    writers = _writers(descriptor)
    given = ((name, value) for name, value in values.items() if value is not None)
    return {name: writers[name](value) for name, value in given if type(value) is not tuple or value}


@cache
def _writers(descriptor: Any) -> dict[str, Callable[[Any], object]]:
    return {each.name: _writer(each) for each in descriptor.fields}


def _writer(descriptor: Any) -> Callable[[Any], object]:
    name, inner = descriptor.name, descriptor.message_type
    one: Callable[[Any], object]
    if name in JSON_FIELDS:
        return lambda value: _checked_text(_to_json(value, name), name)
    if inner is None:
        one = _scalar_writer(descriptor)
    elif inner.GetOptions().map_entry:
        return partial(_to_map, name, *map(_scalar_writer, inner.fields))
    else:
        one = partial(_to_timestamp, name) if inner.full_name == _TIMESTAMP else partial(_nested, name, inner)
    return (lambda value: list(map(one, _items(value, name)))) if is_repeated(descriptor) else one


def _to_map(name: str, key: Callable[[Any], object], value: Callable[[Any], object], given: object) -> object:
    if not isinstance(given, Mapping):
        raise InvalidArgumentError(f"{name} takes a dict, not {type(given).__name__}.")
    return {key(each): value(given[each]) for each in given}


def _nested(name: str, descriptor: Any, item: Any) -> object:
    if isinstance(item, Message):
        return item
    if isinstance(item, Mapping) and descriptor.name in _FROM_JSON:
        if unknown := sorted(map(str, item.keys() - _writers(descriptor).keys())):
            known = ", ".join(_writers(descriptor))
            raise InvalidArgumentError(f"A {descriptor.name} has no field {unknown[0][:40]}. Its fields are {known}.")
        return _arguments(descriptor, item)
    if not is_dataclass(item) or not vars(item).keys() <= _writers(descriptor).keys():
        raise InvalidArgumentError(f"{name} takes graphmem.{descriptor.name}, not {type(item).__name__}.")
    return _arguments(descriptor, vars(item))


def is_repeated(descriptor: Any) -> bool:
    # protobuf 7 dropped `label`, and protobuf 5 lacks `is_repeated`.
    return bool(descriptor.is_repeated if hasattr(descriptor, "is_repeated") else descriptor.label == 3)


def _scalar_writer(descriptor: Any) -> Callable[[Any], object]:
    name, (usual, wanted, words) = descriptor.name, _SCALARS[descriptor.type]

    def checked(value: Any) -> object:
        if type(value) is not usual and (not isinstance(value, wanted) or isinstance(value, bool)):
            raise InvalidArgumentError(f"{name} takes {words}, not {type(value).__name__}.")
        if isinstance(value, str):
            return value if value.isascii() else _checked_text(value, name)
        number: Any = value
        if type(value) is not float and not -(2**63) <= number < 2**63:
            raise InvalidArgumentError(f"{name} is out of range. Correct it.")
        return usual(value)

    return checked


def _checked_text(text: str, name: str) -> str:
    try:
        text.encode()
    except UnicodeError:
        raise InvalidArgumentError(f"{name} holds half of a Unicode character. Remove it.") from None
    return text


def _to_timestamp(name: str, value: Any) -> dict[str, int]:
    try:
        since = to_instant(value, name).astimezone(UTC) - _EPOCH
    except InvalidArgumentError:
        raise
    except (ValueError, OverflowError):
        raise InvalidArgumentError(f"{name} is out of range. Correct it.") from None
    return {"seconds": since.days * 86_400 + since.seconds, "nanos": since.microseconds * 1_000}


def _from_timestamp(value: Any, name: str) -> datetime:
    try:
        if 0 <= value.nanos < 10**9:
            return _EPOCH + timedelta(0, value.seconds, value.nanos // 1_000)
    except OverflowError:
        pass
    raise InvalidArgumentError(f"{name} is not a valid time. Correct it.")


def _items(value: object, name: str) -> Iterable[Any]:
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        raise InvalidArgumentError(f"{name} takes a list, not {type(value).__name__}. Wrap it in [].")
    return value


def _to_json(value: object, name: str) -> str:
    try:
        if isinstance(value, Mapping):
            return json.dumps(dict(value), allow_nan=False, ensure_ascii=False) if value else "{}"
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


_Reader = Callable[[Any], Any] | None  # None takes the value as it is


@cache
def _plan(result_type: Any, descriptor: Any) -> tuple[dict[str, Any], dict[str, _Reader], list[str]]:
    """Each field's value when it is unset, its reader when it is set, and the fields that need a dict of their own."""
    hints = typing.get_type_hints(result_type)
    own = {each.name: descriptor.fields_by_name[each.name] for each in fields(result_type)}
    unset = {n: () if is_repeated(d) else None if d.has_presence else d.default_value for n, d in own.items()}
    containers = [
        n for n, d in own.items() if n in JSON_FIELDS or (d.message_type and d.message_type.GetOptions().map_entry)
    ]
    return unset, {name: _reader(hints[name], each) for name, each in own.items()}, containers


def _reader(hint: Any, descriptor: Any) -> _Reader:
    name, inner = descriptor.name, descriptor.message_type
    if name in JSON_FIELDS:
        return lambda text: {} if text == "{}" else _from_json(text, name)
    if inner is None:
        return tuple if is_repeated(descriptor) else None
    if inner.GetOptions().map_entry:
        return lambda value: dict(sorted(value.items()))
    if inner.full_name == _TIMESTAMP:
        return lambda value: _from_timestamp(value, name)
    one = partial(decode, _dataclass_in(hint))
    return (lambda value: tuple(map(one, value))) if is_repeated(descriptor) else one


def _dataclass_in(hint: Any) -> Any:
    while isinstance(hint, types.GenericAlias) or not is_dataclass(hint):
        hint = typing.get_args(hint)[0]
    return hint
