"""Jupyter notebooks: what people wrote in the cells, without outputs or attachments."""

import json
import re
from typing import Any

from graphmem._documents.chunking import BLANK, chunk_lines, numbered
from graphmem._documents.decoding import decode_text
from graphmem._documents.front_matter import page_date, read_front_matter
from graphmem._documents.pages.markdown_lines import fenced, heading
from graphmem._documents.pages.templating import without_templating
from graphmem._documents.parsed import Parsed, UnreadableFileError

_ATTACHMENT = re.compile(r"!\[([^\[\]\n]*+)\]\(attachment:[^()\n]*+\)")


def read(text: str, name: str) -> Parsed:
    try:
        notebook = json.loads(text)
    except json.JSONDecodeError as error:
        raise UnreadableFileError(f"corrupt: not valid JSON at line {error.lineno}; save it again") from None
    cells = [(cell, source) for cell in _cells(notebook) if (source := _source(cell)).strip()]
    language = _language(notebook.get("metadata") or {})
    lines = []
    for cell, source in cells:
        if cell.get("cell_type") == "code":
            lines += fenced(None, language, numbered(source))
        elif cell.get("cell_type") == "heading":
            lines += heading(None, cell.get("level", 1), source)
        else:
            source = _ATTACHMENT.sub(r"\1", source)
            lines += without_templating(source, name, read_front_matter(source))
        lines.append(BLANK)
    # A line of the JSON is no place that a reader of the notebook could find.
    chunks = chunk_lines([line._replace(number=None) for line in lines], name)
    return Parsed(chunks, *page_date(read_front_matter(cells[0][1]).fields if cells else {}))


def _cells(notebook: Any) -> list[dict[str, Any]]:
    if isinstance(notebook, dict):
        sheets = notebook.get("worksheets", [notebook])  # before version 4
        if all(isinstance(sheet, dict) and isinstance(sheet.get("cells"), list) for sheet in sheets):
            return [cell for sheet in sheets for cell in sheet["cells"]]
    raise UnreadableFileError("not a notebook, as it has no list of cells; save it from Jupyter")


def _source(cell: dict[str, Any]) -> str:
    source = "".join(cell.get("source") or cell.get("input") or "")
    # JSON can spell what the file's own decoding never saw: a carriage return, a zero, half a character.
    return decode_text(source.replace("\0", "").encode(errors="replace")).strip("\n")


def _language(metadata: dict[str, Any]) -> str:
    kernel, language = metadata.get("kernelspec") or {}, metadata.get("language_info") or {}
    return str(language.get("name") or kernel.get("language") or "")
