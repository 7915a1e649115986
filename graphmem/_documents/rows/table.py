"""A CSV or TSV file as people save it, which holds observations or a catalogue of services."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec, module_from_spec
from itertools import islice
from typing import Any, NamedTuple

from graphmem._documents.catalogues import service_table
from graphmem._documents.parsed import OtherContentError, Parsed, UnreadableFileError
from graphmem._documents.rows import observations
from graphmem._documents.rows.columns import Row, broken, plain_name, unfenced

_DELIMITERS = ",;\t|"
_ONE_COLUMN = "\0"  # decoded text holds none
_DECLARED = re.compile(r'\s*"?sep=(.)"?[,;\t]*$', re.IGNORECASE | re.MULTILINE)
_ROWS_ABOVE_HEADER = 30
_WANTED = (
    "no column to read: observations need one named text (or content, message, body or note), "
    "and a catalogue needs service with owner, depends_on or host"
)


def _own_csv() -> Any:
    """A copy of the standard parser, as its limit on a field belongs to the whole process."""
    spec: Any = find_spec("_csv")
    spec.loader.exec_module(module := module_from_spec(spec))
    module.field_size_limit(2**30)
    return module


csv = _own_csv()


class _Header(NamedTuple):
    likelihood: tuple[int, ...]
    line: int
    cells: list[str]
    delimiter: str


def read(text: str, name: str) -> Parsed:
    text = unfenced(text)
    if not text.strip():
        return observations.read_observations([])
    declared = _DECLARED.match(text)
    headers = [found for each in (declared[1] if declared else _DELIMITERS) for found in _headers(text, each, name)]
    if not headers:
        raise OtherContentError(_WANTED)
    header = max(headers, key=lambda header: header.likelihood)
    rows = _rows(text, header)
    if rows and _is_total(rows[-1]):
        rows.pop()
    if rows and _is_catalogue(header.cells, name):
        return service_table.read_services(rows)
    return observations.read_observations(rows)


def _headers(text: str, delimiter: str, name: str) -> Iterator[_Header]:
    """The rows near the top that could be the header, since a title or an export's details may stand above it."""
    widest = previous = 0
    for line, cells in _top(text, delimiter):
        width = sum(map(bool, cells))
        known = sum(bool(observations.ROLES.of(cell) or service_table.role_of(cell)) for cell in cells)
        is_sure = _has_sure_text(cells)
        # In a table of something else, a value may happen to be "text".
        starts_table = width > widest or known > 1 or (is_sure and (widest == 1 or line > previous + 1))
        if starts_table and ("text" in observations.ROLES.choose(cells) or _is_catalogue(cells, name)):
            is_title = width == 1 and cells[0] and not is_sure and _is_table(text, line)
            if not is_title:
                yield _Header((known, is_sure, width, len(cells), -line), line, cells, delimiter)
        widest, previous = max(widest, width), line


def _top(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    top = []
    with suppress(UnreadableFileError):
        for record in islice(_records(text, delimiter, strict=False), _ROWS_ABOVE_HEADER):
            top.append(record)
    return top


def _is_table(text: str, below: int) -> bool:
    """Whether the rows below a line have several columns."""
    for delimiter in _DELIMITERS:
        widths = [sum(map(bool, cells)) for line, cells in _top(text, delimiter) if line > below]
        if len(widths) > 1 and min(widths) > 1:
            return True
    return False


def _has_sure_text(cells: Sequence[str]) -> bool:
    return any(plain_name(cell) in observations.SURE_TEXT.split() for cell in cells)


def _is_catalogue(cells: Sequence[str], name: str) -> bool:
    """A dated note about a service is an observation. An undated one is a remark in a catalogue."""
    roles = observations.ROLES.choose(cells)
    is_log = "text" in roles and "occurred_at" in roles and not plain_name(roles["occurred_at"]).startswith("created")
    return not _has_sure_text(cells) and not is_log and service_table.is_catalogue(cells, name)


def _rows(text: str, header: _Header) -> list[Row]:
    # With one column, a comma in a row is part of its text.
    delimiter = header.delimiter if len(header.cells) > 1 else _ONE_COLUMN
    try:
        records = list(_records(text, delimiter, after=header.line - 1))
    except UnreadableFileError:
        records = list(_records(_requoted(text, delimiter), delimiter, after=header.line - 1))
    columns = _distinct(header.cells)
    rows = []
    for line, cells in records[1:]:
        if any(cells[len(columns) :]):
            problem = f"the row has {len(cells)} values and the header {len(columns)}"
            raise broken(line, f"{problem}; put double quotes around a value that holds {delimiter!r}")
        is_comment = len(cells) == 1 < len(columns) and cells[0].startswith("# ")
        if not is_comment and cells != header.cells:  # files that were joined repeat the header
            rows.append(Row(line, dict(zip(columns, cells + [""] * len(columns), strict=False))))
    return rows


def _requoted(text: str, delimiter: str) -> str:
    """Mend what people type and the csv module refuses: spaces after a closing quote, and `"Atlas" is down`."""
    mark = re.escape(delimiter)
    text = re.sub(rf'" +(?={mark}|$)', '"', text, flags=re.MULTILINE)
    opens_with_quotation = rf'(?<![^{mark}\n]) *"[^"{mark}\n]+"[^"{mark}\n][^{mark}\n]*'
    return re.sub(opens_with_quotation, lambda cell: '"' + cell[0].replace('"', '""') + '"', text)


def _is_total(row: Row) -> bool:
    label, *sums = filter(None, row.values.values())
    return plain_name(label) in ("total", "grandtotal") and bool(sums) and not re.search(r"[^\W\d]", "".join(sums))


def _records(text: str, delimiter: str, *, after: int = 0, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with the line on which it starts."""
    lines = (line.removeprefix("\ufeff") for line in islice(io.StringIO(text), after, None))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ", strict=strict)
    line = after + 1
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            if any(cells):
                yield line, cells
            line = after + reader.line_num + 1
    except csv.Error:
        raise broken(line, 'a quoted value does not end where it should; close it, and write " in it as ""') from None


def _distinct(cells: Sequence[str]) -> list[str]:
    columns: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        columns[f"{cell or 'column'} {number}" if not cell or cell in columns else cell] = None
    return list(columns)
