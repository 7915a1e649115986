"""HTML to Markdown by markdownify, with the number of each line, and with what a mere look would lose."""

import re
import unicodedata
from typing import Any

from lxml.html import HtmlElement, tostring
from markdownify import ATX, MarkdownConverter

from graphmem._documents.chunking import BLANK, Line
from graphmem._documents.pages.draft import INVISIBLE, escaped
from graphmem._documents.pages.html_tables import regularise_tables
from graphmem._documents.pages.markdown_lines import fenced

_PLACE = re.compile("\ufdd0(\\d+)\ufdd1")  # carries a line's number through the converter; no text has these
_LAST_COUNTED_LINE = 65_535  # libxml2 gives this number to every later line too
_LANGUAGE = re.compile(r"\b(?:language|lang|highlight)-(?!default|none)([\w+#]+)|\b(mermaid)\b")
_STRUCK = "ancestor-or-self::*[self::s or self::del or self::strike or contains(@style, 'line-through')]"
_BLOCKS = ("address", "aside", "center", "details", "fieldset", "footer", "form", "header", "legend", "main", "nav")
_UNMARKED = ["b", "strong", "i", "em", "s", "del", "sub", "sup", "hr", "head"]
_MATHS = {"mfrac": "({})/({})", "msup": "{}^({})", "msub": "{}_({})", "mroot": "({})^(1/{})", "msubsup": "{}_({})^({})"}


def as_markdown(part: HtmlElement) -> list[Line]:
    _spell_out(part)
    regularise_tables(part)
    _mark_text(part)
    options: dict[str, Any] = {"heading_style": ATX, "bullets": "-", "strip": _UNMARKED, "table_infer_header": True}
    converter = _Converter(escape_asterisks=False, escape_underscores=False, **options)
    lines = []
    for line in converter.convert(tostring(part, encoding="unicode", with_tail=False)).split("\n"):
        number = int(found[1]) if (found := _PLACE.search(line)) else _LAST_COUNTED_LINE
        text = unicodedata.normalize("NFC", INVISIBLE.sub("", _PLACE.sub("", line))).replace("\u2011", "-")
        lines.append(Line(number if number < _LAST_COUNTED_LINE else None, text.rstrip()))
    return [*lines, BLANK]


def _spell_out(part: HtmlElement) -> None:
    """Raised digits and formulas, which would run together into another number."""
    for formula in list(part.iter("math")):
        text = formula.get("alttext") or _formula(formula)
        formula.clear(keep_tail=True)
        formula.text = text
    for raised in part.iter("sup", "sub"):
        shown, before = raised.text_content().strip(), raised.xpath("string(preceding-sibling::node()[1])")
        if raised.tag == "sup" and shown and not re.fullmatch(r"st|nd|rd|th|\[.*\]|[®™*†]", shown):
            raised.text = "^" + (raised.text or "")
        elif raised.tag == "sub" and before[-1:].isdigit():
            raised.text = "_" + (raised.text or "")
    for block in part.iter("summary", "figure", *_BLOCKS):
        block.tag = "div"


def _formula(element: HtmlElement) -> str:
    parts, form = [_formula(child) for child in element], _MATHS.get(element.tag, "")
    if parts and len(parts) == form.count("{}"):
        return form.format(*parts)
    whole = (element.text or "").strip() + "".join(parts)
    return f"sqrt({whole})" if element.tag == "msqrt" else whole


def _mark_text(part: HtmlElement) -> None:
    def marked(text: str | None, holder: HtmlElement, line: int) -> str | None:
        if not text or not (words := text.strip()):
            return text
        place = f"\ufdd0{line + text[: text.index(words)].count(chr(10))}\ufdd1"
        if holder.xpath("ancestor-or-self::pre"):
            return text.replace(words, place + words, 1)
        shown = " ".join(words.split())
        shown = shown if holder.tag in ("code", "kbd", "samp", "td", "th") else escaped(shown)
        shown = f"~~{shown}~~" if holder.xpath(_STRUCK) else shown
        return " " * text[0].isspace() + place + shown + " " * text[-1].isspace()

    for element in part.iter():
        element.text = marked(element.text, element, element.sourceline or _LAST_COUNTED_LINE)
        if element is not part and element.tail and element.tail.strip():
            line = max(each.sourceline or 0 for each in element.iter()) or _LAST_COUNTED_LINE
            element.tail = marked(element.tail, element.getparent(), line)


class _Converter(MarkdownConverter):
    def convert_a(self, el: Any, text: str, parent_tags: set[str]) -> str:
        address, words = el.get("href") or "", _PLACE.sub("", text).strip()
        is_shown = not words or words == address or words in address.split("//") or "\n" in words
        if is_shown or parent_tags & {"_noformat", *(f"h{n}" for n in range(1, 7))}:
            return text
        is_worth_keeping = re.fullmatch(r"https?://[^\s()]{1,300}", address)
        return text.replace(text.strip(), f"[{text.strip()}]({address})") if is_worth_keeping else text

    def convert_img(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return f" {el.get('alt') or ''} " if el.parent.name == "td" else ""  # a tick or a cross is the cell's value

    def convert_pre(self, el: Any, text: str, parent_tags: set[str]) -> str:
        classes = [
            name for each in (el.code, el, el.parent, el.parent.parent) if each for name in each.get("class", ())
        ]
        language = _LANGUAGE.search(" ".join(classes))
        code = [Line(None, line) for line in text.replace("\xa0", " ").strip("\n").rstrip().split("\n")]
        block = fenced(None, language[1] or language[2] if language else "", code)
        return "\n\n" + "\n".join(line.text for line in block) + "\n\n" if text.strip() else ""

    def convert_div(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return text.removesuffix("\n") + "\n" if "pre" in parent_tags else f"\n\n{text.strip()}\n\n"

    convert_p = convert_div

    def convert_br(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return " " if parent_tags & {f"h{n}" for n in range(1, 7)} else "\n"

    def convert_td(self, el: Any, text: str, parent_tags: set[str]) -> str:
        """Each line of a cell is a value of its own."""
        values = filter(None, (line.strip().removeprefix("* ").removeprefix("- ") for line in text.split("\n")))
        return " " + re.sub(r"(?<=[.,;:]), |, (?=\()", " ", ", ".join(values)).replace("|", "\\|") + " |"

    convert_th = convert_td

    def convert_dt(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return f"\n\n{text.strip().rstrip(':')}:"

    def convert_dd(self, el: Any, text: str, parent_tags: set[str]) -> str:
        """On its term's line if it is short, as a field such as "Owner: Payments"."""
        return ("\n\n" if "\n" in text.strip() else " ") + f"{text.strip()}\n\n"
