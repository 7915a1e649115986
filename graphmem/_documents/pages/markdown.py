"""Markdown pages, with the templating of the common site generators, and tables written in HTML."""

from collections.abc import Iterator

from graphmem._documents.chunking import BLANK, Line, chunk_lines, numbered
from graphmem._documents.front_matter import page_date, read_front_matter
from graphmem._documents.pages.markdown_lines import fenced
from graphmem._documents.pages.templating import without_templating
from graphmem._documents.parsed import Parsed


def read(text: str, name: str) -> Parsed:
    if name.lower().endswith((".mmd", ".mermaid")):
        return Parsed(chunk_lines(fenced(1, "mermaid", numbered(text)), name) if text.strip() else [])
    front = read_front_matter(text)
    lines = without_templating(text, name, front)
    return Parsed(chunk_lines(list(_with_tables(lines)), name), *page_date(front.fields))


def _with_tables(lines: list[Line]) -> Iterator[Line]:
    held: list[Line] = []
    depth, is_code = 0, False
    for line in lines:
        text = line.text.lower()
        is_code ^= not held and text.lstrip().startswith(("```", "~~~"))
        if not held and (is_code or not text.lstrip().startswith("<table") or text.startswith("    ")):
            yield line
            continue
        held.append(line)
        if (depth := depth + text.count("<table") - text.count("</table")) <= 0:
            yield from _converted(held)
            held, depth = [], 0
    yield from held


def _converted(table: list[Line]) -> list[Line]:
    from graphmem._documents.pages.html import tree_of  # slow to import
    from graphmem._documents.pages.html_markdown import as_markdown

    lines = as_markdown(tree_of("\n".join(line.text for line in table)))
    return [BLANK, *(Line(table[min(line.number or 1, len(table)) - 1].number, line.text) for line in lines)]
