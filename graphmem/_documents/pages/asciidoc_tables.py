"""The rows of an AsciiDoc table."""

import csv
import re
from typing import NamedTuple

from graphmem._documents.chunking import Line
from graphmem._documents.parsed import UnreadableFileError

# A bar may follow a span, an alignment and a style, as in `2.3+^h|`.
_CELL = re.compile(r"(?:(?<!\S)(?:(\d{1,2})?(?:\.(\d{1,2}))?([+*]))?[<^>]?(?:\.[<^>])?[adehlms]?)?(?<!\\)\|")
_REPEATED_CHARS = 200  # of a cell that covers several rows


class _Cell(NamedTuple):
    line: int | None
    texts: list[str]
    columns: int = 1
    rows: int = 1


def table_rows(body: list[Line], separator: str, options: str) -> list[tuple[int | None, list[str]]]:
    """Cells fill rows whatever the lines; the `cols` option or else the first line says how many make one."""
    if separator != "|" or re.search(r'format="?csv', options):
        comma = separator.replace("|", ",")
        return [(line.number, next(csv.reader([line.text], delimiter=comma))) for line in body if line.text.strip()]
    cells = _cells(body)
    if sum(cell.columns * cell.rows for cell in cells) > 10_000 + 10 * len(cells):
        raise UnreadableFileError(f"the table at line {body[0].number} has cells that span too far; split it")
    width = _columns(options) or sum(cell.columns for cell in cells if cell.line == cells[0].line)
    rows: list[tuple[int | None, list[str]]] = []
    spanning: dict[int, tuple[int, str]] = {}  # by column: the last row that a cell covers, and its text
    for cell in cells:
        while True:
            if not rows or len(rows[-1][1]) >= width:
                rows.append((cell.line, []))
            row = rows[-1][1]
            until, above = spanning.get(len(row), (0, ""))
            if until < len(rows):
                break
            row.append(above)
        for text in [" ".join(cell.texts).replace("\\|", "|"), *[""] * (cell.columns - 1)]:
            spanning[len(row)] = len(rows) + cell.rows - 1, text[:_REPEATED_CHARS]
            row.append(text)
    return rows


def _cells(body: list[Line]) -> list[_Cell]:
    cells: list[_Cell] = []
    for line in body:
        before, *parts = _CELL.split(line.text)
        if cells:
            cells[-1].texts.append(before)
        elif before.strip():
            cells.append(_Cell(line.number, [before]))
        for at in range(0, len(parts), 4):
            columns, rows, operator, text = parts[at : at + 4]
            if operator == "*":
                cells += [_Cell(line.number, [text])] * int(columns or 1)
            else:
                cells.append(_Cell(line.number, [text], int(columns or 1), int(rows or 1)))
    return cells


def _columns(options: str) -> int:
    found = re.search(r"""cols=(?:["']([^"']*+)|([^,]++))""", options)
    specs = re.split("[,;]", (found[1] or found[2] or "").strip()) if found else []
    if len(specs) == 1 and re.fullmatch(r"\d{1,3}", specs[0]):
        return int(specs[0])
    return sum(int(repeat[1]) if (repeat := re.match(r"\s*(\d{1,3})\*", spec)) else 1 for spec in specs)
