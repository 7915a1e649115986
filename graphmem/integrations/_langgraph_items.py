"""How a LangGraph item is kept as a memory.

Labels and keys can be any text of any length, so they travel in the metadata, and only digests become keys and tags.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from langgraph.store.base import Item, PutOp, get_text_at_path

from graphmem._wire import limits
from graphmem.errors import InvalidArgumentError
from graphmem.types import Filter, Memory, Observation

_KIND = "langgraph"
_INDEXED = "langgraph:indexed"
_WIDE = "langgraph:wide"  # it has too many fields for the indexes to filter by
_TAGGED_DEPTH = 32  # a memory has a bounded number of tags, so the caller checks deeper prefixes itself
_SHORT_CHARS = 200  # a field of up to this length is filtered inside the indexes
_NO_TEXT = "(no text)"


def key_of(namespace: tuple[str, ...], key: str) -> str:
    return _digest([namespace, key])


def to_observation(op: PutOp, created_at: datetime | None) -> Observation:
    """`created_at` is that of the item that this one replaces."""
    try:
        encoded = json.dumps({**(op.value or {})}, allow_nan=False)
    except (TypeError, ValueError):
        raise InvalidArgumentError("A value must be a dict that JSON can hold. Convert it first.") from None
    value = json.loads(encoded)
    about = {"namespace": op.namespace, "key": op.key, "ttl": op.ttl, "created": created_at and created_at.isoformat()}
    metadata = {"langgraph": about, **_short_fields(value)}
    text = "" if op.index is False else _text_of(value, op.index)
    tags = [_digest(op.namespace[:depth]) for depth in range(min(len(op.namespace), _TAGGED_DEPTH) + 1)]
    tags += [_INDEXED] if text else []
    if len(json.dumps(metadata)) > limits.METADATA_BYTES:
        metadata, tags = {"langgraph": about}, [*tags, _WIDE]
    if len(json.dumps({**metadata, "value": value})) <= limits.METADATA_BYTES:
        metadata["value"], has_prose = value, bool(text)
    else:  # a memory's text holds far more than its metadata
        text, has_prose = json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace").decode(), False
    return Observation(
        text or _NO_TEXT,
        kind=_KIND,
        key=key_of(op.namespace, op.key),
        tags=tags,
        metadata=metadata,
        expires_at=_expiry(op.ttl),
        claims=None if has_prose else [],
    )


def to_item(memory: Memory) -> Item:
    about = memory.metadata["langgraph"]
    return Item(
        namespace=about["namespace"],
        key=about["key"],
        value=memory.metadata["value"] if "value" in memory.metadata else json.loads(memory.text),
        created_at=about["created"] or memory.occurred_at,
        updated_at=memory.last_seen_at,
    )


def renewed_expiry(memory: Memory) -> datetime | None:
    return _expiry(memory.metadata["langgraph"]["ttl"])


def narrowing(
    prefix: tuple[str, ...], wanted: Mapping[str, Any] | None = None, *, indexed: bool = False
) -> list[Filter]:
    """As much of a search as the indexes can check. Together they let through all that matches, and maybe more."""
    tags = [_digest(prefix[:_TAGGED_DEPTH]), *([_INDEXED] if indexed else [])]
    by_fields = Filter(kind=_KIND, status="active", tags=tags, metadata=_short_fields(wanted or {}))
    return [by_fields, *([Filter(kind=_KIND, status="active", tags=[*tags, _WIDE])] if by_fields.metadata else [])]


def _expiry(minutes: float | None) -> datetime | None:
    return None if minutes is None else datetime.now(UTC) + timedelta(minutes=minutes)


def _digest(labels: object) -> str:
    return "langgraph:" + hashlib.sha256(json.dumps(labels).encode()).hexdigest()[:32]


def _short_fields(value: Mapping[str, Any]) -> dict[str, Any]:
    return {f"value.{name}": v for name, v in value.items() if isinstance(v, str) and len(v) <= _SHORT_CHARS}


def _text_of(value: dict[str, Any], paths: list[str] | None) -> str:
    """What is embedded and read for facts: prose as it is, and a record as a line for each field."""
    if paths is not None and "$" not in paths:
        lines = [text for path in paths for text in get_text_at_path(value, path)]
    else:
        leaves = list(_leaves(value, ""))
        is_prose = len(leaves) == 1 and " " in leaves[0][1]
        lines = [text if is_prose else f"{name}: {text}" for name, text in leaves]
    return "\n".join(lines).replace("\0", " ").encode(errors="replace").decode().strip()


def _leaves(value: object, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for inner, each in value.items():
            yield from _leaves(each, inner)
    elif isinstance(value, list):
        for each in value:
            yield from _leaves(each, name)
    elif value is not None:
        yield name, str(value)
