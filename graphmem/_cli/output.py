"""Printing. Stored text stays text: it is never read as markup, and cannot send codes to the terminal."""

import json
import re
import sys
from dataclasses import is_dataclass
from datetime import datetime

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_STYLES = {"bold": "1", "dim": "2"}


def say(text: str = "", style: str | None = None) -> None:
    text = _printable(text, sys.stdout.encoding)
    print(f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if style and sys.stdout.isatty() else text)


def warn(text: str) -> None:
    print(f"graphmem: {_printable(one_line(text), sys.stderr.encoding)}", file=sys.stderr)


def print_json(result: object) -> None:
    print(json.dumps(result, default=_jsonable, indent=2))


def one_line(text: str) -> str:
    return " ".join(text.split())


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def _printable(text: str, encoding: str | None) -> str:
    return _CONTROL.sub("\ufffd", text).encode(encoding or "utf-8", "replace").decode(encoding or "utf-8")


def _jsonable(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    if is_dataclass(value):
        return vars(value)
    raise TypeError(type(value).__name__)
