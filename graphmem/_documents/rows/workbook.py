"""Excel files, by openpyxl. A sheet is read as its CSV would be, or else as a table in a page."""

import csv
import io
import warnings
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, time
from itertools import accumulate
from typing import Any

import openpyxl

from graphmem._documents.chunking import chunk_lines
from graphmem._documents.packages import opened
from graphmem._documents.pages.markdown_lines import table as as_table
from graphmem._documents.parsed import Chunk, OtherContentError, Parsed, UnreadableFileError
from graphmem._documents.rows import table
from graphmem._documents.rows.columns import plain_name
from graphmem._documents.rows.observations import SURE_TEXT

_ROWS_IN_A_CHUNK = 15
_MOST_CELLS = 2_000_000

Rows = list[list[str]]


def read(content: bytes, name: str) -> Parsed:
    opened(content, "xl/", "workbook")
    with warnings.catch_warnings(action="ignore"):  # about what it could not write back
        book = openpyxl.load_workbook(io.BytesIO(content), data_only=True, rich_text=True, keep_links=False)
    chunks, told = list[Chunk](), list[str]()
    for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
        rows = _values(sheet)
        try:
            parsed = _as_csv(rows, f"{sheet.title} {name}") if any(map(any, rows)) else Parsed([])
        except OtherContentError:
            parsed = Parsed(list(_as_page(rows, name)))
        chunks += [replace(chunk, headings=(sheet.title,)) for chunk in parsed.chunks]
        told += parsed.warnings
    return Parsed(chunks, warnings=tuple(told))


def _values(sheet: Any) -> Rows:
    """A merged cell is repeated down its rows, so that each reads alone."""
    filled = {place: text for place, cell in sheet._cells.items() if (text := _shown(cell))}
    height, width = (max((place[side] for place in filled), default=0) for side in (0, 1))
    if height * width > _MOST_CELLS:
        raise UnreadableFileError(f"too large: a sheet spans over {_MOST_CELLS:,} cells; split it")
    for merged in sheet.merged_cells.ranges:
        rows = range(merged.min_row, min(merged.max_row, height) + 1)
        filled |= {(row, merged.min_col): filled.get((merged.min_row, merged.min_col), "") for row in rows}
    return [[filled.get((row + 1, column + 1), "") for column in range(width)] for row in range(height)]


def _shown(cell: Any) -> str:
    """What is struck out is left out."""
    value = cell.value
    if isinstance(value, list):
        fonts = [getattr(part, "font", cell.font) for part in value]
        kept = (
            "^" * (f.vertAlign == "superscript") + str(p) for p, f in zip(value, fonts, strict=True) if not f.strike
        )
        return "".join(kept).strip()
    if value is None or cell.font.strike:
        return ""
    if isinstance(value, datetime):
        return (value.date() if value.time() == time.min else value).isoformat()
    if isinstance(value, float | int) and "%" in cell.number_format:
        return f"{100 * value:.12g}%"
    return f"{value:.15g}" if isinstance(value, float) else str(value).strip()


def _as_csv(rows: Rows, name: str) -> Parsed:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    starts = accumulate(("".join(row).count("\n") + 1 for row in rows), initial=1)
    row_at: dict[int | None, int] = {line: number for number, line in enumerate(starts, 1)}
    parsed = table.read(text.getvalue(), name)
    is_of_notes = any(plain_name(cell) in SURE_TEXT.split() for row in rows[:5] for cell in row)
    if not is_of_notes and not any(chunk.skip_extraction for chunk in parsed.chunks):
        raise OtherContentError("a column of remarks does not make the other columns metadata")
    return replace(parsed, chunks=[replace(c, line=row_at.get(c.line), is_entry=True) for c in parsed.chunks])


def _as_page(rows: Rows, name: str) -> Iterator[Chunk]:
    filled = [(number, [cell.replace("\n", ", ") for cell in row]) for number, row in enumerate(rows, 1) if any(row)]
    first = next((at for at, (_, row) in enumerate(filled[:5]) if sum(map(bool, row)) > 1), 0)
    title, header, body = " ".join(" ".join(row) for _, row in filled[:first]), filled[first], filled[first + 1 :]
    for start in range(0, max(len(body), 1), _ROWS_IN_A_CHUNK):
        some = body[start : start + _ROWS_IN_A_CHUNK]
        for chunk in chunk_lines(as_table([header, *some]), name):
            yield replace(chunk, title=" ".join(title.split()) or chunk.title, line=(some or [header])[0][0])
