"""The YAML or TOML block at the top of a page."""

import re
import tomllib
from typing import Any, NamedTuple

import yaml

_BLOCK = re.compile(r"\A\s*(---|\+\+\+)[ \t]*\n(.*?)^\1[ \t]*$", re.DOTALL | re.MULTILINE)


class FrontMatter(NamedTuple):
    fields: dict[str, Any]
    lines: int

    def first(self, *names: str) -> str | None:
        """The first of these fields that holds some text."""
        values = (self.fields.get(name) for name in names)
        return next((value.strip() for value in values if isinstance(value, str) and value.strip()), None)


def read_front_matter(text: str) -> FrontMatter:
    match = _BLOCK.match(text)
    if match is None:
        return FrontMatter({}, 0)
    try:
        # BaseLoader builds only strings, lists and dicts, so `title: 404` stays text.
        fields = tomllib.loads(match[2]) if match[1] == "+++" else yaml.load(match[2], Loader=yaml.BaseLoader)
    except (yaml.YAMLError, tomllib.TOMLDecodeError, RecursionError):
        # People write `title: Alert: disk full`, which is not YAML.
        fields = dict(re.findall(r"^(\w+):[ \t]*(.+)$", match[2], re.MULTILINE))
    if not isinstance(fields, dict):
        return FrontMatter({}, 0)  # two horizontal rules
    return FrontMatter({str(name).lower(): value for name, value in fields.items()}, match[0].count("\n") + 1)
