"""Word documents, as they read with every tracked change accepted."""

import re
from collections.abc import Iterator
from itertools import groupby

from lxml.etree import _Element as Element

from graphmem._documents.pages.docx_package import Numbering, Package, Styles, W, integer, value
from graphmem._documents.pages.draft import Draft, is_monospaced, tidy
from graphmem._documents.parsed import Parsed

# A fallback repeats a text box for older programs.
_SKIPPED = {f"{W}del", f"{W}moveFrom", "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"}
_CHARACTERS = {f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_NOTE_MARKS = {f"{W}footnoteReference": "", f"{W}endnoteReference": "e"}
_MATHS_TEXT = "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"
_CODE_STYLE = re.compile(r"\b(?:code|preformatted|verbatim)\b")
_WIDEST_SPAN = 63  # Word's most columns


def read(content: bytes, name: str) -> Parsed:
    package = Package(content)
    writer = _Writer(package)
    writer.write(package.body)
    writer.write_notes()
    chunks = writer.draft.chunks(name, writer.title)
    warnings = []
    if package.body.find(f".//{W}altChunk") is not None:
        warnings.append("an embedded document was left out; open the file in Word and save it again")
    if not chunks and package.body.find(f".//{W}drawing") is not None:
        warnings.append("holds pictures and no text; run OCR on it")
    return Parsed(chunks, warnings=tuple(warnings))


class _Writer:
    def __init__(self, package: Package) -> None:
        self.draft = Draft()
        self._styles, self._numbering = Styles(package.styles), Numbering(package.numbering)
        self._notes = {
            prefix + note.get(f"{W}id", ""): note
            for prefix, notes in (("", package.footnotes), ("e", package.endnotes))
            for note in notes
        }
        self._cited: list[str] = []
        self._levels: list[int] = []  # of the open list items
        titles = (self._text(block) for block in _find(package.body, "p") if self._styles.name(block) == "title")
        self.title = next(filter(None, map(tidy, titles)), None)
        self._cited.clear()

    def write(self, parent: Element) -> None:
        for is_code, blocks in groupby(_find(parent, "p", "tbl"), self._is_code):
            if is_code:
                self.draft.code("\n".join(map(self._text, blocks)))
                continue
            for block in blocks:
                if block.tag == f"{W}tbl":
                    self._write_table(block)
                else:
                    self._write_paragraph(block)

    def write_notes(self) -> None:
        """At the end of the section that cites them."""
        cited, self._cited = self._cited, []
        self._close_items(0)
        for mark in cited:
            if (note := self._notes.pop(mark, None)) is not None:
                self.draft.paragraph(f"[{mark}] {self._flat(note)}")

    def _write_paragraph(self, paragraph: Element) -> None:
        style = self._styles.name(paragraph)
        if re.fullmatch(r"toc ?(?:\d|heading)", style):
            return
        if level := self._heading_level(paragraph, style):
            self.write_notes()
        text = self._text(paragraph)
        list_id = self._styles.setting(paragraph, "pPr/numPr/numId") or "0"
        depth = integer(self._styles.setting(paragraph, "pPr/numPr/ilvl"), 0)
        if level:
            self.draft.heading(level, text)
        elif list_id != "0" and (text.strip() or value(paragraph, "pPr/rPr/del") is None):
            number = self._numbering.count(list_id, depth)
            # "List Bullet 2" is a list of its own that only looks nested.
            depth = depth or (int(style[-1]) - 1 if re.fullmatch(r"list \w+ \d", style) else 0)
            self._close_items(depth)
            self._levels.append(depth)
            self.draft.open_item(number)
            self.draft.paragraph(text)
        elif text.strip():
            if not style.startswith("list"):  # else it continues the step above
                self._close_items(0)
            self.draft.paragraph(text)
        for box in _find(paragraph, "txbxContent"):
            self.write(box)

    def _close_items(self, depth: int) -> None:
        self._levels = [level for level in self._levels if level < depth]
        self.draft.close_items(keep=len(self._levels))

    def _heading_level(self, paragraph: Element, style: str) -> int:
        if style == "title":
            return 1
        named = re.fullmatch(r"heading ?([1-9])", style)
        level = integer(self._styles.setting(paragraph, "pPr/outlineLvl"), int(named[1]) - 1 if named else 9) + 1
        return level + bool(self.title) if level <= 9 else 0

    def _is_code(self, block: Element) -> bool:
        if block.tag != f"{W}p" or self._styles.setting(block, "pPr/numPr/numId") not in (None, "0"):
            return False
        style = self._styles.name(block)
        if self._heading_level(block, style):
            return False
        runs = list(_find(block, "r"))
        fonts = (self._styles.setting(run, "rPr/rFonts", "ascii") or "" for run in runs)
        return bool(_CODE_STYLE.search(style)) or (bool(runs) and all(map(is_monospaced, fonts)))

    def _write_table(self, table: Element) -> None:
        self._close_items(0)
        rows = [row for row in _find(table, "tr") if value(row, "trPr/del") is None]
        cells = [list(_find(row, "tc")) for row in rows]
        has_headings = any(self._heading_level(p, self._styles.name(p)) for row in rows[1:] for p in _find(row, "p"))
        if len(rows) == 1 or has_headings or all(len(row) < 2 for row in cells):  # a frame around ordinary text
            for row in rows:
                self.write(row)
            return
        grid: list[list[str]] = [[]]
        for row, row_cells in zip(rows, cells, strict=True):
            texts = [""] * min(integer(value(row, "trPr/gridBefore"), 0), _WIDEST_SPAN)
            for cell in row_cells:
                # A merged cell is repeated, so that each row reads alone.
                text = self._flat(cell)
                if not text and value(cell, "tcPr/vMerge") not in (None, "restart"):
                    text = "".join(grid[-1][len(texts) : len(texts) + 1])
                elif not text and texts and value(cell, "tcPr/hMerge") not in (None, "restart"):
                    text = texts[-1]
                texts += [text] * min(integer(value(cell, "tcPr/gridSpan"), 1) or 1, _WIDEST_SPAN)
            grid.append(texts)
        self.draft.table(grid)

    def _flat(self, parent: Element) -> str:
        """On one line. Paragraphs that are no sentences, such as a name each, become a list with commas."""
        texts = []
        for paragraph in _find(parent, "p"):
            texts += [*self._text(paragraph).split("\n"), *map(self._flat, _find(paragraph, "txbxContent"))]
        *others, last = list(filter(None, map(tidy, texts))) or [""]
        return "".join(text + (" " if text[-1] in ".,;:!?" else ", ") for text in others) + last

    def _text(self, parent: Element) -> str:
        pieces = []
        for child in parent:
            if child.tag in (f"{W}t", _MATHS_TEXT):
                pieces.append(child.text or "")
            elif child.tag in _CHARACTERS:
                pieces.append(_CHARACTERS[child.tag])
            elif child.tag in _NOTE_MARKS:
                self._cited.append(_NOTE_MARKS[child.tag] + child.get(f"{W}id", ""))
                pieces.append(f" [{self._cited[-1]}]")
            elif child.tag not in (f"{W}pPr", f"{W}rPr", f"{W}txbxContent") and _is_shown(child):
                pieces.append(self._text(child))
        return "".join(pieces)


def _find(parent: Element, *tags: str) -> Iterator[Element]:
    """The outermost such elements, through content controls, insertions and other wrappers."""
    for child in parent:
        if str(child.tag).removeprefix(W) in tags:
            yield child
        elif len(child) and _is_shown(child):
            yield from _find(child, *tags)


def _is_shown(element: Element) -> bool:
    if element.tag == f"{W}r":
        return value(element, "rPr/vanish") not in ("1", "true", "on")
    if element.tag == f"{W}sdt":  # an unfilled control shows a prompt
        return value(element, "sdtPr/showingPlcHdr") not in ("1", "true", "on")
    return element.tag not in _SKIPPED
