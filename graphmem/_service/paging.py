"""Page tokens. Each holds the last key of its page, so writes between pages shift nothing."""

import base64
import json
from typing import Any

from graphmem.errors import InvalidArgumentError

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
        if list(map(type, key)) == list(map(type, first)) and all(abs(x) < 2**63 for x in key if isinstance(x, int)):
            return key
    except (ValueError, TypeError):
        pass
    raise InvalidArgumentError("page_token is not one that this call returned. Start again without it.")
