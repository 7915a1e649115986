"""The lines of a snapshot. docs/snapshots.md describes them. A later version must go on reading these."""

import json
from dataclasses import asdict, is_dataclass
from datetime import datetime
from typing import Any

VERSION = 1


def to_line(type_: str, /, **fields: object) -> str:
    return json.dumps({"type": type_, **fields}, ensure_ascii=False, default=_plain)


def with_times(fields: dict[str, Any]) -> dict[str, Any]:
    """Turn the times of one decoded object back into datetimes."""
    return {
        name: datetime.fromisoformat(value) if value and _is_time(name) else value for name, value in fields.items()
    }


def _is_time(name: str) -> bool:
    return name in ("at", "valid_from", "valid_to") or name.endswith("_at")


def _plain(value: Any) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    raise TypeError(type(value).__name__)
