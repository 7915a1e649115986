"""Makes each table a plain grid whose rows read alone, or takes it for the page's layout."""

from collections.abc import Iterator
from copy import deepcopy

from lxml.html import Element, HtmlElement

from graphmem._documents.pages.html_content import HEADINGS

_WIDEST_SPAN = 50  # columns; a few merged cells must not grow into millions
_LONGEST_REPEATED = 80  # characters; a name is worth repeating in each column that it spans, but a note is not
_ROWS = "tr | thead/tr | tbody/tr | tfoot/tr"
_MISPLACED = (
    "text()[normalize-space()] | *[not(self::tr or self::thead or self::tbody or self::tfoot)][.//td] | p | div "
    "| */p[not(parent::caption)] | tr/*[not(self::td or self::th)]"
)


def regularise_tables(part: HtmlElement) -> None:
    for table in list(part.iter("table")):
        if table.xpath("ancestor::td | ancestor::th") or not _is_data(table):
            own = [each for each in table.iter("tr", "td", "th", "thead", "tbody") if _table_of(each) is table]
            for each in (table, *own):
                each.tag = "div"
    for table in list(part.iter("table")):
        rows, captions = [row for row in _grid(table) if any(map(_text, row))], table.findall("caption")
        # A title that spans the table is not its header.
        while len(rows) > 1 and len(set(map(_text, rows[0]))) == 1 < len(set(map(_text, rows[1]))):
            captions.append(rows.pop(0)[0])
        table.clear(keep_tail=True)
        table.tag, grid, width = "div", Element("table"), max(map(len, rows), default=0)
        for caption in captions:
            caption.tag, caption.tail = "p", None
        for row in rows:
            grid.append(Element("tr"))
            grid[-1].extend([*row, *(Element("td") for _ in range(width - len(row)))])
        table.extend([*captions, grid])


def _is_data(table: HtmlElement) -> bool:
    """Other tables only lay the page out, or hold code and steps that one line would spoil."""
    rows, has_header = table.xpath(_ROWS), bool(table.xpath("tr/th | */tr/th"))
    if table.get("role") == "presentation" or len(rows) < 2 or all(len(row) < 2 for row in rows):
        return False
    is_layout = not has_header and next(table.iterdescendants("table", "ol", *HEADINGS), None) is not None
    return not (is_layout or table.xpath(_MISPLACED) or any("\n" in _text(pre) for pre in table.iter("pre")))


def _grid(table: HtmlElement) -> Iterator[list[HtmlElement]]:
    above: dict[int, tuple[HtmlElement, int]] = {}  # by column: the cell, and the last row that it covers
    for index, row in enumerate(table.xpath(_ROWS)):
        cells, column = {column: cell for column, (cell, last) in above.items() if last >= index}, 0
        for cell in row:
            if "line-through" in row.get("style", ""):
                cell.set("style", row.get("style"))
            for step in range(max(min(_span(cell, "colspan"), _WIDEST_SPAN - column), 1)):
                while column in cells:
                    column += 1
                cells[column] = Element("td") if step and len(_text(cell)) > _LONGEST_REPEATED else cell
                above[column] = cells[column], index + min(_span(cell, "rowspan"), 1_000) - 1
        yield [_single(cells.get(column)) for column in range(max(cells, default=-1) + 1)]


def _single(cell: HtmlElement | None) -> HtmlElement:
    copy = Element("td") if cell is None else deepcopy(cell)
    copy.tag, copy.tail = "td", None
    copy.attrib.pop("colspan", None)
    return copy


def _table_of(element: HtmlElement) -> HtmlElement:
    return next(element.iterancestors("table"))


def _text(element: HtmlElement) -> str:
    return str(element.text_content().strip())


def _span(cell: HtmlElement, attribute: str) -> int:
    value = cell.get(attribute, "").strip()
    return int(value) if value.isdecimal() and len(value) < 9 else 1
