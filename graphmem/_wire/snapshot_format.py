"""The lines of a snapshot. docs/snapshots.md describes them. A later version must go on reading these."""

import json
from collections.abc import Callable
from dataclasses import asdict, is_dataclass
from datetime import datetime
from functools import cache
from types import UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

from graphmem.errors import FailedPreconditionError

VERSION = 3


def too_new(version: object) -> FailedPreconditionError:
    return FailedPreconditionError(
        f"This snapshot has version {version}, and this graphmem reads up to {VERSION}. Upgrade graphmem.",
        "SNAPSHOT_TOO_NEW",
    )


def to_line(type_: str, /, **fields: object) -> str:
    return json.dumps({"type": type_, **fields}, ensure_ascii=False, default=_plain)


def with_times(fields: dict[str, Any]) -> dict[str, Any]:
    """Turn the times of one decoded object back into datetimes."""
    return {
        name: datetime.fromisoformat(value) if value and _is_time(name) else value for name, value in fields.items()
    }


def check_types(*instances: object) -> None:
    """Raises `TypeError` for a dataclass that was built from a line with, say, a word in place of a number."""
    for instance in instances:
        hints = {name: hint for name, hint in _hints(type(instance)).items() if name != "_"}
        for name, hint in hints.items():
            if not _conforms(getattr(instance, name), hint):
                raise TypeError(name)


_hints: Callable[[type], dict[str, Any]] = cache(get_type_hints)


def _conforms(value: Any, hint: Any) -> bool:
    if isinstance(hint, UnionType):
        return any(_conforms(value, each) for each in get_args(hint))
    if get_origin(hint) is Literal:
        return value in get_args(hint)
    if get_origin(hint) is tuple:
        return isinstance(value, tuple | list) and all(_conforms(each, get_args(hint)[0]) for each in value)
    if hint in (int, float):
        return isinstance(value, int | hint) and abs(value) < 2**63  # which NaN is not
    if isinstance(value, datetime) and value.tzinfo is None:
        return False
    return isinstance(value, get_origin(hint) or hint)


def _is_time(name: str) -> bool:
    return name in ("at", "valid_from", "valid_to") or name.endswith("_at")


def _plain(value: Any) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    raise TypeError(type(value).__name__)
