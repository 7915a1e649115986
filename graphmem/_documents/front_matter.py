"""The YAML or TOML block at the top of a page, and the date that it gives."""

import json
import re
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple

import yaml

from graphmem._documents.parsed import UnreadableFileError
from graphmem._documents.rows.dates import Dates
from graphmem._wire import limits
from graphmem_extractors._structure.roles import ALIAS, role_of

_BLOCK = re.compile(r"\A\s*(---|\+\+\+)[ \t]*\n(.*?)^\1[ \t]*$", re.DOTALL | re.MULTILINE)
_LOOSE_FIELD = re.compile(r"^([\w.-]++) *+[:=][ \t]*+(.+)$", re.MULTILINE)
_PARSED_CHARS = 50_000  # PyYAML is slow, and more than this is prose between two rules

# Field names without their punctuation, the most telling first. A review says nothing of when the text changed.
_DATE_FIELDS = [
    re.compile(pattern)
    for pattern in (
        r"(?:date)?(?:last)?(?:mod|modified|updated?|edited|changed|revised)(?:at|on|date|time)?|revdate|msdate",
        r"date",
        r"(?:date)?(?:pub|publish|published|created)(?:at|on|date)?",
    )
]
_NO_DATE = frozenset({"", "true", "false", "yes", "no", "null", "~"})  # `published: true` is a switch


class FrontMatter(NamedTuple):
    fields: dict[str, Any]
    lines: int

    def first(self, *names: str) -> str | None:
        """The first of these fields that holds some text."""
        values = (self.fields.get(name) for name in names)
        return next((value.strip() for value in values if isinstance(value, str) and value.strip()), None)

    @property
    def metadata(self) -> dict[str, Any]:
        """Its fields as JSON, but for the longest if they would be too much."""
        kept, room = {}, limits.METADATA_BYTES // 2
        sizes = {name: _size(value, room) + len(json.dumps(name)) for name, value in self.fields.items()}
        for name in sorted(sizes, key=sizes.__getitem__):
            if (room := room - sizes[name]) > 0:
                kept[name] = json.loads(json.dumps(self.fields[name], default=str), parse_constant=str)
        return kept

    def statements(self, lines: Sequence[str]) -> list[str]:
        """In the place of its lines: the fields that state facts, which need a text to cite."""
        stated = [""] * self.lines
        for at, line in enumerate(lines[: self.lines]):
            name = re.split(r"\s*[:=]", line, maxsplit=1)[0]
            if (role := role_of(name)) and (given := self.fields.get(name.lower())):
                values = [each for each in (given if isinstance(given, list) else [given]) if isinstance(each, str)]
                # Site generators use `aliases` for old addresses of the page.
                values = [" ".join(each.split()) for each in values if role != ALIAS or "/" not in each]
                stated[at] = f"{name}: {', '.join(values)}" if values else ""
        return stated


def _size(value: object, most: int) -> int:
    """It stops early, since a few YAML aliases can stand for gigabytes."""
    size = 0
    with suppress(ValueError, RecursionError):
        for piece in json.JSONEncoder(default=str).iterencode(value):
            if (size := size + len(piece)) > most:
                break
        return size
    return most


def read_front_matter(text: str) -> FrontMatter:
    match = _BLOCK.match(text)
    if match is None:
        return FrontMatter({}, 0)
    fields = _fields(match[2].replace("\xa0", " "), is_toml=match[1] == "+++")
    if not isinstance(fields, dict):
        return FrontMatter({}, 0)  # two horizontal rules
    return FrontMatter({str(name).lower(): value for name, value in fields.items()}, match[0].count("\n") + 1)


def _fields(block: str, *, is_toml: bool) -> object:
    if len(block) <= _PARSED_CHARS:
        try:
            # BaseLoader builds only strings, lists and dicts, so `title: 404` stays text.
            return tomllib.loads(block) if is_toml else yaml.load(block, Loader=yaml.BaseLoader)
        except (yaml.YAMLError, ValueError, RecursionError):
            pass  # People write `title: Alert: disk full`, which is not YAML.
    return {name: _unquoted(value.strip()) for name, value in _LOOSE_FIELD.findall(block)} or None


def _unquoted(value: str) -> str:
    return value[1:-1] if value[:1] in "\"'" and value[:1] == value[-1:] else value


def page_date(fields: Mapping[str, Any]) -> tuple[datetime | None, tuple[str, ...]]:
    """When a page was last changed, or else a warning that says why its field was not believed."""
    for pattern in _DATE_FIELDS:
        for name, value in fields.items():
            if len(name) > 40 or not pattern.fullmatch(re.sub(r"[\W_]", "", name.lower())):
                continue
            value = value.get("date", "") if isinstance(value, dict) else value  # Docusaurus nests it
            written = "" if isinstance(value, list | dict) else str(value).strip()
            if written.lower() in _NO_DATE:
                continue
            try:
                return Dates([(1, written)]).read(written, 1, name), ()
            except UnreadableFileError:
                # An older field would pass the page off as older than it is, so git or the file dates it.
                flaw = "is not a whole date, or could be read two ways"
                return None, (f"the field '{name}' {flaw}, so it does not date the page; write it like 2026-03-01",)
    return None, ()
