"""HTML pages. Nothing that they link to is fetched."""

import re
from collections.abc import Iterator

from lxml import etree
from lxml.html import HtmlElement, HTMLParser

from graphmem._documents.pages.draft import Draft, tidy
from graphmem._documents.pages.html_content import HEADINGS, content_of
from graphmem._documents.parsed import Parsed, UnreadableFileError

_DEEPEST = 250  # real pages stay under 60, and the writer recurses
_LAST_COUNTED_LINE = 65_535  # libxml2 gives this number to every later line too
_WIDEST_SPAN = 50  # columns; a few merged cells must not grow into millions
_BLOCKS = HEADINGS | frozenset(
    {"address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl", "dt"}
    | {"fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup", "hr", "legend", "li", "main", "nav"}
    | {"ol", "p", "pre", "section", "summary", "table", "td", "th", "tr", "ul"}
)
_CODE = frozenset({"code", "kbd", "samp", "tt"})
_LANGUAGE = re.compile(r"\b(?:language|lang|highlight)-(?!default|none)([\w+#]+)|\b(mermaid)\b")
_EARLY_END = re.compile(r"</(?:body|html)[ \t]*>", re.IGNORECASE)


def read(text: str, name: str) -> Parsed:
    root = _parse(text)
    if root is None:
        return Parsed([])
    title = tidy(root.findtext("head/title") or "")
    has_scripts = root.find(".//script") is not None
    writer = _Writer()
    for part in content_of(root):
        writer.write(part)
    writer.end_paragraph()
    # A <title> tends to add the site's name to the heading.
    if writer.first_heading and (not title or writer.first_heading in title):
        title = writer.first_heading
    chunks = writer.draft.chunks(name, title)
    if has_scripts and not chunks:
        return Parsed([], warnings=("has no text until its scripts run; save the page from a browser",))
    return Parsed(chunks)


def _parse(text: str) -> HtmlElement | None:
    # The text is decoded already, whatever its <meta> says. Browsers show what follows </html>, and lxml drops it.
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, no_network=True)
    root = etree.fromstring(_EARLY_END.sub("", text).encode() or b" ", parser)
    # lxml stops at its own, larger depth without an error, so this check also keeps a page from being cut short.
    if root is not None and root.xpath("boolean(" + "/*" * _DEEPEST + ")"):
        raise UnreadableFileError(f"nested too deep (over {_DEEPEST} elements); close its open tags or flatten it")
    return root


class _Writer:
    def __init__(self) -> None:
        self.draft = Draft()
        self.first_heading = ""
        self._pieces: list[str] = []
        self._origin: int | None = None  # where the open paragraph starts
        self._line = 1

    def write(self, element: HtmlElement) -> None:
        tag = element.tag
        self._line = element.sourceline or self._line
        if tag in _BLOCKS:
            self.end_paragraph()
        if tag in HEADINGS and not _holds_blocks(element, "p", "pre", "table", "ol", "ul"):
            heading = _flat(element, marked=False)
            self.first_heading = self.first_heading or (tidy(heading) if tag == "h1" else "")
            self.draft.heading(int(tag[1]), heading, self._cited())
        elif tag == "pre":
            self.draft.code("".join(_code(element)), _language(element), self._cited())
        elif tag == "table" and _is_data(element):
            for caption in element.findall("caption"):
                self.draft.paragraph(_flat(caption), self._cited())
            self.draft.table(list(_rows(element)), self._cited())
        elif tag == "br":
            self._pieces.append("\n")
        elif (tag in _CODE or tag == "a") and not _holds_blocks(element, *_BLOCKS):
            self._add(_flat(element))
            self._line += element.text_content().count("\n")
        else:
            self._write_children(element)
        if tag in _BLOCKS and not _is_short_term(element):
            self.end_paragraph()

    def end_paragraph(self) -> None:
        self.draft.paragraph("".join(self._pieces), self._origin)
        self._pieces, self._origin = [], None

    def _write_children(self, element: HtmlElement) -> None:
        number = _number(element, "start", 1)
        self._add(element.text)
        for child in element:
            if child.tag == "li":
                self.end_paragraph()
                number = _number(child, "value", number)
                self.draft.open_item(number if element.tag == "ol" else None)
                self.write(child)
                self.draft.close_item()
                number += 1
            elif child.tag == "dd" and _is_short_term(child.getprevious()):
                self._pieces = [tidy("".join(self._pieces)).rstrip(":"), ": ", _flat(child)]
                self.end_paragraph()
            else:
                self.write(child)
            self._add(child.tail)

    def _add(self, text: str | None) -> None:
        if not text:
            return
        if self._origin is None and text.strip():
            self._origin = self._cited(text[: len(text) - len(text.lstrip())].count("\n"))
        self._pieces.append(text.replace("\n", " "))
        self._line += text.count("\n")

    def _cited(self, further: int = 0) -> int | None:
        return self._line + further if self._line < _LAST_COUNTED_LINE else None


def _holds_blocks(element: HtmlElement, *tags: str) -> bool:
    return next(element.iterdescendants(*tags), None) is not None


def _is_short_term(element: HtmlElement | None) -> bool:
    """Whether a <dt> and the <dd> after it make a field such as "Owner: Payments"."""
    value = element.getnext() if element is not None and element.tag == "dt" else None
    return value is not None and value.tag == "dd" and not _holds_blocks(value, *_BLOCKS - {"p"})


def _flat(element: HtmlElement, *, marked: bool = True) -> str:
    """The text on one line, with code and the addresses of links marked as Markdown does."""
    tag = element.tag
    pieces = [element.text or ""]
    for child in element:
        if child.tag == "li" and child.getprevious() is not None:
            pieces = ["".join(pieces).rstrip(), ", "]
        pieces += [_flat(child, marked=marked and tag not in _CODE), child.tail or ""]
    text = "".join(pieces).replace("\n", " ")
    words, address = text.strip(), element.get("href", "") if tag == "a" else ""
    if marked and words and tag in _CODE and "`" not in words:
        return text.replace(words, f"`{words}`")
    if marked and words and re.fullmatch(r"https?://[^\s()]{1,300}", address) and words not in address.split("//"):
        return text if words == address else text.replace(words, f"[{words}]({address})")
    if tag == "img" and element.xpath("parent::td"):  # a tick or a cross is the cell's value
        return f" {element.get('alt', '')} "
    if tag == "sup" and words.isdigit():
        return f"^{words}"
    return f" {text} " if tag in _BLOCKS or tag == "br" else text


def _code(element: HtmlElement) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        text = "".join(_code(child))
        yield text
        if child.tag == "br" or (child.tag == "div" and "\n" not in text[-1:] + (child.tail or "")[:1]):
            yield "\n"
        yield child.tail or ""


def _language(pre: HtmlElement) -> str:
    classes = pre.xpath("@class | code/@class | ../@class | ../../@class")
    found = _LANGUAGE.search(" ".join(reversed(classes)))
    return found[1] or found[2] if found else ""


def _is_data(table: HtmlElement) -> bool:
    """Other tables only lay the page out, or hold code and steps that one line would spoil."""
    rows = _own_rows(table)
    if table.get("role") == "presentation" or len(rows) < 2 or all(len(row) < 2 for row in rows):
        return False
    if table.xpath("text()[normalize-space()] | *[not(self::tr or self::thead or self::tbody or self::tfoot)][.//td]"):
        return False
    if table.xpath("p | div | */p[not(parent::caption)] | tr/*[not(self::td or self::th)]"):
        return False  # misplaced text, which no cell holds
    has_header = bool(table.xpath("tr/th | */tr/th"))
    is_layout = _holds_blocks(table, "table", "ol", *HEADINGS) and not has_header
    return not is_layout and not any("\n" in "".join(_code(pre)).strip() for pre in table.iter("pre"))


def _own_rows(table: HtmlElement) -> list[HtmlElement]:
    return list(table.xpath("tr | thead/tr | tbody/tr | tfoot/tr"))


def _rows(table: HtmlElement) -> Iterator[list[str]]:
    """A merged cell is repeated, so that each row reads alone."""
    above: dict[int, tuple[str, int]] = {}  # by column: the text, and the last row that it covers
    for index, row in enumerate(_own_rows(table)):
        cells = {column: text for column, (text, last) in above.items() if last >= index}
        column = 0
        for cell in row:
            text = _flat(cell)
            for _ in range(max(min(_number(cell, "colspan", 1), _WIDEST_SPAN - column), 1)):
                while column in cells:
                    column += 1
                cells[column] = text
                if column < _WIDEST_SPAN:
                    above[column] = text, index + _number(cell, "rowspan", 1) - 1
        yield [cells.get(column, "") for column in range(max(cells, default=-1) + 1)]


def _number(element: HtmlElement, attribute: str, default: int) -> int:
    value = element.get(attribute, "").strip()
    return int(value) if value.isdecimal() and len(value) < 9 else default
