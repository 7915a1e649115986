"""The part of a text that best matches a question."""

import re
from collections.abc import Set

from graphmem._text.steps import has_numbered_steps
from graphmem._text.terms import terms_of

_SNIPPET_CHARS = 300
_PROCEDURE_CHARS = 4_000
_PIECE = re.compile(rf"\S(?:[^\n.!?]|[.!?](?!\s)){{0,{_SNIPPET_CHARS - 2}}}[.!?]?")
_FRONT_MATTER = re.compile(r"\A\s*---\n.*?\n---\n", re.DOTALL)
_SENTENCE_BREAK = re.compile(r"[.!?]\s+|\n")


def snippet_of(text: str, terms: Set[str]) -> str:
    if len(text) <= _SNIPPET_CHARS:
        return text.strip()
    body = _FRONT_MATTER.sub("", text).strip() or text
    if len(body) <= _PROCEDURE_CHARS and has_numbered_steps(body):
        return body  # half of a procedure is worse than none
    pieces = list(_PIECE.finditer(body))
    # Longer terms are rarer, which is all the weighting that a snippet needs.
    best = max(pieces, key=lambda piece: sum(map(len, terms & set(terms_of(piece[0])))))
    stop = max(piece.end() for piece in pieces if piece.end() <= best.start() + _SNIPPET_CHARS)
    return body[best.start() : stop].strip()


def sentence_naming(text: str, name: str) -> tuple[str, int]:
    """The first sentence with a name in it, or else with its longest word, and the number of lines before that."""
    forms = (name, *sorted(name.split(), key=len, reverse=True))
    at = next((found for form in forms if (found := text.find(form)) >= 0), 0)
    earliest = max(0, at - _SNIPPET_CHARS)
    start = max((found.end() for found in _SENTENCE_BREAK.finditer(text, earliest, at)), default=earliest)
    end = _SENTENCE_BREAK.search(text, at + len(name), at + _SNIPPET_CHARS)
    return text[start : end.end() if end else at + _SNIPPET_CHARS].strip(), text.count("\n", 0, start)
