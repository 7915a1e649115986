"""Rows, and what the names of their columns mean."""

import html
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from graphmem._documents.parsed import UnreadableFileError

_NO_VALUE = frozenset({"", "-", "--", "–", "—", "?", "n/a", "#n/a", "none", "null", "nan", "nat", "\\n"})


class Row(NamedTuple):
    line: int
    values: Mapping[str, Any]  # by the column's name as it was written


class Roles:
    """The names that each role goes by, the likeliest first."""

    def __init__(self, **names: str) -> None:
        self._ranked = {
            name: (rank, role) for role, listed in names.items() for rank, name in enumerate(listed.split())
        }

    def of(self, column: str) -> str | None:
        found = self._ranked.get(plain_name(column))
        return found[1] if found else None

    def choose(self, columns: Iterable[str]) -> dict[str, str]:
        """The likeliest column for each role that has one."""
        chosen: dict[str, str] = {}
        for column in sorted(filter(self.of, columns), key=lambda column: self._ranked[plain_name(column)]):
            chosen.setdefault(self._ranked[plain_name(column)][1], column)
        return chosen


@lru_cache(1_024)
def plain_name(column: str) -> str:
    """`Occurred At`, `occurredAt` and `occurred_at (UTC)` are one name."""
    return re.sub(r"\([^()]*\)|[\W_]", "", column.casefold())


def is_blank(value: object) -> bool:
    """Whether a value is missing, or is what people and exports write for a missing one."""
    return value is None or (isinstance(value, str) and (value.strip().casefold() in _NO_VALUE or is_error(value)))


def is_error(cell: str) -> bool:
    """What a spreadsheet shows for a formula that failed."""
    return re.fullmatch(r"\s*(?:#[A-Z][A-Z/0_]{2,12}[!?]|#{3,}|Err:\d{3})\s*", cell) is not None


def unmarked(cell: str) -> str:
    """Without the Markdown or HTML that it was pasted with."""
    cell = re.sub(
        r"\[([^\[\]]+)\]\([^()]*\)|</?[a-z]{1,6}(?: [^<>]*)?>", r"\1", html.unescape(cell) if ";" in cell else cell
    )
    return re.sub(r"(?<!\w)(\*{1,3}|__?|`)(?=\S)(.+?)(?<=\S)\1(?!\w)", r"\2", cell)


def several(cell: str) -> list[str]:
    """The values of one cell: `a, b`, `a; b`, `a|b`, one on each line, or a list that a script printed."""
    cell = html.unescape(cell).strip() if ";" in cell else cell.strip()
    if cell[:1] + cell[-1:] in ("[]", "{}"):
        cell = cell[1:-1]
    # A comma within brackets belongs to a remark.
    parts = (part.strip().strip("\"'") for part in re.findall(r"(?:\([^()]*\)|[^,;|\n])+", cell))
    return list(dict.fromkeys(part for part in parts if not is_blank(part)))


def unfenced(text: str) -> str:
    """Without the code fence that text copied from a chat or a page comes in. Lines keep their numbers."""
    fenced = re.fullmatch(r"(\s*)```\w*(\n.*\n)```\s*", text, re.DOTALL)
    return fenced[1] + fenced[2] if fenced else text


def broken(line: int, problem: str) -> UnreadableFileError:
    return UnreadableFileError(f"line {line}: {problem}")
