"""Cuts a page into chunks that follow its headings and keep its text verbatim."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from markdown_it import MarkdownIt

from graphmem._documents.front_matter import read_front_matter

_TARGET_CHARS = 1_500  # a few paragraphs: enough to read alone, and cheap to put in a prompt
_WHOLE_CHARS = 12_000  # steps, tables and code stay in one piece up to this size
_NUMBERED_HEADING = re.compile(r"(?:step\s+(\d+)\b|(\d+)[.):]\s)", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Chunk:
    text: str
    title: str | None = None
    headings: tuple[str, ...] = ()
    subject: str | None = None
    line: int | None = None


@dataclass(frozen=True)
class _Block:
    start: int
    end: int
    level: int = 0  # of a heading
    heading: str = ""
    steps: range | None = None  # the numbers of an ordered list or a numbered heading


def chunk_document(text: str, name: str) -> list[Chunk]:
    """`name` is the file's name, which titles a page that has no title of its own."""
    lines = text.split("\n")
    front = read_front_matter(text)
    blocks = list(_blocks(lines, front.lines))
    first_heading = next((block.heading for block in blocks[:3] if block.level == 1), None)
    title = front.first("title") or first_heading or name.split(".")[0] or name
    subject = front.first("service", "system", "component", "application", "app", "name")
    return [
        Chunk(text=piece, title=title, headings=headings, subject=subject, line=line)
        for start, end, headings in _spans(_join_steps(blocks, lines), lines)
        for line, piece in _pieces(lines, start, end)
    ]


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").enable("table").disable("inline")


def _blocks(lines: list[str], skip: int) -> Iterator[_Block]:
    tokens = _parser().parse("\n" * skip + "\n".join(lines[skip:]))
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


def _join_steps(blocks: list[_Block], lines: list[str]) -> Iterator[_Block]:
    """Make one block of a procedure, even where code, notes or headings stand between its steps."""
    index = 0
    while index < len(blocks):
        block = blocks[index]
        last = _last_of_procedure(blocks, index) if block.steps else index
        if last > index and _size(lines, block.start, blocks[last].end) <= _WHOLE_CHARS:
            yield _Block(block.start, blocks[last].end, level=-block.level)  # negative: closes headings, opens none
            index = last + 1
        else:
            yield block
            index += 1


def _last_of_procedure(blocks: list[_Block], index: int) -> int:
    first, steps, last, found = blocks[index], blocks[index].steps or range(0), index, False
    for later in range(index + 1, len(blocks)):
        block = blocks[later]
        is_peer = block.level == first.level and block.steps is not None
        # Markdown lets every step be written "1.".
        if is_peer and block.steps and block.steps.start in (steps.stop, steps.start if len(steps) == 1 else None):
            steps, last, found = block.steps, later, True
        elif is_peer or (block.level and (not first.level or block.level <= first.level)):
            break
        elif first.level or (found and later == last + 1):
            last = later  # the body of a step
    return last if found else index


def _spans(blocks: Iterator[_Block], lines: list[str]) -> list[tuple[int, int, tuple[str, ...]]]:
    spans = []
    path: list[_Block] = []
    start, has_body = 0, False
    for block in blocks:
        size_so_far = _size(lines, start, block.start)
        # A short lead-in stays with the list or code that it introduces.
        is_full = size_so_far > _TARGET_CHARS / 4 and _size(lines, start, block.end) > _TARGET_CHARS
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
    return [*spans, (start, len(lines), headings)]


def _pieces(lines: list[str], start: int, end: int) -> Iterator[tuple[int, str]]:
    """Yield (line number, text), in one piece unless the span is too large to keep whole."""
    limit = _WHOLE_CHARS + _TARGET_CHARS if _size(lines, start, end) <= _WHOLE_CHARS + _TARGET_CHARS else _TARGET_CHARS
    held: list[str] = []
    first = size = 0
    for number in range(start, end):
        line = lines[number]
        for part in textwrap.wrap(line, limit, break_on_hyphens=False) if len(line) > limit else [line]:
            if held and size + len(part) > limit:
                yield first + 1, "\n".join(held).rstrip()
                held = []
            if not held:
                first, size = number, 0
            if held or part.strip():
                held.append(part)
                size += len(part) + 1
    if held:
        yield first + 1, "\n".join(held).rstrip()


def _size(lines: list[str], start: int, end: int) -> int:
    return sum(map(len, lines[start:end])) + end - start
