"""Builds HTML in which whatever is not already `Markup` is text."""

import re
from collections.abc import Callable, Sequence
from html import escape
from typing import Any

_CHARS = 400
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# Jupyter typesets $...$, \(...\) and \begin{...} in any output, but never across the edge of an element.
_MATHS = re.compile(r"[$\\]")
_CELL = "text-align:left;vertical-align:top;padding:4px 8px"  # no colours: the theme's own are right


class Markup(str):
    """Escaped already."""


def text(value: object, limit: int = _CHARS) -> Markup:
    if isinstance(value, Markup):
        return value
    whole = str(value)
    shown = _UNPRINTABLE.sub("\ufffd", whole[:limit]) + "…" * (len(whole) > limit)
    return Markup(_MATHS.sub(r"<span>\g<0></span>", escape(shown)))


def joined(*parts: object, between: str = "") -> Markup:
    """Parts that are None or empty are left out."""
    return Markup(between.join(text(part) for part in parts if part not in (None, "")))


def lines(*parts: object) -> Markup:
    return joined(*parts, between="<br>")


def tag(name: str, *parts: object, style: str = "") -> Markup:
    inside, styled = joined(*parts), f' style="{style}"' if style else ""
    return Markup(f"<{name}{styled}>{inside}</{name}>" if inside else "")


def table(headings: Sequence[str], items: Sequence[Any], row: Callable[[Any], Sequence[object]], limit: int) -> Markup:
    """At most `limit` rows, and a count of the rest."""
    if not items:
        return Markup()
    head = tag("thead", tag("tr", *(tag("th", heading, style=_CELL) for heading in headings)))
    body = [tag("tr", *(Markup(f'<td style="{_CELL}">{joined(cell)}</td>') for cell in row(x))) for x in items[:limit]]
    rest = tag("p", tag("i", f"and {len(items) - limit:,} more")) if len(items) > limit else None
    return joined(tag("table", head, tag("tbody", *body), style="margin:6px 0;table-layout:auto"), rest)


def fields(named: dict[str, object]) -> Markup:
    given = [(name, value) for name, value in named.items() if value not in (None, "")]
    return table((), given, lambda pair: (tag("b", pair[0]), pair[1]), len(given))
