"""JSON Lines of observations."""

import json
import re
from collections.abc import Iterator

from graphmem._documents.catalogues import json_file
from graphmem._documents.parsed import OtherContentError, Parsed, UnreadableFileError
from graphmem._documents.rows.columns import Row, broken, unfenced
from graphmem._documents.rows.observations import as_turn, has_text, read_observations

# Files that were joined have a byte order mark in the middle.
_BETWEEN_ROWS = re.compile(r"(?:[\s,\ufeff]+|(?:#|//).*)*+")
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)  # pandas and Python write NaN for no value


def read(text: str, name: str) -> Parsed:
    if json_file.holds_traces(text):
        return json_file.read(text, name)
    rows: list[Row] = []
    try:
        for row in _rows(unfenced(text)):
            rows.append(as_turn(row))
    except UnreadableFileError:
        if not rows or any(map(has_text, rows)):
            raise
    if rows and not any(map(has_text, rows)):
        raise OtherContentError('its rows have no "text" (or "content", "message", "body" or "note") to remember')
    return read_observations(rows)


def _rows(text: str) -> Iterator[Row]:
    """Objects that were indented over several lines, or saved as one array, are rows too."""
    line, start, end = 1, 0, 0
    while (gap := _BETWEEN_ROWS.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            problem = error.msg.removesuffix(" at").removesuffix(" starting").lower()
            at = error.lineno if text[start] == "[" else line
            raise broken(at, f"not valid JSON ({problem}); correct the row, or remove it") from None
        for item in value if isinstance(value, list) else [value]:
            yield Row(line, item if isinstance(item, dict) else {})
