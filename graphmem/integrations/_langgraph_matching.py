"""LangGraph's filters on values, and its conditions on namespaces."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

from langgraph.store.base import MatchCondition

from graphmem.errors import InvalidArgumentError

_OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "$eq": operator.eq,
    "$ne": operator.ne,
    "$gt": operator.gt,
    "$gte": operator.ge,
    "$lt": operator.lt,
    "$lte": operator.le,
}


def value_matches(value: Mapping[str, Any], wanted: Mapping[str, Any]) -> bool:
    return all(_field_matches(value.get(name), each) for name, each in wanted.items())


def namespace_matches(namespace: tuple[str, ...], condition: MatchCondition) -> bool:
    path = condition.path
    if len(path) > len(namespace):
        return False
    start = 0 if condition.match_type == "prefix" else len(namespace) - len(path)
    return all(wanted in ("*", label) for wanted, label in zip(path, namespace[start:], strict=False))


def _field_matches(field: object, wanted: object) -> bool:
    if isinstance(wanted, Mapping):
        if any(str(name).startswith("$") for name in wanted):
            return all(_compares(field, name, operand) for name, operand in wanted.items())
        return isinstance(field, Mapping) and value_matches(field, wanted)
    if isinstance(wanted, list | tuple):
        return isinstance(field, list) and len(field) == len(wanted) and all(map(_field_matches, field, wanted))
    return field == wanted


def _compares(field: object, name: str, operand: object) -> bool:
    if name not in _OPERATORS:
        raise InvalidArgumentError(f"A filter has no operator {name}. Use one of {', '.join(_OPERATORS)}.")
    try:
        return _OPERATORS[name](field, operand)
    except TypeError:  # the field is missing, or of another type
        return False
