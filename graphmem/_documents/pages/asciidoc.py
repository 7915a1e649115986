"""AsciiDoc, line by line: Python's finished parsers are under the GPL. Includes are never followed."""

import re
from collections.abc import Iterator
from itertools import chain, takewhile

from graphmem._documents.chunking import BLANK, Line, chunk_lines, numbered
from graphmem._documents.front_matter import page_date, read_front_matter
from graphmem._documents.pages.asciidoc_inline import Inline
from graphmem._documents.pages.asciidoc_tables import table_rows
from graphmem._documents.pages.markdown_lines import INCLUDES_WARNING, fenced, heading, indented, prose, table
from graphmem._documents.parsed import Parsed

_HEADING = re.compile(r"(={1,6}|#{1,6})[ \t]++(.+)")
_ATTRIBUTE = re.compile(r":(!?\w[\w-]*+!?):(?:[ \t]++(.*))?")
_BLOCK_OPTIONS = re.compile(r"\[(?:\[[^\[\]]++\]|[\w.#%,\"'{][^\[\]]*+|)\]")
_BLOCK_TITLE = re.compile(r"\.([^\s.].*)")
_ITEM = re.compile(r"\s*+(\*{1,5}|-|\.{1,5}|\d{1,9}\.|<\d{1,3}>)[ \t]++(.+)")
_TERM = re.compile(r"\s*+(\S.{0,200}?)(?<!:)(?::{2,4}|;;)(?:[ \t]++(.*))?")
_VERBATIM = re.compile(r"-{4,}|\.{4,}|\+{4,}|/{4,}|(```)([\w+-]*)|[|,:]={3,}")
_CONTAINER = re.compile(r"={4,}|\*{4,}|_{4,}|--|'{3,}|<{3,}|toc::\[.*\]")
_CONDITION = re.compile(r"(ifn?def|ifeval|endif)::[^\[\s]*+\[(.*)\]")
_REVISION = re.compile(r"v?\d[\w.-]*+, ++(.+?)(?:: .*)?|(\d{4}-\d\d-\d\d)(?:: .*)?")
_ADMONITIONS = frozenset({"NOTE", "TIP", "IMPORTANT", "WARNING", "CAUTION"})
_UNDERLINES = "=-~^+"  # by level
_DEEPEST_LIST = 8
_END = Line(0, "")


def read(text: str, name: str) -> Parsed:
    front, lines = read_front_matter(text), numbered(text)
    writer = _Writer(iter(lines[front.lines :]), Inline(len(text)))
    chunks = chunk_lines(lines[: front.lines] + writer.convert(), name)
    date, warnings = page_date(front.fields | writer.inline.attributes)
    return Parsed(chunks, date, warnings + (INCLUDES_WARNING,) * writer.has_includes)


class _Writer:
    def __init__(self, source: Iterator[Line], inline: Inline) -> None:
        self.source = chain(source, [_END])
        self.lines: list[Line] = []
        self.inline = inline
        self.has_includes = False
        self.options = ""  # the `[source,yaml]` line that waits for its block
        self.lists: dict[str, tuple[int, int]] = {}  # the open lists by marker: items so far, and their indent
        self.is_attached = False  # to a list's item, so that text goes on with it
        self.containers: list[tuple[str, bool]] = []  # open delimiters, and whether each is part of an item
        self.header_lines: int | None = None  # since the page's title, until a blank line
        self.term: int | None = None  # where in `lines` a term waits for its description

    def convert(self) -> list[Line]:
        for line in self.source:
            line = line._replace(text=line.text.rstrip())
            if condition := _CONDITION.fullmatch(line.text):  # the build's settings are unknown, so every branch stays
                if not (condition[2] and condition[1].endswith("def")):
                    continue
                line = line._replace(text=condition[2])
            if not self._directive(line):
                self._block(line)
        return self.lines

    def _directive(self, line: Line) -> bool:
        """Take a line that shows nothing itself."""
        if line.text.startswith("include::"):
            self.has_includes = True
        elif attribute := _ATTRIBUTE.fullmatch(line.text):
            parts = [attribute[2] or ""]
            while parts[-1].endswith(" \\"):
                parts[-1:] = parts[-1][:-2], next(self.source, BLANK).text.strip()
            self.inline.attributes[attribute[1].lower()] = self.inline(" ".join(parts))
        elif _BLOCK_OPTIONS.fullmatch(line.text):
            self.options = self.options if line.text.startswith(("[[", "[#", "[id=")) else line.text[1:-1]
        else:
            return line.text.startswith("//") and not _VERBATIM.fullmatch(line.text)
        return True

    def _block(self, line: Line) -> None:
        text, style = line.text, self.options.partition(",")[0].strip()
        if not text or text == "+":
            self.is_attached = bool(text) or any(in_item for _, in_item in self.containers[-1:])
            self.header_lines = None
            self._gap()
            return
        if title := _BLOCK_TITLE.fullmatch(text):
            self._add([prose(Line(line.number, self.inline(title[1])))], is_block=True)
            return
        if self._underlines(line):
            above = self.lines.pop()
            self._add(heading(above.number, _UNDERLINES.index(text[0]) + 1, above.text), is_block=True)
        elif delimiter := _VERBATIM.fullmatch(text):
            self._delimited(line, delimiter)
        elif _CONTAINER.fullmatch(text):
            self._container(line, style)
        elif style in ("source", "listing", "literal", "mermaid"):
            self._add(fenced(line.number, self._language(), [line, *self._until("")]), is_block=True)
        elif found := _HEADING.fullmatch(text):
            self.header_lines = 0 if len(found[1]) == 1 and not self.lines else None
            self.is_attached, self.containers = False, []
            words = self.inline(found[2].removesuffix(" " + found[1]))
            self._add(heading(line.number, len(found[1]), words), is_block=True)
        elif item := _ITEM.fullmatch(text):
            self._item(line.number, item[1], item[2])
        elif text[0] in " \t" and self.term is None and not (self.lines and self.lines[-1].text):
            self._add(fenced(line.number, "", [line, *self._until("")]), is_block=True)
        else:
            self._text(line, f"{style}: " if style in _ADMONITIONS else "")
        self.options = ""

    def _underlines(self, line: Line) -> bool:
        """An older heading: one line of text, and under it a rule of its length."""
        above = self.lines[-1] if self.lines else BLANK
        return (
            line.text[0] in _UNDERLINES
            and not line.text.strip(line.text[0])
            and len(line.text) > 2
            and abs(len(line.text) - len(above.text)) < 2
            and above.text[:1].isalnum()
            and not any(earlier.text for earlier in self.lines[-2:-1])
            and not (self.containers and self.containers[-1][0] == line.text)
            and not (self.options or self.lists or above.text.endswith(":"))
        )

    def _text(self, line: Line, label: str) -> None:
        if self.header_lines is not None:
            self.header_lines += 1
            if self.header_lines == 2 and (revision := _REVISION.fullmatch(line.text)):
                self.inline.attributes["revdate"] = revision[1] or revision[2]
        if term := _TERM.fullmatch(line.text):
            self._gap()
            self._add([prose(Line(line.number, self.inline(f"{term[1]}: {term[2] or ''}").strip()))])
            self.term = None if term[2] else len(self.lines) - 1
            return
        words = label + self.inline(line.text.strip().removesuffix(" +"))
        if self.term is not None:
            self.lines[self.term :] = [self.lines[self.term]._replace(text=f"{self.lines[self.term].text} {words}")]
            self.term = None
        elif words:
            self._add([prose(Line(line.number, words))])

    def _item(self, number: int | None, marker: str, text: str) -> None:
        kind = re.sub(r"\d+", "1", marker)
        while self.lists and (len(self.lists) > _DEEPEST_LIST or (kind in self.lists and kind != [*self.lists][-1])):
            self.lists.popitem()
        start = re.search(r"start=(\d{1,9})", self.options)
        count = self.lists.pop(kind, (0, 0))[0] + 1
        count = int(start[1]) if start else int(marker.strip("<>.")) if "1" in kind else count
        if not self.lists and count == 1:
            self._gap()
        bullet = " " * self._indent() + ("- " if kind[0] in "*-" else f"{count}. ")
        self.lists[kind] = count, len(bullet)
        self.lines.append(Line(number, bullet + self.inline(text.removesuffix(" +"))))
        self.is_attached, self.term = True, None

    def _container(self, line: Line, style: str) -> None:
        self._gap()
        if self.containers and self.containers[-1][0] == line.text:
            self.containers.pop()
        elif line.text[0] in "=*_-":
            self.containers.append((line.text, self.is_attached))
            if style in _ADMONITIONS:
                self._add([Line(line.number, f"{style}:")], is_block=True)

    def _delimited(self, line: Line, delimiter: re.Match[str]) -> None:
        body = self._until(delimiter[1] or line.text)
        if line.text[0] == "/" and _END not in body[-1:]:  # an unclosed comment would hide the rest of the page
            return
        self.has_includes |= any(part.text.startswith("include::") for part in body)
        if line.text[1] != "=":
            block = fenced(line.number, delimiter[2] or self._language(), body)
        else:
            content = [part for part in body if not _is_markup(part.text)]
            rows = table_rows(content, line.text[0], self.options)
            block = table([(at, [self.inline(cell) for cell in cells]) for at, cells in rows])
        self._add(block, is_block=True)

    def _until(self, closing: str) -> list[Line]:
        return list(takewhile(lambda line: line.text.rstrip() != closing, self.source))

    def _language(self) -> str:
        style, language, *_ = (part.strip() for part in f"{self.options},".split(","))
        if style.partition("%")[0] in ("source", "") and "=" not in language:
            return language
        return style if style == "mermaid" else ""

    def _indent(self) -> int:
        return [*self.lists.values()][-1][1] if self.lists else 0

    def _add(self, lines: list[Line], *, is_block: bool = False) -> None:
        if not self.is_attached:
            self.lists.clear()
        if is_block:
            self._gap()
        self.lines += indented(lines, self._indent())
        if is_block:
            self._gap()
        self.term = None

    def _gap(self) -> None:
        if self.lines and self.lines[-1].text:
            self.lines.append(BLANK)


def _is_markup(text: str) -> bool:
    """In a table, whose cells may hold blocks."""
    return text.startswith(("//", "include::")) or bool(_BLOCK_OPTIONS.fullmatch(text) or _VERBATIM.fullmatch(text))
