"""Markdown to blocks. Markup is blanked, not removed, so that every offset still points into the passage."""

import re
from collections.abc import Iterator
from typing import NamedTuple


class Span(NamedTuple):
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def cut(self, begin: int, end: int | None = None) -> "Span":
        piece = self.text[begin:end]
        return Span(piece.strip(), self.start + begin + len(piece) - len(piece.lstrip()))


class Block(NamedTuple):
    kind: str  # front, heading, paragraph, item, table, diagram or manifest
    lines: list[Span]
    depth: int = 0  # a heading's level, or an item's indent


_FENCE = re.compile(r"\s*(`{3,}|~{3,})\s*(\w*)")
_FENCED = {"mermaid": "diagram", "yaml": "manifest", "yml": "manifest"}
_HEADING = re.compile(r"(#{1,6})\s+")
_ITEM = re.compile(r"(\s*)(?:[-*+•]|\d{1,3}[.)])\s+")
_RULE = re.compile(r"[\s|:=*_-]+")
_BREAK = re.compile(r"(?i)<br ?/?>|</(?:li|p)>")
_DEFINITION = re.compile(r"\s*\[[^\]]{1,200}\]:\s")
# Every repeat is bounded, so that a text of nothing but brackets stays linear.
_MARKUP = re.compile(
    r"(?P<code>`[^`\n]{1,200}`)|!\[[^\]\n]{0,200}\]\([^)\n]{0,400}\)|\]\([^)\s]{0,400}\)|\]\[[^\]\n]{0,100}\]"
    r"|<(?P<struck>s|del|strike|sup)>.{0,2000}?</(?P=struck)>|(?<=\w)\^\d{1,2}(?:,\d{1,2})*\b|\[\^\w{1,20}\]"
    r"|<!--.{0,400}?-->|</?[a-zA-Z%][^<>\n]{0,300}>|\{\{.{0,200}?\}\}|https?://[^\s)>]{0,400}[^\s)>.,;]"
    r"|~~[^~\n]{1,2000}~~|\*{1,3}|(?<!\w)_{1,2}(?=\w)|(?<=[^\W_])_{1,2}(?!\w)|\[(?! \])|(?<!\[ )\]|^ {0,3}>+"
)


def blank_markup(line: str) -> str:
    return _MARKUP.sub(lambda found: found[0] if found["code"] else " " * len(found[0]), line)


def split_blocks(text: str) -> Iterator[Block]:
    lines = list(_lines(text))
    at = _front_matter_length(lines)
    if at:
        yield Block("front", lines[1 : at - 1])
    block: Block | None = None
    while at < len(lines):
        line = lines[at]
        at += 1
        if fence := _FENCE.match(line.text):
            close = next((n for n in range(at, len(lines)) if fence[1] in lines[n].text), len(lines))
            begun = Block(_FENCED[fence[2]], lines[at:close]) if fence[2] in _FENCED else None
            at = close + 1
        else:
            begun = _begin(line)
            if begun and block and _continues(block, begun):
                block.lines.extend(begun.lines)
                continue
            if block and not begun and "|" in line.text and "|" in block.lines[-1].text:  # the rule under a header
                block = block._replace(kind="table")
                continue
        if block:
            yield block
        block = begun
    if block:
        yield block


def _lines(text: str) -> Iterator[Span]:
    start = 0
    for line in text.split("\n"):
        yield Span(line, start)
        start += len(line) + 1


def _front_matter_length(lines: list[Span]) -> int:
    if lines[0].text.strip() != "---":
        return 0
    return next((n + 1 for n in range(1, len(lines)) if lines[n].text.strip() == "---"), 0)


def _begin(line: Span) -> Block | None:
    if not line.text or _RULE.fullmatch(line.text) or _DEFINITION.match(line.text):
        return None
    if heading := _HEADING.match(line.text):
        return Block("heading", [_plain(line, heading.end())], len(heading[1]))
    if item := _ITEM.match(line.text):
        return Block("item", [_plain(line, item.end())], len(item[1]))
    return Block("table" if line.text.lstrip().startswith("|") else "paragraph", [_plain(line, 0)])


def _plain(line: Span, begin: int) -> Span:
    text = line.text[begin:]
    if "|" in text:  # each line of a cell is a value of its own
        text = _BREAK.sub(lambda found: ",".ljust(len(found[0])), text)
    return Span(blank_markup(text), line.start + begin)


def _continues(block: Block, line: Block) -> bool:
    if "table" in (block.kind, line.kind):
        return block.kind == "table" and "|" in line.lines[0].text
    return line.kind == "paragraph" and block.kind in ("paragraph", "item")


def join_lines(lines: list[Span]) -> Span:
    pieces, end = [], lines[0].start
    for line in lines:
        pieces.append(" " * (line.start - end) + line.text)
        end = line.end
    return Span("".join(pieces), lines[0].start)
