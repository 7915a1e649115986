"""The text that a reader would see in place of one template call. Nothing is run, and no other file is read."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

# `"text"`, `word`, `name="text"`, `name={"text"}`, `name: "text"` or `:name => "text"`
_ARGUMENT = re.compile(
    r"""(?:(?P<name>[\w-]++)(?:\s*+=>?|:(?=[\s"']))\s*+\{?)?"""
    r"""(?:"(?P<double>(?:[^"\\]|\\.)*+)"?|'(?P<single>(?:[^'\\]|\\.)*+)'?|`(?P<raw>[^`]*+)`"""
    r"""|(?P<bare>[^\s"'`,(){}]++))"""
)
_SHOWN_NAMES = re.compile(
    r"(?:title|caption|text|label|alt|header|heading|summary|content|message|description|body|note)$|^name$", re.I
)
_PAGE_VARIABLE = re.compile(r"(?:site|page|layout|include|post|current_page)\.|content$")
_LITERAL = re.compile(r"""(?:"([^"]*+)"|'([^']*+)')\s*+\|\s*+\w""")
_DEFAULT = re.compile(r"""\|\s?default[:(]\s?(?:"([^"]*+)"|'([^']*+)')""")
_LIQUID_LOGIC = frozenset(
    {"if", "elsif", "elif", "else", "unless", "case", "when", "for", "assign", "set", "capture", "liquid", "macro"}
)
_VALUE_CHARS = 500  # a field is repeated for each use


def shortcode_text(name: str, arguments: str, fields: Mapping[str, Any]) -> str:
    """Hugo. Arguments without a name are what a shortcode is about: a target, a tab's label, a kind of note."""
    if name == "param":
        return _field(arguments.strip(" \"'"), fields)
    shown = ("", "path") if name in ("ref", "relref") else ("",)
    values = (value for key, value, _ in _arguments(arguments) if key in shown or _SHOWN_NAMES.search(key))
    return " ".join(value for value in values if value not in ("true", "false"))


def tag_text(name: str, arguments: str) -> str:
    """Liquid, Jinja and Markdoc."""
    if name in ("link", "post_url"):
        return arguments.strip()
    return "" if name in _LIQUID_LOGIC else quoted_text(arguments)


def variable_text(expression: str, fields: Mapping[str, Any], *, is_template: bool) -> str | None:
    """None for what is content, such as an alert's `{{ $labels.job }}` or a chart's `{{ .Values.tag }}`."""
    if literal := _LITERAL.match(expression):
        return literal[1] or literal[2] or ""
    if not (_PAGE_VARIABLE.match(expression) or (is_template and expression[:1].isalpha())):
        return None
    default = _DEFAULT.search(expression)
    path = expression.partition("|")[0].strip()
    return _field(path.removeprefix("page."), fields) or (default and (default[1] or default[2])) or ""


def ruby_text(code: str, fields: Mapping[str, Any]) -> str:
    """ERB's `<%= code %>`."""
    code = code.strip()
    if code.startswith("current_page.data."):
        return _field(code.removeprefix("current_page.data."), fields)
    if code.startswith(("link_to", "mail_to", '"', "'")):
        strings = [value for key, value, is_quoted in _arguments(code) if is_quoted and not key]
        return f"[{strings[0]}]({strings[1]})" if code[0] == "l" and len(strings) == 2 else " ".join(strings)
    return quoted_text(code)


def quoted_text(arguments: str) -> str:
    """A title, a caption or the like, and any unnamed string of several words. The rest are settings."""
    return " ".join(
        value
        for key, value, is_quoted in _arguments(arguments)
        if is_quoted and (_SHOWN_NAMES.search(key) if key else " " in value)
    )


def _arguments(text: str) -> Iterator[tuple[str, str, bool]]:
    for found in _ARGUMENT.finditer(text):
        value = re.sub(r"""\\(["'])""", r"\1", found[found.lastgroup or 0])
        yield found["name"] or "", " ".join(value.split()), found["bare"] is None


def _field(path: str, fields: Mapping[str, Any]) -> str:
    first, *rest = path.split(".")
    value = fields.get(first.lower())
    for name in rest:
        value = value.get(name) if isinstance(value, dict) else None
    return "" if value is None or isinstance(value, list | dict) else " ".join(str(value)[:_VALUE_CHARS].split())
