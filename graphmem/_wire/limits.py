"""The bounds on one request, set well above real use."""

from graphmem.errors import InvalidArgumentError

TEXT_BYTES = 1_000_000
QUERY_CHARS = 20_000
NAME_CHARS = 1_000  # a key, tag, title, source or entity name
METADATA_BYTES = 64_000
TAGS = 100
CLAIMS = 10_000
BATCH = 1_000
HITS = 1_000
HOPS = 50
NAMESPACES = 16  # that one recall spans
BUDGET = 10_000_000
ANSWERS = 5_000
MESSAGE_BYTES = 64 * 2**20
KEEPALIVE_SECONDS = 10  # between a client's pings, which a server must allow


def at_most(size: int, limit: int, what: str, fix: str = "Send less.") -> None:
    if size > limit:
        raise InvalidArgumentError(f"{what} is {size:,}, over the limit of {limit:,}. {fix}", "LIMIT_EXCEEDED")


def within(value: int, least: int, most: int, name: str) -> int:
    if not least <= value <= most:
        raise InvalidArgumentError(f"{name} must be from {least} to {most:,}, not {value}.", "LIMIT_EXCEEDED")
    return value
