"""Counts tokens so as to err high, since we cannot know the caller's tokeniser."""

import math
from bisect import bisect_right
from functools import cache
from typing import Any

from graphmem._models.bases import missing_model
from graphmem._models.hub import hub_file

# GPT-2 has a smaller vocabulary than today's models, and spends more on code and on every other language.
_TOKENIZER = "openai-community/gpt2", "607a30d783dfa663caf39e06633721c8d4cfcd7e"
_MARGIN = 1.2


def count_tokens(text: str) -> int:
    return math.ceil(_MARGIN * len(_tokenizer().encode(text, add_special_tokens=False).ids)) if text else 0


@cache
def _tokenizer() -> Any:
    from tokenizers import Tokenizer

    with missing_model(_TOKENIZER[0]):
        return Tokenizer.from_file(str(hub_file(*_TOKENIZER, "tokenizer.json")))


def clipped(text: str, tokens: int) -> str:
    """The start of a text, marked with "..." if it had to be cut."""
    if count_tokens(text[: 8 * tokens + 1]) <= tokens and len(text) <= 8 * tokens:
        return text
    sizes = range(min(len(text), 8 * tokens))
    size = bisect_right(sizes, tokens - 3, key=lambda size: count_tokens(text[:size])) - 1
    return text[: max(0, size)].rstrip() + "..."
