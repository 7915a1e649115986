"""Page tokens. Each holds the last key of its page, so writes between pages shift nothing."""

import base64
import json
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any, TypeVar

from graphmem.errors import InvalidArgumentError

T = TypeVar("T")

PAGE_ITEMS = 500
PAGE_BYTES = 3_000_000  # under the 4 MiB that a stock gRPC client accepts


def page_token(*key: int | str) -> str:
    return base64.urlsafe_b64encode(json.dumps(key).encode()).decode()


def key_in(token: str, *first: int | str) -> tuple[Any, ...]:
    """`first` is the key that comes before every item, and so also shows the key's types."""
    if not token:
        return first
    try:
        key = tuple(json.loads(base64.urlsafe_b64decode(token)))
        json.dumps(key, ensure_ascii=False).encode()  # a lone surrogate would fail in the ledger
        if list(map(type, key)) == list(map(type, first)) and all(abs(x) < 2**63 for x in key if isinstance(x, int)):
            return key
    except (ValueError, TypeError):
        pass
    raise InvalidArgumentError("page_token is not one that this call returned. Start again without it.")


def fitting(items: Sequence[T], text_of: Callable[[T], str]) -> Sequence[T]:
    """As many items as fit in a response, and at least one."""
    sizes = accumulate(len(text_of(item).encode()) for item in items)
    return items[: max(1, sum(size <= PAGE_BYTES for size in sizes))]
