"""The words of one PDF page to its lines and tables, in reading order."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median
from typing import Any

from pdfplumber.page import Page
from pdfplumber.utils.text import LIGATURES, dedupe_chars, extract_words

from graphmem._documents.pages.draft import is_monospaced

BULLET = re.compile("[•◦▪▫■□●○‣⁃∙·➢✓*–\uf020-\uf0ff-]")  # Word's are private characters of a symbol font
STEP = re.compile(r"\(?(\d{1,3})[.)]")

_BOLD = re.compile(r"bold|black|heavy|demi|-medi$|cmbx|sfbx", re.IGNORECASE)
_UNMAPPED = re.compile(r"\(cid:\d+\)|\ufffd|\x00")
_MARGIN = 0.2  # of the page's height, where a running header or footer can be
_CELL_GAP = 1.2  # in font sizes; the widest spaces of justified text are narrower
_GUTTER = 8  # points


@dataclass(frozen=True, slots=True, kw_only=True)
class Box:
    """A word, a line or a table."""

    text: str
    left: float
    right: float
    top: float
    bottom: float
    size: float = 0
    bold: bool = False
    monospaced: bool = False
    margin_row: str = ""  # the text of its whole row, if that could be a running header or footer
    rows: tuple[tuple[str, ...], ...] = ()  # of a table; its cells keep their line breaks
    first_word: float = 0  # the width of a line's first word
    edge: float = 0  # where the lines of its column end


Row = list[Box]  # words side by side


def read_page(page: Page) -> list[Box]:
    words = _words(page)
    if not words:
        return []
    rows = _rows(_with_tables(page, [*words, *_drawn_bullets(page, words)]))
    for index in (0, 1, -2, -1):
        if -len(rows) <= index < len(rows) and _is_in_margin(rows, index, page):
            text = " ".join(word.text for word in rows[index])
            rows[index] = [replace(word, margin_row=text) for word in rows[index]]
    return [box for column in _columns(rows) for box in _lines(column)]


def _words(page: Page) -> list[Box]:
    # Slanted text is a watermark or a label, and its letters would land inside the lines that it crosses.
    once = dedupe_chars(page.chars, tolerance=1)  # some make bold by printing twice
    chars = [char for char in once if char["upright"] and abs(char["matrix"][1]) < char["matrix"][0] / 10]
    words, rules = [], [rule for rule in (*page.lines, *page.rects) if rule["height"] < 2 < rule["width"]][:500]
    for word in extract_words(
        [*chars, *_drawn_underscores(page, chars)], x_tolerance_ratio=0.15, y_tolerance_ratio=0.5, return_chars=True
    ):
        char = word["chars"][len(word["chars"]) // 2]
        font = str(char["fontname"])
        if text := unicodedata.normalize("NFC", _UNMAPPED.sub("", _spelt(word["chars"]))):
            words.append(
                Box(
                    text=f"~~{text}~~" if any(_strikes(rule, word) for rule in rules) else text,
                    left=word["x0"],
                    right=word["x1"],
                    top=word["top"],
                    bottom=word["bottom"],
                    size=round(char["size"], 1) or 1,
                    bold=bool(_BOLD.search(font)),
                    monospaced=is_monospaced(font),
                )
            )
    return words


def _spelt(chars: list[dict[str, Any]]) -> str:
    """A power or a footnote's mark is set off from the word before it."""
    base, text = chars[0], ""
    for before, char in pairwise([base, *chars]):
        is_smaller = char["size"] < 0.85 * before["size"]
        is_raised = is_smaller and char["bottom"] < before["bottom"] - 0.2 * before["size"]
        text += "^" * (is_raised and char["text"] not in "snrt®™") + LIGATURES.get(char["text"], char["text"])
    return text


def _strikes(rule: dict[str, Any], word: dict[str, Any]) -> bool:
    depth = (rule["top"] - word["top"]) / (word["bottom"] - word["top"] or 1)
    return bool(0.3 < depth < 0.65 and rule["x0"] < word["x0"] + 2 and rule["x1"] > word["x1"] - 2)


def _drawn_underscores(page: Page, chars: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """TeX prints the underscore of payments_db as a short rule between two letters."""
    rules = [rule for rule in (*page.lines, *page.rects) if 2 < rule["width"] < 7 and rule["height"] < 1]
    for rule in rules if len(rules) < 300 else ():
        near = [c for c in chars if abs(c["bottom"] - rule["top"]) < c["size"] * 0.4 and c["text"].isalnum()]
        before = next((char for char in near if -0.5 < rule["x0"] - char["x1"] < 2), None)
        after = next((char for char in near if -0.5 < char["x0"] - rule["x1"] < 2), None)
        if before and after:
            yield {**before, "text": "_", "x0": before["x1"], "x1": after["x0"]}


def _drawn_bullets(page: Page, words: list[Box]) -> Iterator[Box]:
    """A browser prints a bullet as a small shape, not as a letter."""
    shapes = [s for s in (*page.curves, *page.rects) if 2 < s["width"] < 7 and abs(s["width"] - s["height"]) < 0.5]
    marked = set()
    for shape in shapes if len(shapes) < 300 else ():
        beside = (word for word in words if word.top < shape["top"] and shape["bottom"] < word.bottom)
        word = min((w for w in beside if w.right > shape["x0"] - _GUTTER), key=lambda w: w.left, default=None)
        if word and word not in marked and 0 < word.left - shape["x1"] < word.size * 1.2:
            marked.add(word)
            yield replace(word, text="•", left=shape["x0"], right=shape["x1"], monospaced=False)


def _with_tables(page: Page, words: list[Box]) -> list[Box]:
    """Put each ruled table in the place of its words."""
    if len(page.edges) > 5_000:  # a drawing, on which the search is quadratic
        return words
    for table in page.find_tables():
        inside = [word for word in words if _is_inside(word, table.bbox)]
        texts = {
            cell: "\n".join(_line(row).text for row in _rows([word for word in inside if _is_inside(word, cell)]))
            for cell in table.cells
        }
        filled = [cell for cell, text in texts.items() if text]
        lefts, tops = sorted({cell[0] for cell in filled}), sorted({cell[1] for cell in filled})
        if len(lefts) < 2 or len(tops) < 2 or len(filled) < 3:  # a frame around a note or code
            continue
        # A merged cell is repeated, so that each row reads alone.
        rows = []
        for y in tops:
            cells = [cell for cell in filled if cell[1] <= y < cell[3]]
            rows.append(tuple(next((texts[cell] for cell in cells if cell[0] <= x < cell[2]), "") for x in lefts))
        left, top, right, bottom = table.bbox
        words = [
            word for word in words if not (_is_inside(word, table.bbox) and any(_is_inside(word, c) for c in filled))
        ]
        words.append(Box(text="", left=left, right=right, top=top, bottom=bottom, rows=tuple(rows)))
    return words


def _is_inside(word: Box, frame: tuple[float, float, float, float]) -> bool:
    x, y = (word.left + word.right) / 2, (word.top + word.bottom) / 2
    return not word.rows and frame[0] <= x < frame[2] and frame[1] <= y < frame[3]


def _rows(words: list[Box]) -> list[Row]:
    rows: list[Row] = []
    for word in sorted(words, key=lambda word: word.top if word.rows else (word.top + word.bottom) / 2):
        first = rows[-1][0] if rows else None
        if first and not first.rows and not word.rows and _overlap(first, word) > min(first.size, word.size) * 0.45:
            rows[-1].append(word)
        else:
            rows.append([word])
    return [sorted(row, key=lambda word: word.left) for row in rows]


def _overlap(one: Box, other: Box) -> float:
    return min(one.bottom, other.bottom) - max(one.top, other.top)


def _is_in_margin(rows: list[Row], index: int, page: Page) -> bool:
    """Whether one of the two outermost rows is near the paper's edge, and set off from the text."""
    word = rows[index][0]
    position = (word.top - page.bbox[1]) / page.height
    if word.rows or (position > _MARGIN if index >= 0 else position < 1 - _MARGIN):
        return False
    if index == 1 and (rows[0][0].size > word.size * 1.2 or rows[0][0].size == 0):  # under a heading or a table
        return False
    inward = rows[index:3] if index >= 0 else rows[-3 : index + 1 or None]
    return len(rows) < 3 or any(-_overlap(one[0], other[0]) > word.size * 0.7 for one, other in pairwise(inward))


def _columns(rows: list[Row], depth: int = 0) -> Iterator[list[Row]]:
    """Split at the gutter that parts the most rows of prose, and then each part again."""
    left, right = min(row[0].left for row in rows), max(row[-1].right for row in rows)
    places = [left + (right - left) * share / 200 for share in range(50, 151)] if depth < 4 else []
    best = max(
        (list(_runs(rows, x)) for x in places),
        key=lambda runs: sum(len(run) for run, sides in runs if sides),
        default=[],
    )
    if not any(sides for _, sides in best):
        yield rows
        return
    for is_split, group in groupby(best, lambda run: bool(run[1])):
        runs = list(group)
        parts = [side for _, sides in runs for side in sides] if is_split else [[r for run, _ in runs for r in run]]
        for part in parts:
            yield from _columns(_rows([word for row in part for word in row]), depth + 1)


def _runs(rows: list[Row], x: float) -> Iterator[tuple[list[Row], list[list[Row]]]]:
    """Yield each run of rows that do or do not cross `x`, with its two sides if they are columns."""
    low, high = x - _GUTTER / 2, x + _GUTTER / 2
    section, places = 0, []
    for above, row in pairwise([rows[0], *rows]):
        # A heading under a gap across the whole width ends the columns above it.
        is_larger = row[0].size > above[0].size * 1.1
        section += is_larger and row[-1].right < x and -_overlap(above[0], row[0]) > above[0].size
        places.append((any(word.left < high and word.right > low for word in row), section))
    for (crosses, _), group in groupby(zip(places, rows, strict=True), lambda pair: pair[0]):
        run = [row for _, row in group]
        if crosses or len(run) < 3:
            yield run, []
            continue
        left = [words for row in run if (words := [word for word in row if word.right <= low])]
        right = [words for row in run if (words := [word for word in row if word.left >= high])]
        yield run, [left, right] if _is_prose(left, 3) and _is_prose(right, 2) else []


def _is_prose(rows: list[Row], fewest: int) -> bool:
    """As against the cells of a table that has no rules, which are short, or each open with a capital."""
    rows = [row for row in rows if not row[0].margin_row]
    if len(rows) < fewest or sum(row[0].text[:1].isupper() for row in rows) > len(rows) * 0.75:
        return False
    long = [row for row in rows if any(sum(len(w.text) + 1 for w in cell) > 24 and cell[2:] for cell in _cells(row))]
    return len(long) >= max(len(rows) * 0.4, fewest - 1)


def _cells(row: list[Box]) -> list[Row]:
    cells = [[row[0]]]
    for before, word in pairwise(row):
        is_marker = before is row[0] and (BULLET.fullmatch(before.text) or STEP.fullmatch(before.text))
        if word.left - before.right > word.size * _CELL_GAP and not is_marker:
            cells.append([])
        cells[-1].append(word)
    return cells


def _lines(rows: list[Row]) -> Iterator[Box]:
    edge = max((row[-1].right for row in rows if not row[0].margin_row), default=0)
    index = 0
    while index < len(rows):
        table, used = _unruled_table(rows, index)
        line = replace(_line(rows[index]), edge=edge)
        yield (
            replace(line, text="", margin_row="", rows=table, bottom=rows[index + used - 1][0].bottom) if used else line
        )
        index += used or 1


def _unruled_table(rows: list[Row], start: int) -> tuple[tuple[tuple[str, ...], ...], int]:
    """The rows from `start` whose cells stand under each other, and how many lines they take."""
    header = [_line(cell) for cell in _cells(rows[start])]
    if len(header) < 2 or all(cell.monospaced for cell in header):
        return (), 0
    table, used = [[cell.text for cell in header]], 1
    for above, row in pairwise(rows[start:]):
        cells = [_line(cell) for cell in _cells(row)]
        under = [[n for n, head in enumerate(header) if c.left < head.right and c.right > head.left] for c in cells]
        gap = -_overlap(above[0], row[0]) / (row[0].size or 1)
        if row[0].rows or gap > 2 or any(len(heads) != 1 for heads in under):
            break
        is_wrapped = len(cells) < len(header) and gap < 0.5 and (under[0] != [0] or table[-1][0].endswith("-"))
        if not is_wrapped and len(cells) < 2:
            break
        if not is_wrapped:
            table.append([""] * len(header))
        for cell, (column,) in zip(cells, under, strict=True):
            table[-1][column] = f"{table[-1][column]}\n{cell.text}".strip()
        used += 1
    return (tuple(map(tuple, table)), used) if len(table) > 1 else ((), 0)


def _line(words: list[Box]) -> Box:
    first = words[0]
    if first.rows:
        return first
    sizes = Counter[float]()
    for word in words:
        sizes[word.size] += len(word.text)
    monospaced = all(word.monospaced for word in words)
    text = first.text
    for before, word in pairwise(words):
        spaces = round((word.left - before.right) / (word.size * 0.6)) if monospaced else 1
        text += " " * min(max(spaces, 1), 80) + word.text
    return replace(
        first,
        text=text,
        right=words[-1].right,
        top=median(word.top for word in words),
        bottom=median(word.bottom for word in words),
        size=sizes.most_common(1)[0][0],
        bold=all(word.bold for word in words),
        monospaced=monospaced,
        first_word=first.right - first.left,
    )
