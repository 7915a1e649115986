"""Word files, by anydoc. Only its parser is used, which sends nothing anywhere."""

import io
import zipfile
from collections.abc import Iterable
from dataclasses import replace
from html import escape

import anydoc
from lxml import etree

from graphmem._documents.chunking import chunk_lines
from graphmem._documents.packages import opened
from graphmem._documents.pages.html import tree_of
from graphmem._documents.pages.html_markdown import as_markdown
from graphmem._documents.parsed import Parsed, UnreadableFileError

_W = {"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"}
_UNSEEN = (
    "//w:r[w:rPr/w:vanish[not(@w:val = '0' or @w:val = 'false')]] | //w:sdt[w:sdtPr/w:showingPlcHdr] "
    "| //w:tr[w:trPr/w:del]"
)
_RAISED = "//w:r[w:rPr/w:vertAlign/@w:val = 'superscript']/w:t"
_OPENS, _CLOSES = "\ufdd2", "\ufdd3"  # around raised text


def read(content: bytes, name: str) -> Parsed:
    try:
        document = anydoc.to_document(_as_shown(opened(content, "word/", "Word document")), "docx")
    except anydoc.ConvertError as error:
        raise UnreadableFileError(f"corrupt or too complex ({type(error).__name__}); save it again") from None
    numbers = {note.id: number for number, note in enumerate(document.notes, 1)}
    notes = (_blocks(note.blocks, numbers).replace("<p>", f"<p>[{numbers[note.id]}] ", 1) for note in document.notes)
    html = (_blocks(document.blocks, numbers) + "".join(notes)).replace(_CLOSES + _OPENS, "")
    lines = as_markdown(tree_of(html.replace(_OPENS, "<sup>").replace(_CLOSES, "</sup>")))
    return Parsed([replace(chunk, line=None) for chunk in chunk_lines(lines, name, has_front_matter=False)])


def _as_shown(package: zipfile.ZipFile) -> bytes:
    """anydoc would read hidden text, drop a fixed hyphen, and take 10⁶ for 106. It would load every picture too."""
    result = io.BytesIO()
    with zipfile.ZipFile(result, "w") as copy:
        for part in (part for part in package.namelist() if part.endswith((".xml", ".rels"))):
            root = etree.fromstring(package.read(part), etree.XMLParser(resolve_entities=False))
            for unseen in root.xpath(_UNSEEN, namespaces=_W):
                unseen.getparent().remove(unseen)
            for hyphen in root.xpath("//w:noBreakHyphen", namespaces=_W):
                hyphen.tag, hyphen.text = f"{{{_W['w']}}}t", "-"
            for raised in root.xpath(_RAISED, namespaces=_W):
                raised.text = _OPENS + (raised.text or "") + _CLOSES
            copy.writestr(part, etree.tostring(root, encoding="utf-8"))
    return result.getvalue()


def _blocks(blocks: Iterable[anydoc.Block], notes: dict[str, int]) -> str:
    return "".join(_block(block, notes) for block in blocks)


def _block(block: anydoc.Block, notes: dict[str, int]) -> str:
    if block.list:
        tag, items = "ul" if block.list.marker == "bullet" else "ol", block.list.items
        return f"<{tag} start={block.list.start}>{''.join(f'<li>{_blocks(i.blocks, notes)}' for i in items)}</{tag}>"
    if block.table:
        rows = (
            "".join(f"<td colspan={c.col_span} rowspan={c.row_span}>{_blocks(c.blocks, notes)}" for c in cells if c)
            for cells in ([slot.cell for slot in row] for row in block.table.grid)
        )
        return f"<table>{''.join(f'<tr>{row}' for row in rows)}</table>"
    tag = {"heading": f"h{block.level}", "code_block": "pre", "block_quote": "div"}.get(block.kind, "p")
    inside = escape(block.text or "") + _inlines(block.content or (), notes) + _blocks(block.blocks or (), notes)
    return f"<{tag}>{inside}</{tag}>"


def _inlines(inlines: Iterable[anydoc.Inline], notes: dict[str, int]) -> str:
    def html(each: anydoc.Inline) -> str:
        text = escape(each.text or "") + _inlines(each.content or (), notes)
        if each.target:
            return f'<a href="{escape(each.target.value)}">{text}</a>'
        special = {"math": f"${text}$", "line_break": "<br>", "note_ref": f" [{notes.get(each.note_id or '')}]"}
        special["checkbox"] = "[x] " if each.checked else "[ ] "
        return f"<s>{text}</s>" if each.style and each.style.strike else special.get(each.kind, text)

    return "".join(map(html, inlines))
