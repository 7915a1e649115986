"""PowerPoint files, by python-pptx. A slide's number is its page."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from html import escape
from typing import Any

import pptx

from graphmem._documents.chunking import chunk_lines
from graphmem._documents.packages import opened
from graphmem._documents.pages.html import tree_of
from graphmem._documents.pages.html_markdown import as_markdown
from graphmem._documents.parsed import Chunk, Parsed

_FURNITURE = ("SLIDE_NUMBER", "FOOTER", "DATE")


def read(content: bytes, name: str) -> Parsed:
    opened(content, "ppt/", "PowerPoint file")
    chunks: list[Chunk] = []
    for number, slide in enumerate(pptx.Presentation(io.BytesIO(content)).slides, 1):
        if slide.element.get("show") in ("0", "false"):
            continue
        title = slide.shapes.title
        notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
        html = f"<h1>{_text(title.text_frame)}</h1>".replace("p>", "b>") if title and title.text.strip() else ""
        html += "".join(_shapes(shape for shape in slide.shapes if shape != title)) + (_text(notes) if notes else "")
        own = chunk_lines(as_markdown(tree_of(html)), name, has_front_matter=False)
        chunks += [replace(chunk, title=(chunks or own)[0].title, line=None, page=number) for chunk in own]
    return Parsed(chunks)


def _shapes(shapes: Iterable[Any]) -> Iterator[str]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if shape.has_text_frame and not (shape.is_placeholder and shape.placeholder_format.type.name in _FURNITURE):
            yield _text(shape.text_frame)
        elif getattr(shape, "has_table", False):
            rows = ("".join(_cell(cell) for cell in row.cells if not cell.is_spanned) for row in shape.table.rows)
            yield f"<table><tr>{'<tr>'.join(rows)}</table>"
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart)
        yield from _shapes(getattr(shape, "shapes", ()))


def _chart(chart: Any) -> Iterator[str]:
    """As a table, with a row for each series."""
    yield _text(chart.chart_title.text_frame) if chart.has_title else ""
    for plot in chart.plots:
        rows = [["Series", *plot.categories], *([each.name, *each.values] for each in plot.series)]
        cells = (("" if value is None else escape(str(value).removesuffix(".0")) for value in row) for row in rows)
        yield f"<table><tr><td>{'<tr><td>'.join(map('<td>'.join, cells))}</table>"


def _cell(cell: Any) -> str:
    return f"<td colspan={cell.span_width} rowspan={cell.span_height}>{_text(cell.text_frame)}"


def _text(frame: Any) -> str:
    html, steps = "", list[int]()  # by level
    for level, paragraph in ((each.level, each._p) for each in frame.paragraphs):
        steps = [*steps, *[0] * (level + 1)][: level + 1]
        steps[-1] = steps[-1] + 1 if paragraph.xpath("a:pPr/a:buAutoNum") else 0
        number = ".".join(map(str, filter(None, steps))) + ". " if steps[-1] else ""
        html += f"<p>{number}{''.join(map(_run, paragraph.content_children))}</p>"
    return html


def _run(run: Any) -> str:
    style, text = run.find("{*}rPr"), escape(run.text).replace("\v", "<br>")
    if style is not None and style.get("strike", "noStrike") != "noStrike":
        text = f"<s>{text}</s>"
    return f"<sup>{text}</sup>" if style is not None and style.get("baseline", "0")[0] not in "-0" else text
