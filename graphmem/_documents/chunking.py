"""Cuts a page into chunks that follow its headings and keep its text verbatim."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from markdown_it import MarkdownIt

from graphmem._documents.formats import format_of
from graphmem._documents.front_matter import read_front_matter
from graphmem._documents.parsed import Chunk
from graphmem_extractors._structure.roles import PROPERTIES

_TARGET_CHARS = 1_500  # a few paragraphs: enough to read alone, and cheap to put in a prompt
_WHOLE_CHARS = 12_000  # steps, tables and code stay in one piece up to this size
_TITLE_CHARS = 500  # every chunk repeats it
_COLOUR = re.compile(r"\x1b\[[\d;]*+m")  # pasted from a terminal
_NUMBERED_HEADING = re.compile(r"(?:step\s+(\d+)\b|(\d+)[.):]\s)", re.IGNORECASE)


class Line(NamedTuple):
    """A line of Markdown, and the line of the original file that it was made from."""

    number: int | None
    text: str


BLANK = Line(None, "")


@dataclass(frozen=True)
class _Block:
    start: int
    end: int
    level: int = 0  # of a heading
    heading: str = ""
    steps: range | None = None  # the numbers of an ordered list or a numbered heading


def chunk_document(text: str, name: str) -> list[Chunk]:
    """`name` is the file's name, which titles a page that has no title of its own."""
    return chunk_lines(numbered(text), name)


def numbered(text: str, first: int = 1) -> list[Line]:
    return [Line(number, line) for number, line in enumerate(text.split("\n"), first)]


def chunk_lines(page: Sequence[Line], name: str, *, has_front_matter: bool = True) -> list[Chunk]:
    lines = [_COLOUR.sub("", line.text).replace("\xa0", " ") for line in page]
    front = read_front_matter("\n".join(lines) if has_front_matter else "")
    stated, lines[: front.lines] = front.statements(lines), [""] * front.lines
    offsets = [0, *accumulate(len(line) + 1 for line in lines)]
    blocks = list(_blocks(lines, front.lines))
    first_heading = next((block.heading for block in blocks[:3] if block.level == 1), None)
    title = (front.first("title") or first_heading or _stem(name))[:_TITLE_CHARS]
    subject = front.first("service", "system", "component", "application", "app", "name")
    spans = _spans(_join_steps(blocks, offsets), offsets)
    pieces = [(index, text, (*spans[0][2][:1], PROPERTIES)) for index, text in _pieces(stated, 0, len(stated), 0)]
    for start, end, headings in spans:
        pieces += [(index, text, headings) for index, text in _pieces(lines, start, end, offsets[end] - offsets[start])]
    shared = {"title": title, "subject": subject, "metadata": front.metadata or None}
    return [Chunk(text=text, headings=path, line=_first_number(page, at), **shared) for at, text, path in pieces]  # type: ignore[arg-type]


def _first_number(page: Sequence[Line], index: int) -> int | None:
    """A parser may not know where an image or an empty row stood, so a line just after it will do."""
    return next((line.number for line in page[index : index + 20] if line.number), None)


def _stem(name: str) -> str:
    """`page.html.md.erb` is "page", and `release-1.2.md` is "release-1.2"."""
    stem = name.rpartition(".")[0]
    while format_of(stem):
        stem = stem.rpartition(".")[0]
    return stem or name


@cache
def _parser() -> MarkdownIt:
    # Past `maxNesting` the parser sees no more headings, and the default is a list only ten deep.
    return MarkdownIt("commonmark", {"maxNesting": 60}).enable("table").disable("inline")


def _blocks(lines: list[str], skip: int) -> Iterator[_Block]:
    tokens = _parser().parse("\n" * skip + "\n".join(lines[skip:]).replace("\r", " "))
    for index, token in enumerate(tokens):
        if token.level or token.map is None:
            continue
        start, end = token.map
        if token.type == "heading_open":
            heading = " ".join(tokens[index + 1].content.split())
            number = _NUMBERED_HEADING.match(heading)
            first = int((number[1] or number[2])[:9]) if number else None
            yield _Block(start, end, int(token.tag[1]), heading, None if first is None else range(first, first + 1))
        elif token.type == "ordered_list_open":
            first, items, after = int(token.attrs.get("start", 1)), 0, index + 1
            while tokens[after].level:
                items += tokens[after].type == "list_item_open" and tokens[after].level == 1
                after += 1
            yield _Block(start, end, steps=range(first, first + items))
        else:
            yield _Block(start, end)


def _join_steps(blocks: list[_Block], offsets: list[int]) -> Iterator[_Block]:
    """Make one block of a procedure, even where code, notes or headings stand between its steps."""
    index = 0
    last_of: dict[int, int] = {}  # so that a procedure too long to join is walked once, not from each step
    while index < len(blocks):
        block = blocks[index]
        if block.steps and index not in last_of:
            last_of |= _procedure(blocks, index)
        last = last_of.get(index, index)
        if last > index and offsets[blocks[last].end] - offsets[block.start] <= _WHOLE_CHARS:
            yield _Block(block.start, blocks[last].end, level=-block.level)  # negative: closes headings, opens none
            index = last + 1
        else:
            yield block
            index += 1


def _procedure(blocks: list[_Block], index: int) -> dict[int, int]:
    """From each step that another follows, to the procedure's last block."""
    first, steps, last, found = blocks[index], blocks[index].steps or range(0), index, [index]
    for later in range(index + 1, len(blocks)):
        block = blocks[later]
        is_peer = block.level == first.level and block.steps is not None
        # Markdown lets every step be written "1.".
        if is_peer and block.steps and block.steps.start in (steps.stop, steps.start if len(steps) == 1 else None):
            steps, last = block.steps, later
            found.append(later)
        elif is_peer or (block.level and (not first.level or block.level <= first.level)):
            break
        elif first.level or (len(found) > 1 and later == last + 1):
            last = later  # the body of a step
    return dict.fromkeys(found[:-1], last)


def _spans(blocks: Iterator[_Block], offsets: list[int]) -> list[tuple[int, int, tuple[str, ...]]]:
    spans = []
    path: list[_Block] = []
    start, has_body = 0, False
    for block in blocks:
        size_so_far = offsets[block.start] - offsets[start]
        # A short lead-in stays with the list or code that it introduces.
        is_full = size_so_far > _TARGET_CHARS / 4 and offsets[block.end] - offsets[start] > _TARGET_CHARS
        if has_body and (block.level or is_full):
            spans.append((start, block.start, tuple(open_.heading for open_ in path)))
            start, has_body = block.start, False
        if block.level:
            path = [open_ for open_ in path if open_.level < abs(block.level)]
        if block.level > 0:
            path.append(replace(block, heading=block.heading[:200]))
        else:
            has_body = True
    headings = tuple(open_.heading for open_ in path)
    if spans and not has_body:  # a last heading with nothing under it would be a hit with nothing to say
        start, _, headings = spans.pop()
    return [*spans, (start, len(offsets) - 1, headings)]


def _pieces(lines: list[str], start: int, end: int, span_size: int) -> Iterator[tuple[int, str]]:
    """Yield (index of the first line, text), in one piece unless the span is too large to keep whole."""
    limit = _WHOLE_CHARS + _TARGET_CHARS if span_size <= _WHOLE_CHARS + _TARGET_CHARS else _TARGET_CHARS
    held: list[str] = []
    first = size = 0
    for number in range(start, end):
        for part in _wrapped(lines[number], limit):
            if held and size + len(part) > limit:
                yield first, "\n".join(held).rstrip()
                held = []
            if not held:
                first, size = number, 0
            if held or part.strip():
                held.append(part)
                size += len(part) + 1
    if held:
        yield first, "\n".join(held).rstrip()


def _wrapped(line: str, limit: int) -> Iterator[str]:
    # textwrap takes quadratic time over one enormous word.
    start = 0
    while len(line) - start > limit:
        space = line.rfind(" ", start + 1, start + limit + 1)
        yield line[start : space if space > 0 else start + limit]
        start = space + 1 if space > 0 else start + limit
    yield line[start:]
