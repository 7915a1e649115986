"""Takes comments, MDX, and Hugo, Liquid or ERB calls out of Markdown. Code, and the text that they show, stay."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from markdown_it import MarkdownIt

from graphmem._documents.chunking import Line, numbered
from graphmem._documents.front_matter import FrontMatter
from graphmem._documents.pages import template_calls

_IMPORT = r"""import\s[\w\s{},*$]{0,500}?(?:\sfrom\s)?["'][^"'\n]{1,300}["'];?[ \t]*$"""
_EXPORT = r"export (?:(?:const|let|var) [\w$]++ ?[=:]|(?:default|function|async|class)\b|[{*])"
_ANY_PAGE = (
    r"(?P<comment><!--)|(?P<shortcode>\{\{[<%])|(?P<variable>(?<!\$)\{\{)|(?P<tag>\{%)|(?P<erb><%(?!%))"
    r"|(?P<noise>^\{:[ .#][^{}\n]{1,200}\}$|data:[\w/+.-]{1,50};base64,[\w+/=]{100,}+)"  # kramdown's classes; an image
)
_ONLY_MDX = (
    rf"|(?P<import>^{_IMPORT})|(?P<export>^{_EXPORT})|(?P<jsx_comment>\{{/\*)|(?P<element></?(?=[A-Za-z>]))"
    r"|(?P<admonition>^:{3,}+\w*+)"
)
_ONLY_TEMPLATES = r"|(?P<jinja_comment>\{#(?=[\s-]))"
_LITERAL = r"|(?P<escape>\\[`<{\\])|(?P<span>`++)"

_BRACES = r"\{[^{}]*+\}"
for _ in range(4):
    _BRACES = rf"\{{(?:[^{{}}]++|{_BRACES})*+\}}"
_ELEMENT = re.compile(rf"""</?(?:([A-Za-z][\w.-]*+)(?=[\s/>])((?:"[^"]*+"|'[^']*+'|{_BRACES}|[^<>"'{{]++)*+))?>""")
_CALL_CHARS = 8_000  # anything longer is more likely two stray marks with the page between them
_KEPT_TAGS = frozenset({"table", "tr", "td", "th", "s", "del", "strike", "sup"})  # they change what the text says
_LISTINGS = frozenset({"highlight", "mermaid"})


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


def without_templating(text: str, name: str, front: FrontMatter) -> list[Line]:
    edits = list(_Scanner(text, name, front).edits())
    return _tidied(_edited(text, edits)) if edits else numbered(text)


class _Scanner:
    """One pass from left to right, so that whichever opens first, code or a call, holds the other."""

    def __init__(self, text: str, name: str, front: FrontMatter) -> None:
        self.text, self.front = text, front
        self.suffixes = set(name.lower().split(".")[1:])
        self.is_template = bool(self.suffixes & {"liquid", "j2", "jinja", "tmpl"})
        self.found: dict[str, tuple[int, re.Match[str] | None]] = {}
        self.code_starts: list[int] = []

    def edits(self) -> Iterator[_Edit]:
        text = self.text
        imports = [found.start() for found in re.finditer(f"^{_IMPORT}", text, re.MULTILINE)]
        marks = _ANY_PAGE + _ONLY_TEMPLATES * self.is_template
        is_mdx = "mdx" in self.suffixes
        if not (is_mdx or imports or re.search(marks, text, re.MULTILINE)):
            return
        code = self._code(has_indented=not is_mdx)
        self.code_starts = [block.start for block in code]
        # Docusaurus reads .md files as MDX too.
        is_mdx = is_mdx or any(self._enclosing(code, at) is None for at in imports)
        opener = re.compile(marks + _ONLY_MDX * is_mdx + _LITERAL, re.MULTILINE)
        at = 0
        while found := opener.search(text, at):
            if block := self._enclosing(code, found.start()):
                at = block.stop
                continue
            edits, at = self._read(found) or ([], found.end())
            yield from edits

    def _code(self, *, has_indented: bool) -> list[range]:
        """Front matter and code blocks, as offsets."""
        lines = self.text.split("\n")
        offsets = [0, *accumulate(len(line) + 1 for line in lines)]
        parser = MarkdownIt("commonmark", {"maxNesting": 60}).disable(["inline", "html_block", "reference", "lheading"])
        if not has_indented:
            parser.disable("code")
        tokens = parser.parse("\n" * self.front.lines + "\n".join(lines[self.front.lines :]).replace("\r", " "))
        blocks = [token.map for token in tokens if token.type in ("fence", "code_block") and token.map]
        return [range(offsets[start], offsets[end]) for start, end in [(0, self.front.lines), *blocks]]

    def _enclosing(self, code: list[range], at: int) -> range | None:
        block = code[bisect_right(self.code_starts, at) - 1]
        return block if at in block else None

    def _next(self, pattern: str, start: int) -> re.Match[str] | None:
        """Remembers its answer, or a page of unclosed marks would be searched to its end for each."""
        since, found = self.found.get(pattern, (len(self.text) + 1, None))
        if start < since or (found and found.start() < start):
            found = re.compile(pattern).search(self.text, start)
            self.found[pattern] = start, found
        return found

    def _in_paragraph(self, pattern: str, start: int) -> re.Match[str] | None:
        found, gap = self._next(pattern, start), self._next(r"\n[ \t]*+(?:\n|```|~~~)", start)
        return found if found and not (gap and gap.start() < found.start()) else None

    def _read(self, mark: re.Match[str]) -> tuple[list[_Edit], int] | None:
        """The edits for what opens here and where it ends, or None if it is only text."""
        start, inside = mark.span()
        shown, close = "", None
        match mark.lastgroup:
            case "span":
                close = self._in_paragraph(f"(?<!`)`{{{len(mark[0])}}}(?!`)", inside) if len(mark[0]) < 9 else None
                return ([], close.end()) if close else None
            case "shortcode" | "tag" | "variable" | "erb":
                return self._call(mark)
            case "comment":
                before = self.text[max(0, start - 40) : start].rpartition("\n")[2]
                close = (self._in_paragraph if before.strip() else self._next)("-->", start + 2)
            case "jsx_comment":
                close = self._next(r"\*/\s?\}", inside)
            case "jinja_comment":
                close = self._next(r"#\}", inside)
            case "export":
                end = self._end_of_statement(start)
                return ([_Edit(start, end, "")], end) if end else ([], self._end_of_paragraph(start))
            case "element":
                close = _ELEMENT.match(self.text, start, start + _CALL_CHARS)
                if close and close[1] in _KEPT_TAGS:
                    return [], close.end()
                if close:
                    shown = " " if close[1] == "br" else template_calls.quoted_text(close[2] or "")
            case "noise" | "import" | "admonition":
                close = mark
        return ([self._edit(start, close.end(), shown)], close.end()) if close else None

    def _call(self, mark: re.Match[str]) -> tuple[list[_Edit], int] | None:
        closer = {"{{<": r">\}\}", "{{%": r"%\}\}", "{{": r"\}\}", "{%": r"%\}", "<%": "%>"}[mark[0]]
        is_sure = mark.lastgroup == "shortcode" or (mark.lastgroup == "erb" and "erb" in self.suffixes)
        close = (self._next if is_sure else self._in_paragraph)(closer, mark.end())
        if close is None or close.start() - mark.end() > _CALL_CHARS:
            return None
        again = self._next(re.escape(mark[0]), mark.end())
        if again and again.start() < close.start():
            return None  # this one was never closed
        start, end = mark.start(), close.end()
        code = self.text[mark.end() : close.start()].strip("-~").strip()
        name, arguments = [*code.removesuffix("/").split(None, 1), "", ""][:2]
        shown: str | None
        if mark.lastgroup == "variable":
            shown = template_calls.variable_text(code, self.front.fields, is_template=self.is_template)
        elif mark.lastgroup == "erb":
            shown = template_calls.ruby_text(code.lstrip("="), self.front.fields) if code[:1] == "=" else ""
        elif code.startswith("/*"):
            shown = None  # Hugo's way to show a shortcode
        elif pair := self._pair(start, end, name, arguments):
            return pair
        elif code.startswith(("/", "#")):
            shown = ""
        elif mark.lastgroup == "tag":
            shown = template_calls.tag_text(name, arguments)
        else:
            shown = template_calls.shortcode_text(name, arguments, self.front.fields)
        return [] if shown is None else [self._edit(start, end, shown)], end

    def _pair(self, start: int, end: int, name: str, arguments: str) -> tuple[list[_Edit], int] | None:
        """Calls whose body is no Markdown: a comment, literal text or a listing."""
        if name not in ("comment", "raw", *_LISTINGS):
            return None
        close = self._next(rf"\{{\{{[<%]\s*+/{name}\s*+[>%]\}}\}}|\{{%-?\s*+end{name}\s*+-?%\}}", end)
        if close is None:
            return None
        if name == "comment":
            return [_Edit(start, close.end(), "")], close.end()
        opening = closing = ""
        if name in _LISTINGS:
            language = "mermaid" if name == "mermaid" else re.split(r"\W", arguments.lstrip("\"'"))[0]
            is_block = self.text[end : end + 40].lstrip(" \t").startswith("\n")
            starts_line = not self.text[end : close.start()].rpartition("\n")[2].strip()
            opening, closing = (f"```{language}", "```" if starts_line else "\n```") if is_block else ("`", "`")
        return [_Edit(start, end, opening), _Edit(close.start(), close.end(), closing)], close.end()

    def _edit(self, start: int, end: int, shown: str) -> _Edit:
        """Keeps a label from running into the body that follows it."""
        after = self.text[end : end + 2]
        if shown.strip() and after[:1].isalnum():
            shown += " "
        elif shown and after[:1] == "\n" and after[1:].strip() and self.text[start - 1 : start] in ("\n", ""):
            shown += "\n"
        return _Edit(start, end, shown)

    def _end_of_paragraph(self, start: int) -> int:
        gap = self._next(r"\n[ \t]*+\n", start)
        return gap.start() if gap else len(self.text)

    def _end_of_statement(self, start: int) -> int | None:
        """JavaScript in MDX runs to the first blank line outside its brackets."""
        depth, at = 0, start
        while at < min(len(self.text), start + _CALL_CHARS):
            gap = re.compile(r"\n[ \t]*+\n").search(self.text, at + 1)
            part = self.text[at : gap.start() if gap else None]
            depth += sum(map(part.count, "{[(")) - sum(map(part.count, ")]}"))
            at += len(part)
            if depth <= 0:
                return at
            if re.match(r"\s*\n[^\s})\]]", self.text[at : at + 200]):
                break  # unindented text, so the brackets were miscounted
        return None


def _edited(text: str, edits: list[_Edit]) -> Iterator[tuple[Line, bool]]:
    """Each line of the result, numbered by where its text began, and whether it was edited."""
    number = first = 1
    held: list[str] = []
    is_edited = has_text = False
    at = 0
    for edit in [*edits, _Edit(len(text), len(text), "")]:
        for piece, is_original in ((text[at : edit.start], True), (edit.text, False)):
            for index, part in enumerate(piece.split("\n")):
                if index:
                    yield Line(first, "".join(held)), is_edited
                    number += is_original
                    held, is_edited, has_text = [], False, False
                if not has_text:
                    first, has_text = number, bool(part.strip())
                held.append(part)
                is_edited |= not is_original and edit.end > edit.start
        number += text.count("\n", edit.start, edit.end)
        at = edit.end
    yield Line(first, "".join(held)), is_edited


def _tidied(lines: Iterator[tuple[Line, bool]]) -> list[Line]:
    """A line that held only a call neither widens a gap nor cuts a table in two."""
    kept: list[Line] = []
    was_emptied = False
    for line, is_edited in lines:
        is_blank = not line.text.strip()
        if is_blank and is_edited:
            was_emptied = True
            continue
        previous = kept[-1].text.lstrip() if kept else ""
        if was_emptied and previous and not (previous.startswith("|") and line.text.lstrip().startswith("|")):
            kept.append(line._replace(text=""))
        if not (is_blank and was_emptied):
            kept.append(line._replace(text=line.text.rstrip()) if is_edited else line)
        was_emptied = False
    return kept
