"""Rejoins wrapped lines. A hyphen at the end of one is either the typesetter's or part of a name."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

_WORD = re.compile(r"\w+(?:-\w+)*")
_BROKEN = re.compile(r"(?<![\w-])([\w-]*\w)[-‐]$")
_SUFFIX = re.compile(r"(?:\w{0,4}(?:[ts]ion|ment|ness|[ai]ble|bility|ture|[ae]nc[ey]|tive|ous|ly)|ing|ed|er|ity)s?")
# Words that end the names of systems far more often than they end another word.
_NAME_ENDINGS = frozenset(
    {"api", "app", "cache", "cluster", "db", "events", "gateway", "job", "prod", "proxy", "queue", "server"}
    | {"service", "staging", "svc", "team", "ui", "web", "worker"}
)


class Joiner:
    """Decides by how the rest of the document spells the word."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._words: set[str] = set()
        breaks = []
        for before, line in pairwise(["", *map(str.lower, lines)]):
            words = _WORD.findall(line)
            if words and (broken := _BROKEN.search(before)):
                breaks.append(broken[1] + words.pop(0))
            self._words.update(words[:-1] if _BROKEN.search(line) else words)
        self._parts = {part for word in self._words for part in word.split("-")}
        # Word and browsers break only at a hyphen that is there already.
        self._hyphenates = any(word in self._words for word in breaks)

    def join(self, lines: Iterable[str]) -> str:
        pieces: list[str] = []
        for line in lines:
            broken = _BROKEN.search(pieces[-1]) if pieces else None
            rest = _WORD.match(line)
            if pieces and pieces[-1].endswith("\xad"):
                pieces[-1] = pieces[-1][:-1]
            elif broken and rest and rest[0] not in ("and", "or"):  # as in "pre- and post-checks"
                pieces[-1] = pieces[-1][:-1] + ("-" if self._is_compound(broken[1], rest[0]) else "")
            elif pieces and not re.search(r"\w—$", pieces[-1]):
                pieces.append(" ")
            pieces.append(line)
        return "".join(pieces)

    def _is_compound(self, start: str, rest: str) -> bool:
        head, tail = start.lower(), rest.lower()
        if f"{head}-{tail}" in self._words or head + tail in self._words:
            return f"{head}-{tail}" in self._words
        if not (head + tail).isalpha() or (rest[0].isupper() and not start.isupper()) or tail in _NAME_ENDINGS:
            return True
        if head in self._parts and tail in self._parts:
            return True
        return not self._hyphenates and not _SUFFIX.fullmatch(tail)
