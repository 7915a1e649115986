"""Gives values their types with pydantic, and puts its complaints into words that name the setting and the fix."""

import difflib
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from functools import reduce
from typing import Annotated, Any, get_origin

from pydantic import BeforeValidator, TypeAdapter, ValidationError, create_model
from pydantic_settings import BaseSettings, NoDecode

from graphmem._settings.schema import PREFIX, Settings
from graphmem.errors import InvalidArgumentError

# For each Service whose name begins with "graphmem", as Docker does for each link.
_SET_BY_KUBERNETES = re.compile(
    r"_SERVICE_(?:HOST|PORT(?:_\w+)?)$|_PORT(?:_\d+_(?:TCP|UDP|SCTP)(?:_[A-Z]+)?)?$|_NAME$|_ENV_"
)
_LISTED = Annotated[list[str], NoDecode, BeforeValidator(lambda text: re.findall(r"[^,\s]+", text or ""))]
_WANTED = {
    "int": "a whole number", "float": "a number", "bool": "true or false", "string": "text", "tuple": "a list",
    "dataclass": "a table", "dict": "a table",
}  # fmt: skip
_ADAPTER = TypeAdapter(Settings)


def settings_from(*tables: Mapping[str, Any]) -> Settings:
    """Each table overrides those before it."""
    try:
        given = json.dumps(reduce(_merged, tables), default=_plain)
        return _ADAPTER.validate_json(given, strict=True, extra="forbid")
    except ValidationError as error:
        raise _explained(error) from None
    except (TypeError, ValueError):
        raise _bad("A setting must be text, a number, true or false, a list or a table. Correct it.") from None


def from_variables(names: Sequence[str]) -> dict[str, Any]:
    """`names` are those that are set."""
    leaves = {PREFIX + "_".join(path).upper(): (path, hint) for path, hint in _leaves(Settings)}
    for name in names:
        if name not in leaves and not _SET_BY_KUBERNETES.search(name):
            raise _unknown(name, leaves)
    wanted: dict[str, Any] = {name: (leaves[name][1], ...) for name in names if name in leaves}
    try:
        found = dict(create_model("Variables", __base__=BaseSettings, **wanted)(_case_sensitive=True)) if wanted else {}
    except ValidationError as error:
        raise _explained(error, ".".join(leaves[str(error.errors()[0]["loc"][0])][0])) from None
    tables = (reduce(lambda inner, part: {part: inner}, leaves[name][0][::-1], value) for name, value in found.items())
    return reduce(_merged, tables, {})


def _leaves(section: Any, path: tuple[str, ...] = ()) -> list[tuple[tuple[str, ...], Any]]:
    def found() -> Iterator[tuple[tuple[str, ...], Any]]:
        for each in fields(section):
            if is_dataclass(each.type):
                yield from _leaves(each.type, (*path, each.name))
            elif (origin := get_origin(each.type)) is not Mapping:
                yield (*path, each.name), _LISTED if origin is tuple else each.type

    return list(found())


def _merged(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(under)
    for name, value in over.items():
        both_tables = isinstance(value, Mapping) and isinstance(merged.get(name), Mapping)
        merged[name] = _merged(merged[name], value) if both_tables else value
    return merged


def _plain(value: Any) -> object:
    return dict(value) if isinstance(value, Mapping) else os.fspath(value)


def _explained(error: ValidationError, name: str = "") -> InvalidArgumentError:
    """pydantic's own message would quote the value, which may be a key."""
    first = error.errors()[0]
    name = name or ".".join(part for part in first["loc"] if isinstance(part, str))
    if first["type"] == "unexpected_keyword_argument":
        paths = (path for path, _ in _leaves(Settings))
        return _unknown(name, {".".join(path[: len(first["loc"])]) for path in paths})
    told = first["msg"].removeprefix("Input should be ").replace("greater than or equal to", "at least")
    told = told.replace("less than or equal to", "at most")
    return _bad(f"The setting {name} must be {_WANTED.get(first['type'].partition('_')[0], told)}.")


def _unknown(name: str, known: Iterable[str]) -> InvalidArgumentError:
    near = difflib.get_close_matches(name, list(known), n=1, cutoff=0.7)
    fix = f"Did you mean {near[0]}?" if near else "Remove it; docs/settings.md lists the settings."
    return _bad(f"There is no setting {name}. {fix}")


def _bad(message: str) -> InvalidArgumentError:
    return InvalidArgumentError(message, "BAD_SETTING")
