"""Blocks to sentences of words. A table's row is one sentence, with each cell after its header."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from graphmem_extractors._layout.blocks import Block, Span, blank_markup, join_lines

LONGEST_WORD = 64  # characters; a longer one is a hash or encoded data
LABEL = re.compile(r"\s*([A-Za-z][\w /&()-]{0,40}?)\s{0,3}[:=](?:\s+|$)")

_PATH = r"[\w.~-]{0,40}(?:/[\w.{}<>*-]{1,40}){2,12}/?|(?<!\w)/[\w.-]{1,40}"
_WORD = re.compile(
    rf"(?P<blob>[\w+/=]{{{LONGEST_WORD},}})|{_PATH}|(?i:\b(?:e\.g|i\.e|etc|vs|cf|dr|mrs?|ms|st|approx|incl)\.)"
    r"|\w+(?:(?:[-.&@]|['’](?!s\b))\w+)*(?:\+\+|#(?!\w))?|['’]s\b|[-=]+>|[^\s`\\]"
)
_STYLED = re.compile(r"(`[^`\n]{1,200}`)|(\[[^\[\]]{1,200}\](?=[(\[]))|(\*\*[^*\n]{1,200}\*\*)")
_SHORT_LINE = 45  # characters; wrapped prose fills more of a line than this


class Style(IntEnum):
    PLAIN = 0
    CODE = 1
    LINK = 2
    BOLD = 3


class Role(IntEnum):
    PROSE = 0
    HEADING = 1
    ITEM = 2
    NESTED_ITEM = 3
    ROW = 4
    TITLE = 5  # the page's title and the headings above the passage
    SPEAKER = 6


class Word(NamedTuple):
    text: str
    start: int  # in the sentence's source
    style: Style = Style.PLAIN

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Sentence(NamedTuple):
    words: list[Word]
    role: Role
    source: str  # the text that the words point into, with its markup blanked
    start: int = 0  # in the passage
    end: int = 0
    opens_block: bool = True
    indent: int = 0

    def spelling(self, first: int, last: int) -> str:
        return " ".join(self.source[self.words[first].start : self.words[last].end].replace("`", "").split())


def sentences_of(text: str, blocks: Iterable[Block]) -> Iterator[Sentence]:
    for block in blocks:
        if block.kind == "table":
            yield from _rows(block)
        elif block.kind in ("heading", "paragraph", "item"):
            yield from _prose(text, block)


def lone_sentence(text: str, role: Role) -> Sentence:
    source = blank_markup(text)
    return Sentence(words_of(source, text), role, source)


def words_of(blanked: str, marked_up: str) -> list[Word]:
    styles = [Style.PLAIN] * len(blanked)
    for found in _STYLED.finditer(marked_up[: len(blanked)]):
        styles[found.start() : found.end()] = [Style(found.lastindex or 0)] * len(found[0])
    found_words = (found for found in _WORD.finditer(blanked) if not found["blob"] and len(found[0]) <= LONGEST_WORD)
    return [Word(found[0], found.start(), styles[found.start()]) for found in found_words]


def cells_of(line: Span) -> list[Span]:
    bars = [bar.start() for bar in re.finditer(r"(?<!\\)\|", line.text)] + [len(line.text)]
    bars = bars if line.text.lstrip().startswith("|") else [-1, *bars]
    cells = [line.cut(left + 1, right) for left, right in pairwise(bars)]
    return cells[:-1] if cells and not cells[-1].text else cells


def _rows(block: Block) -> Iterator[Sentence]:
    header = [cell.text[:40] for cell in cells_of(block.lines[0])]
    for number, line in enumerate(block.lines):
        labels = header if number else []
        cells = [(labels[at] if at < len(labels) else "", cell.text) for at, cell in enumerate(cells_of(line))]
        source = " | ".join(f"{label}: {cell}" if label else cell for label, cell in cells if cell)
        if (words := words_of(source, source)) and (number or len(header) <= 2):  # two columns may be keys and values
            yield Sentence(words, Role.ROW, source, line.start, line.end)


def _prose(text: str, block: Block) -> Iterator[Sentence]:
    span = join_lines(block.lines)
    item = Role.NESTED_ITEM if block.depth > 1 else Role.ITEM
    role = {"heading": Role.HEADING, "item": item}.get(block.kind, Role.PROSE)
    fresh_lines = {
        line.cut(0).start - span.start for before, line in pairwise(block.lines) if _stands_apart(before, line)
    }
    groups: list[list[Word]] = []
    for word in words_of(span.text, text[span.start : span.end]):
        is_fresh = word.start in fresh_lines or word.start - 1 in fresh_lines
        if not groups or is_fresh or _has_ended(groups[-1], word):
            groups.append([])
        groups[-1].append(word)
    for number, words in enumerate(groups):
        # Markup at either edge belongs to the sentence, so that a quotation of it is whole.
        start = span.start + words[0].start if number else span.start
        while number and text[start - 1] in "`*[_":
            start -= 1
        end = span.start + words[-1].end if number + 1 < len(groups) else span.end
        yield Sentence(words, role, span.text, start, end, number == 0, block.depth if block.kind == "item" else 0)


def _stands_apart(before: Span, line: Span) -> bool:
    label = LABEL.match(line.text)
    is_field = bool(label and len(label[1].split()) <= 3 and (label[1][0].isupper() or LABEL.match(before.text)))
    return is_field or (len(before.text) < _SHORT_LINE and line.text.lstrip()[:1].isupper() and "," not in before.text)


def _has_ended(words: list[Word], following: Word) -> bool:
    last = words[-1]
    stop = words[-2] if last.text in "\")”’'" and len(words) > 1 else last
    is_initial = len(words) > 1 and stop is last and len(words[-2].text) == 1 and words[-2].text.isupper()
    return stop.text in ".!?。" and stop.style is not Style.CODE and following.start > last.end and not is_initial
