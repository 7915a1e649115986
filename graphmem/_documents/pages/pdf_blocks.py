"""The lines of a PDF's pages to headings, paragraphs, list items, code and tables."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median_low

from graphmem._documents.pages.draft import tidy
from graphmem._documents.pages.pdf_hyphens import Joiner
from graphmem._documents.pages.pdf_layout import BULLET, STEP, Box

_PAGE_NUMBER = re.compile(r"[-– ]*(?:page )?(?:\d{1,4}|(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3}))(?: ?(?:of|/) ?\d+)?[-– ]*")
_FIELD = re.compile(r"[A-Z][\w-]*(?: [\w-]+){0,2}: ")
_LEADERS = re.compile(r"(?:\. ?){5} *\w{1,5}$")  # of a table of contents
_SECTION_NUMBER = re.compile(r"^(?:\d+\.?)+ ")
_LARGER = 1.08  # than the body's size, to be a heading
_LONGEST_HEADING = 150


@dataclass(frozen=True)
class Block:
    kind: str  # heading, paragraph, item, code or table
    text: str
    first: Box
    level: int = 0  # of a heading
    number: int | None = None  # of a step
    rows: tuple[tuple[str, ...], ...] = ()


def outline_key(title: str) -> str:
    return _SECTION_NUMBER.sub("", tidy(title)).casefold()


def blocks_of(pages: list[list[Box]], outline: Mapping[str, int]) -> list[list[Block]]:
    """`outline` gives the level of each bookmark, by `outline_key`."""
    lines = [line for page in pages for line in page]
    sizes = Counter[float]()
    for line in [line for line in lines if line.text and not line.monospaced] or lines:
        sizes[line.size] += len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    pages = _without_running_text(pages, body)
    if all(line.monospaced for line in lines if line.text):  # a typescript, not a listing
        pages = [[replace(line, monospaced=False) for line in page] for page in pages]
    cells = [part for line in lines for row in line.rows for cell in row for part in cell.split("\n")]
    joiner = Joiner([*(line.text for page in pages for line in page), *cells])
    leading = _leading(pages, body)
    blocks = [[_block(group, joiner) for group in _groups(page, leading)] for page in pages]
    return _with_headings(blocks, body, outline)


def _without_running_text(pages: list[list[Box]], body: float) -> list[list[Box]]:
    seen = defaultdict(set)
    for number, page in enumerate(pages):
        for line in page:
            for key in _repeat_keys(line, number, body):
                seen[key].add(number)

    def is_running(line: Box, number: int) -> bool:
        if line.margin_row and line.size <= body * _LARGER and _PAGE_NUMBER.fullmatch(line.margin_row.lower()):
            return True
        repeats = (seen[key] for key in _repeat_keys(line, number, body))
        # A title that later pages repeat is kept once.
        is_title = line.size > body * _LARGER
        return any(len(on) >= (2 if len(pages) < 6 else 3) and not (is_title and number == min(on)) for on in repeats)

    return [[line for line in page if not is_running(line, number)] for number, page in enumerate(pages)]


def _repeat_keys(line: Box, page: int, body: float) -> Iterator[tuple[str, int, int]]:
    """Its place, and its text with each number that may count the pages made relative to this one."""
    if text := line.margin_row:
        place = round(line.top / 4), round(line.size)
        yield text, *place
        if line.size <= body * _LARGER and not line.bold and not STEP.match(text):  # or page 2 would lose its "Step 2"
            for number in re.finditer(r"\b\d{1,4}\b", text):
                yield f"{text[: number.start()]}\0{int(number[0]) - page}{text[number.end() :]}", *place
                # Beside the page's number may stand the name of each chapter.
                if (number.start() == 0 or number.end() == len(text)) and not _FIELD.fullmatch(text[: number.start()]):
                    yield f"\0{int(number[0]) - page}", *place


def _leading(pages: list[list[Box]], body: float) -> float:
    """The distance between the lines of a paragraph, in font sizes."""
    steps = [
        (line.top - above.top) / line.size
        for page in pages
        for above, line in pairwise(page)
        if line.text and line.size == above.size == body and line.top > above.top and line.text[0].islower()
    ]
    return min(median_low(steps), 2.5) if steps else 1.25


def _groups(lines: list[Box], leading: float) -> Iterator[list[Box]]:
    group: list[Box] = []
    for line in lines:
        if _LEADERS.search(line.text) or (line.rows and all(_LEADERS.search(r[0]) for r in line.rows[1:])):
            continue
        if group and not _continues(group, line, leading):
            yield group
            group = []
        group.append(line)
    if group:
        yield group


def _continues(group: list[Box], line: Box, leading: float) -> bool:
    above = group[-1]
    if line.rows or above.rows:
        return False
    step = (line.top - above.top) / line.size
    if group[0].monospaced:
        return line.monospaced and 0 < step < 3.2
    is_unfinished = above.text[-1] not in ".:!?" and line.text[0].islower()
    if abs(line.size - above.size) > line.size * (0.2 if line.monospaced or above.monospaced else 0.05):
        return False
    if step < 0:  # the top of the next column
        return is_unfinished and line.bold == above.bold
    is_full = above.right + line.first_word + line.size * 2 > above.edge
    if step > leading * 1.2 or (_marker(line) and not (is_full and _is_stray_number(group, line))):
        return False
    if line.monospaced or above.monospaced:  # a long name in a sentence, or the start of a listing
        return is_full and above.text[-1] not in ".:!?" and line.left < above.left + line.size * 2
    if line.bold != above.bold:
        return is_full and is_unfinished
    if is_unfinished:
        return is_full or above.right - above.left > (above.edge - above.left) * 0.6 or above.text[-1] in "-\xad"
    is_indented = line.left > above.left + line.size * 0.8 and not (len(group) == 1 and _marker(above))
    is_outdented = bool(_marker(group[0])) and line.left < group[0].left + 1 and above.text[-1] in ".!?"
    return is_full and not is_indented and not is_outdented and not _FIELD.match(line.text)


def _marker(line: Box) -> str:
    word, _, rest = line.text.partition(" ")
    return word if rest and (BULLET.fullmatch(word) or STEP.fullmatch(word)) else ""


def _is_stray_number(group: list[Box], line: Box) -> bool:
    """A sentence can wrap just before a dash, or before the number that ends it."""
    return not _marker(group[0]) and group[-1].text[-1].islower() and line.text[0] in "–23456789"


def _block(group: list[Box], joiner: Joiner) -> Block:
    first = group[0]
    if first.rows:
        rows = tuple(tuple(joiner.join(cell.split("\n")) for cell in row) for row in first.rows)
        return Block("table", "", first, rows=rows)
    if first.monospaced:
        left = min(line.left for line in group)
        indents = (min(round((line.left - left) / (line.size * 0.6)), 80) for line in group)
        return Block("code", "\n".join(" " * n + line.text for n, line in zip(indents, group, strict=True)), first)
    text = joiner.join(line.text for line in group)
    if marker := _marker(first):
        step = STEP.fullmatch(marker)
        return Block("item", text, first, number=int(step[1]) if step else None)
    return Block("paragraph", text, first)


def _with_headings(pages: list[list[Block]], body: float, outline: Mapping[str, int]) -> list[list[Block]]:
    """The outline gives a heading's level. Without one, larger type is higher, and bold body type is lowest."""
    is_bold_rare = sum(len(b.text) * (1 if b.first.bold else -1) for page in pages for b in page) < 0

    def is_heading(block: Block) -> bool:
        text, first = block.text, block.first
        can_be = block.kind == "paragraph" or block.number is not None
        if not can_be or len(text) > _LONGEST_HEADING or not any(map(str.isalpha, text)):
            return False
        if first.size > body * _LARGER:
            return not text.endswith(".") or first.bold
        is_bold = first.bold and is_bold_rare and text[-1] not in ".:,;!" and not _FIELD.match(text)
        return block.kind == "paragraph" and (outline_key(text) in outline or (is_bold and len(text) < 80))

    headings = [block for page in pages for block in page if is_heading(block)]
    listed = defaultdict(list)
    for block in headings:
        if outline_key(block.text) in outline:
            listed[round(block.first.size)].append(outline[outline_key(block.text)])
    levels, level = {}, 0
    for size in sorted({round(block.first.size) for block in headings}, reverse=True):
        levels[size] = level = min(level + 1, 6)
    level_of = {}
    for block in headings:
        size = round(block.first.size)
        deeper = outline.get(outline_key(block.text), 0) - min(listed[size], default=0)
        level_of[id(block)] = min(levels[size] + max(deeper, 0), 6)
    opening = next((page[0] for page in pages if page), None)
    if level_of.get(id(opening), 1) > 1:  # the title, even where a later heading is larger
        level_of = {key: min(level + 1, 6) for key, level in level_of.items()} | {id(opening): 1}
    return [[replace(b, kind="heading", level=level_of[id(b)]) if id(b) in level_of else b for b in p] for p in pages]
