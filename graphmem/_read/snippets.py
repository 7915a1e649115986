"""The part of a text that best matches a question."""

import re
from collections.abc import Set

from graphmem._core.terms import terms_of

_SNIPPET_CHARS = 300
_PIECE = re.compile(rf"\S(?:[^\n.!?]|[.!?](?!\s)){{0,{_SNIPPET_CHARS - 2}}}[.!?]?")


def snippet_of(text: str, terms: Set[str]) -> str:
    if len(text) <= _SNIPPET_CHARS:
        return text.strip()
    body = re.sub(r"\A\s*---\n.*?\n---\n", "", text, flags=re.DOTALL).strip() or text
    pieces = list(_PIECE.finditer(body))
    # Longer terms are rarer, which is all the weighting that a snippet needs.
    best = max(pieces, key=lambda piece: sum(map(len, terms & set(terms_of(piece[0])))))
    stop = max(piece.end() for piece in pieces if piece.end() <= best.start() + _SNIPPET_CHARS)
    return body[best.start() : stop].strip()
