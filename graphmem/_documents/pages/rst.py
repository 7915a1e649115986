"""reStructuredText. docutils finds the blocks; Sphinx's roles and directives keep their text."""

# mypy: disable-error-code="import-untyped"

import re
import textwrap
from collections.abc import Iterable
from typing import Any

from docutils import nodes
from docutils.frontend import get_default_settings
from docutils.parsers.rst import Parser
from docutils.utils import new_document

from graphmem._documents.chunking import BLANK, Line, chunk_document, chunk_lines
from graphmem._documents.front_matter import page_date
from graphmem._documents.pages.markdown_lines import INCLUDES_WARNING, fenced, heading, indented, prose, table
from graphmem._documents.parsed import Parsed

_SETTINGS = {
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "report_level": 5,
    "halt_level": 5,
    "warning_stream": False,
    "syntax_highlight": "none",
}
_LINE_CHARS = 10_000  # docutils reads nothing of a file with a longer line
_MOST_LINES = 30_000  # its time grows with the square of this
_INLINE = re.compile(
    r"``(?P<literal>.{1,500}?)``(?!`)"
    r"|(?::(?P<role>[\w:.+-]{1,40}):)?`(?P<text>[^`]{1,1000}+)`(?P<link>__?)?"
    r"|\|(?P<substitution>[^|\n]{1,100}+)\|_{0,2}"
    r"|(?<![\w.-])(?P<name>\w++(?:[.-]\w++)*+)(?<=_)|\[(?P<note>#?[\w-]{0,40}+|\*)\]_|\\(?P<escaped>[ _|:])",
    re.DOTALL,
)
_SHOWN_BY_ROLE = {"sup": "^{}", "superscript": "^{}", "del": "~~{}~~", "strike": "~~{}~~", "strikethrough": "~~{}~~"}
_CODE_ROLES = frozenset({"code", "literal", "file", "command", "samp", "envvar", "option", "program", "math"})
_DIRECTIVE = re.compile(r"\s*+\.\. ++(\w[\w:.+-]*?) ?::(?: ++(.*))?$")
_OPTION = re.compile(r":([\w-]++):(?: ++(.*))?$")
_LISTINGS = frozenset({"code", "code-block", "sourcecode", "mermaid", "graphviz", "uml", "math", "doctest", "testcode"})
_UNSEEN = frozenset({"raw", "index", "highlight", "currentmodule", "module", "meta", "tabularcolumns", "rst-class"})
_LABELS = {"versionadded": "Added in", "versionchanged": "Changed in", "deprecated": "Deprecated since"}
_HIDDEN = (nodes.comment, nodes.target, nodes.substitution_definition, nodes.pending, nodes.transition, nodes.meta)


def read(text: str, name: str) -> Parsed:
    lines = text.split("\n")
    if len(lines) > _MOST_LINES or max(len(line.expandtabs()) for line in lines) > _LINE_CHARS:
        warning = f"read as plain text: it has over {_MOST_LINES:,} lines, or a line of over {_LINE_CHARS:,} characters"
        return Parsed(chunk_document(text, name), warnings=(f"{warning}; split it",))
    writer = _Writer()
    chunks = chunk_lines(writer.convert(text, 0), name)
    date, warnings = page_date(writer.fields)
    return Parsed(chunks, date, warnings + (INCLUDES_WARNING,) * writer.has_includes)


class _Verbatim:
    """In place of docutils' inline parser, which takes quadratic time and knows only the roles in a global table."""

    def init_customizations(self, settings: Any) -> None:
        pass

    def adjust_uri(self, uri: str) -> str:
        return uri

    def parse(self, text: str, lineno: int, memo: Any, parent: Any) -> tuple[list[Any], list[Any]]:
        return [nodes.inline(text, text, first_line=lineno)], []


class _Writer:
    def __init__(self) -> None:
        self.fields: dict[str, str] = {}  # those at the top, which describe the page
        self.has_includes = self.has_body = False
        self.substitutions: dict[str, str] = {}
        self.targets: set[str] = set()
        self.offset = self.level = 0
        self.settings = get_default_settings(Parser)  # reads no docutils.conf
        vars(self.settings).update(_SETTINGS)

    def convert(self, text: str, offset: int) -> list[Line]:
        """`offset` is the number of the file's lines that come before this text."""
        document = new_document("page", self.settings)
        text = re.sub("[\x1c-\x1e\x85\u2028\u2029]", " ", text)  # docutils would count these as ends of lines
        text = re.sub(r"(?m)^\.\. class::", ".. py:class::", text)  # Sphinx's shows its argument, unlike docutils'
        Parser(inliner=_Verbatim()).parse(text, document)
        self.targets.update(document.nameids)
        for name, definition in document.substitution_defs.items():
            if "date::" not in definition.rawsource:  # today's, which would change the text every night
                self.substitutions[name] = " ".join(definition.astext()[:500].split())
        outer, self.offset = self.offset, offset
        lines = self._blocks(document.children)
        self.offset = outer
        return lines

    def _blocks(self, children: Iterable[nodes.Node]) -> list[Line]:
        lines: list[Line] = []
        for child in children:
            if isinstance(child, nodes.Element) and (block := self._block(child)):
                lines += [BLANK, *block] if lines else block
        return lines

    def _block(self, node: nodes.Element) -> list[Line]:
        match node:
            case nodes.system_message():
                return self._refused(node)
            case _ if isinstance(node, _HIDDEN) or "contents" in node["classes"]:
                return []
            case nodes.section():
                self.level += 1
                lines = self._blocks(node.children)
                self.level -= 1
                return lines
            case nodes.title() if isinstance(node.parent, nodes.section):
                return heading(self._number(node), self.level, self._inline(node.astext()))
            case nodes.literal_block() | nodes.doctest_block() | nodes.math_block():
                number = self._number(node)
                language = next((name for name in node["classes"] if name != "code"), "")
                return fenced(number, language, _numbered(node.astext(), number))
            case nodes.bullet_list() | nodes.enumerated_list():
                return self._list(node)
            case nodes.tgroup():
                return self._table(node)
            case nodes.field() | nodes.definition_list_item() | nodes.option_list_item():
                return self._labelled(node)
            case nodes.footnote() | nodes.citation():
                body = self._blocks(child for child in node.children if not isinstance(child, nodes.label))
                return _after_label(f"[{' '.join(node['names']) or '*'}]", self._number(node), body)
            case nodes.image():
                return [Line(self._number(node), " ".join(node["alt"].split()))] if node.get("alt") else []
            case nodes.Admonition() if not isinstance(node, nodes.admonition):
                return _after_label(f"{node.tagname.capitalize()}:", self._number(node), self._blocks(node.children))
            case nodes.TextElement():
                self.has_body |= not isinstance(node.parent, nodes.field_body)
                lines = _numbered(self._inline(node.astext()), self._number(node))
                return [prose(line) for line in lines if line.text.strip()]
        return self._blocks(node.children)

    def _number(self, node: nodes.Element) -> int | None:
        """docutils gives a heading the line of its underline, and some containers none."""
        for part in node.findall(nodes.Element):
            if number := part.get("first_line") or (isinstance(part, nodes.FixedTextElement) and part.line):
                return int(number) + self.offset
        return int(node.line) + self.offset if node.line else None

    def _list(self, node: nodes.Element) -> list[Line]:
        lines: list[Line] = []
        for count, item in enumerate(node.children, node.get("start", 1)):
            marker = f"{count}. " if isinstance(node, nodes.enumerated_list) else "- "
            if body := self._blocks([item]):
                lines += [body[0]._replace(text=marker + body[0].text), *indented(body[1:], len(marker))]
        return lines

    def _table(self, node: nodes.Element) -> list[Line]:
        rows: list[tuple[int | None, list[str]]] = []
        spanning: dict[int, tuple[int, str]] = {}  # by column: the last row that a cell covers, and its text
        for at, row in enumerate(row for part in node.children for row in part.children):
            cells: list[str] = []
            for entry in row.children:
                assert isinstance(entry, nodes.Element)
                while spanning.get(len(cells), (-1,))[0] >= at:
                    cells.append(spanning[len(cells)][1])
                text = " ".join(line.text for line in self._blocks(entry.children) if not line.text.startswith("```"))
                for cell in [text, *[""] * entry.get("morecols", 0)]:
                    spanning[len(cells)] = at + entry.get("morerows", 0), cell
                    cells.append(cell)
            assert isinstance(row, nodes.Element)
            rows.append((self._number(row), cells))
        return table(rows)

    def _labelled(self, node: nodes.Element) -> list[Line]:
        *labels, last = node.children or [node]
        label = self._inline(" : ".join(part.astext() for part in labels if not isinstance(part, nodes.system_message)))
        if isinstance(node, nodes.field) and not self.has_body:
            self.fields.setdefault(label, last.astext())
        return _after_label(f"{label.removesuffix(':')}:", self._number(node), self._blocks([last]))

    def _refused(self, message: nodes.Element) -> list[Line]:
        """docutils quotes what it could not read: a directive of Sphinx's, an include, a crooked table."""
        quoted = next(iter(message.findall(nodes.literal_block)), None)
        if quoted is None:
            return []
        first, *rest = quoted.astext().split("\n")
        number = (message.get("line") or 1) + self.offset
        if directive := _DIRECTIVE.match(first):
            return self._directive(directive[1].lower(), directive[2] or "", rest, number)
        if message["level"] < 3 or first.startswith(".. |"):
            return []  # it was read in spite of the flaw, or shows nothing here
        return fenced(number, "", _numbered(quoted.astext(), number))

    def _directive(self, name: str, argument: str, rest: list[str], number: int) -> list[Line]:
        body = textwrap.dedent("\n".join(rest)).split("\n")
        count = next((at for at, line in enumerate(body) if not _OPTION.match(line)), len(body))
        options = {found[1]: found[2] or "" for line in body[:count] if (found := _OPTION.match(line))}
        if name in ("include", "literalinclude") or (name == "csv-table" and {"file", "url"} & options.keys()):
            self.has_includes = True
            return []
        if name in _UNSEEN:
            return []
        caption = [Line(number, self._inline(options["caption"])), BLANK] if options.get("caption") else []
        if name in _LISTINGS:
            code = [Line(number + 1 + at, line) for at, line in enumerate(body) if at >= count]
            while code and not code[-1].text:
                code.pop()
            language = "mermaid" if name == "mermaid" else argument
            if not code:  # `.. math:: x = 1`, or the name of a diagram's file
                return [prose(Line(number, argument))]
            return caption + fenced(number, language, code if code[0].text else code[1:])
        label = f"{_LABELS.get(name, '')} {self._inline(argument)}".strip()
        content = self.convert("\n".join(body[count:]), number + count) if any(body[count:]) else []
        if label:
            content = [prose(Line(number, label)), *([BLANK, *content] if content else [])]
        return caption + content

    def _inline(self, text: str) -> str:
        return _INLINE.sub(self._markup, text)

    def _markup(self, found: re.Match[str]) -> str:
        if found["literal"]:
            return found[0] if "`" in found["literal"] else f"`{found['literal']}`"
        if text := found["text"]:
            if form := _SHOWN_BY_ROLE.get(found["role"]):
                return form.format(text)
            if found["role"] in _CODE_ROLES or not (found["role"] or found["link"]):
                return f"`{text}`"
            label, bracket, target = text.removesuffix(">").rpartition("<")
            if not (bracket and text.endswith(">")):
                return text.rpartition(".")[2] if text.startswith("~") else text.removeprefix("!")
            is_address = found["link"] and label and not target.endswith("_")
            return f"[{label.strip()}]({''.join(target.split())})" if is_address else label.strip() or target
        if found["substitution"]:
            return self.substitutions.get(found["substitution"], found[0])
        if found["name"]:
            return found[0].rstrip("_") if found[0].rstrip("_").lower() in self.targets else found[0]
        return f"[{found['note'].lstrip('#') or '*'}]" if found["note"] is not None else found["escaped"].strip()


def _numbered(text: str, first: int | None) -> list[Line]:
    return [Line(first and first + at, line) for at, line in enumerate(text.split("\n"))]


def _after_label(label: str, number: int | None, body: list[Line]) -> list[Line]:
    """On one line, as in `Owner: Billing`, which extraction reads as a field."""
    if body and not re.match(r"- |\d+\. |```|\| ", body[0].text):
        return [Line(number, f"{label} {body[0].text}"), *body[1:]]
    return [Line(number, label), *([BLANK, *body] if body else [])]
