"""The Markdown that the reader of PDF writes."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from graphmem._documents.chunking import chunk_document
from graphmem._documents.parsed import Chunk

# Only what would open a block is escaped, so that a name such as payments_db stays as it was written.
_OPENS_BLOCK = re.compile(r"#{1,6}(?: |$)|```|~~~|[-=+]+$|<(?:[!?]|(?:script|pre|style|textarea)\b)", re.IGNORECASE)
INVISIBLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\xad\u200b\u2060\ufeff\ufdd0\ufdd1\ufffe\uffff]")
_DEEPEST_INDENT = 24  # Markdown parsers give up on lists that nest much further
_MONOSPACED = re.compile(r"mono(?!type)|courier|consol|menlo|monaco|code\b|typewriter|cmtt|sftt|nimbusmon", re.I)


def is_monospaced(font: str) -> bool:
    return _MONOSPACED.search(font) is not None


def tidy(text: str) -> str:
    """One line, with single spaces, composed accents and no invisible characters."""
    return unicodedata.normalize("NFC", " ".join(INVISIBLE.sub("", text).replace("\u2011", "-").split()))


def escaped(line: str) -> str:
    return f"\\{line}" if _OPENS_BLOCK.match(line) else line


class Draft:
    def __init__(self) -> None:
        self._lines: list[str] = []
        self._markers: list[str] = []  # of the open list items; blanked once written
        self._after_item = False

    def open_item(self, number: int | None) -> None:
        """What is written until `close_items` belongs to a numbered step, or to a bullet."""
        self._markers.append("- " if number is None else f"{number}. ")

    def close_items(self, *, keep: int = 0) -> None:
        del self._markers[keep:]

    def heading(self, level: int, text: str) -> None:
        if text := tidy(text):
            self._add([f"{'#' * min(level, 6)} {text}"])

    def paragraph(self, text: str) -> None:
        lines = filter(None, map(tidy, text.split("\n")))
        self._add(list(map(escaped, lines)))

    def code(self, text: str, language: str = "") -> None:
        text = INVISIBLE.sub("", text).replace("\xa0", " ")
        if text.strip():
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            self._add([fence + language, *map(str.rstrip, text.rstrip().lstrip("\n").split("\n")), fence])

    def table(self, rows: Sequence[Sequence[str]]) -> None:
        cells = [[tidy(cell).replace("|", "\\|") for cell in row] for row in rows]
        cells = [row for row in cells if any(row)]
        # A title that spans the table is not its header.
        while len(cells) > 1 and len(set(cells[0])) == 1 and len(set(cells[1])) > 1:
            self.paragraph(cells.pop(0)[0])
        # A name is worth repeating in each column that it spans, but a note is not.
        cells = [["" if cell == left and len(cell) > 80 else cell for left, cell in pairwise(["", *r])] for r in cells]
        if cells:
            width = max(map(len, cells))
            header = cells[0] + [""] * (width - len(cells[0]))
            self._add([f"| {' | '.join(row)} |" for row in (header, ["---"] * width, *cells[1:])])

    def chunks(self, name: str, title: str | None = None) -> list[Chunk]:
        return [replace(c, title=title or c.title, line=None) for c in chunk_document("\n".join(self._lines), name)]

    def _add(self, lines: list[str]) -> None:
        if not lines:
            return
        opens_item = any(marker.strip() for marker in self._markers)
        if self._lines and not (opens_item and self._after_item):
            self._lines.append("")
        self._after_item = opens_item
        for line in lines:
            prefix = "".join(self._markers)
            if len(prefix) > _DEEPEST_INDENT:
                prefix = self._markers[-1].rjust(_DEEPEST_INDENT)
            self._lines.append((prefix + line).rstrip())
            self._markers = [" " * len(marker) for marker in self._markers]
