"""Writes blocks of Markdown whose lines remember where they stood in a file of another format."""

import re
from collections.abc import Sequence

from graphmem._documents.chunking import Line

INCLUDES_WARNING = "the files that it includes were not read; ingest them too"
_OPENS_BLOCK = re.compile(r"#{1,6}(?:\s|$)|```|~~~|<!--")


def heading(number: int | None, level: int, text: str) -> list[Line]:
    return [Line(number, f"{'#' * min(level, 6)} {' '.join(text.split())}")]


def prose(line: Line) -> Line:
    """Text that means nothing in its own format must not open a heading or a listing in Markdown."""
    return line._replace(text="\\" + line.text) if _OPENS_BLOCK.match(line.text) else line


def fenced(number: int | None, language: str, code: Sequence[Line]) -> list[Line]:
    longest = max((len(run) for line in code for run in re.findall("`{3,}", line.text)), default=2)
    fence = "`" * (longest + 1)
    return [
        Line(number, fence + re.split(r"[^\w+#-]", language)[0]),
        *code,
        Line(code[-1].number if code else number, fence),
    ]


def table(rows: Sequence[tuple[int | None, Sequence[str]]]) -> list[Line]:
    """From (line number, cells), of which the first is the header."""
    lines = [
        Line(number, "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in cells) + " |")
        for number, cells in rows
    ]
    return [lines[0], Line(rows[0][0], "|" + " --- |" * len(rows[0][1])), *lines[1:]] if rows else []


def indented(lines: Sequence[Line], width: int) -> list[Line]:
    return [line._replace(text=" " * width + line.text) if line.text else line for line in lines]
