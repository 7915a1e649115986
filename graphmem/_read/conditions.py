"""The operators of a filter on metadata, which are MongoDB's."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

from graphmem.errors import InvalidArgumentError

Test = Callable[[Mapping[str, Any]], bool]

_ORDERS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}
_DEEPEST = 20
_MISSING = object()


def has_operators(name: str, value: Any) -> bool:
    return any(key.startswith("$") for key in (name, *(value if isinstance(value, dict) else ())))


def compiled(conditions: Any, depth: int = 0) -> Test:
    if not isinstance(conditions, dict) or not conditions or depth > _DEEPEST:
        raise _bad(f"$not takes one dict of conditions, and $and and $or a list of them, at most {_DEEPEST} deep")
    tests = [_test(name, wanted, depth + 1) for name, wanted in conditions.items()]
    return lambda metadata: all(test(metadata) for test in tests)


def _test(name: str, wanted: Any, depth: int) -> Test:
    if name == "$not":
        inner = compiled(wanted, depth)
        return lambda metadata: not inner(metadata)
    if name in ("$and", "$or"):
        parts = [compiled(each, depth) for each in (wanted if isinstance(wanted, list) and wanted else [None])]
        return lambda metadata: (all if name == "$and" else any)(part(metadata) for part in parts)
    if name.startswith("$"):
        raise _bad("conditions are joined by $and, $or and $not")
    check = _on_value(wanted, depth)
    return lambda metadata: check(metadata.get(name, _MISSING))


def _on_value(wanted: Any, depth: int) -> Callable[[Any], bool]:
    if depth > _DEEPEST:
        raise _bad(f"conditions go at most {_DEEPEST} deep")
    operators = wanted if has_operators("", wanted) else {"$eq": wanted}
    checks = [_check(name, operand, depth) for name, operand in operators.items()]
    return lambda value: all(check(value) for check in checks)


def _check(name: str, operand: Any, depth: int) -> Callable[[Any], bool]:
    if name in ("$not", "$ne", "$nin"):
        opposite = _on_value(operand if name == "$not" else {"$eq" if name == "$ne" else "$in": operand}, depth + 1)
        return lambda value: not opposite(value)
    if name == "$eq":
        return lambda value: _are_equal(value, operand)
    if name == "$in" and isinstance(operand, list):
        return lambda value: any(_are_equal(own, each) for own in _with_items(value) for each in operand)
    if name == "$exists" and isinstance(operand, bool):
        return lambda value: (value is not _MISSING) == operand
    if name in _ORDERS and _sort_of(operand):
        return lambda value: _sort_of(value) == _sort_of(operand) and _ORDERS[name](value, operand)
    raise _bad(
        "a key takes $eq, $ne or $not; $in or $nin with a list; $exists with true or false; or $gt, $gte, $lt or "
        "$lte with a number or a string"
    )


def _with_items(value: Any) -> list[Any]:
    return [value, *value] if isinstance(value, list) else [value]


def _are_equal(value: Any, other: Any) -> bool:
    return bool(value == other) and isinstance(value, bool) == isinstance(other, bool)


def _sort_of(value: Any) -> type | None:
    return {int: float, float: float, str: str}.get(type(value))


def _bad(rule: str) -> InvalidArgumentError:
    return InvalidArgumentError(f"In a filter's metadata, {rule}. Correct it.")
