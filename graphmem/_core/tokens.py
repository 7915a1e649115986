"""Estimates tokens without a tokeniser, since we cannot know the caller's. It is built to err high."""

import re
from bisect import bisect_right

# One token for each: up to 4 lower-case letters (the first may be a capital), 2 capitals or digits, any other visible
# character or line break, and a space that no word absorbs.
_TOKEN = re.compile(r"[A-Z]?[a-z]{1,3}[a-z]?(?<![A-Z][a-z]{4})|[A-Z]{1,2}|\d{1,2}|[^ ]| (?= )", re.ASCII)
# Ids, hashes and keys split far more finely than words do.
_OPAQUE = re.compile(r"\b(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z\d]{8,}\b")
# Tokenisers learn mostly from English, and split at spellings that are rare in it.
_UN_ENGLISH = re.compile(r"[jqz]|k(?=[a-df-hj-rt-z])|aa|ii|uu|(?<=[a-z]{3})[aiou]\b")


def count_tokens(text: str) -> int:
    plain = _OPAQUE.sub(lambda match: "." * len(match[0]), text)
    further_bytes = len(text.encode()) - len(text)  # outside ASCII, a tokeniser may spend a token on each byte
    return len(_TOKEN.findall(plain)) + len(_UN_ENGLISH.findall(plain)) + further_bytes


def clipped(text: str, tokens: int) -> str:
    """The start of a text, marked with "..." if it had to be cut."""
    if count_tokens(text[: 8 * tokens + 1]) <= tokens and len(text) <= 8 * tokens:
        return text
    sizes = range(min(len(text), 8 * tokens))
    size = bisect_right(sizes, tokens - 3, key=lambda size: count_tokens(text[:size])) - 1
    return text[: max(0, size)].rstrip() + "..."
