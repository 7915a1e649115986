"""Builds `Settings` from a TOML file, `GRAPHMEM_*` variables and a caller's own values, each overriding the last."""

import difflib
import math
import os
import re
import tomllib
import types
import typing
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import is_dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from graphmem._core.settings import TEST_EMBEDDER, Settings
from graphmem.errors import InvalidArgumentError

Config = str | os.PathLike[str] | Mapping[str, Any] | None

_PREFIX = "GRAPHMEM_"
_FILE_VARIABLE = "GRAPHMEM_CONFIG"
_DEFAULT_FILE = Path("graphmem.toml")
_HARMLESS = re.compile(
    r"namespace|models\.(?:threads|device)|indexes\..+|ranking\.(?!reranker).+|extraction\.(?:names|types|predicates)\..+"
    r"|kinds\..+\.stale_after_days|maintenance\.(?!every_hours).+|server\.(?:threads|log_level|grace_seconds)"
)
# For each Service whose name begins with "graphmem", as Docker does for each link.
_SET_BY_KUBERNETES = re.compile(
    r"_SERVICE_(?:HOST|PORT(?:_\w+)?)$|_PORT(?:_\d+_(?:TCP|UDP|SCTP)(?:_[A-Z]+)?)?$|_NAME$|_ENV_"
)
_WORDS = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}
_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}


def load_settings(config: Config = None, flags: Mapping[str, Any] | None = None) -> Settings:
    """`config` is the file to read, or values that win over the file and the variables."""
    if not isinstance(config, str | os.PathLike | Mapping | None):
        raise _bad(f"config takes the path of a TOML file or a dict, not {type(config).__name__}.")
    own, file = (config, None) if isinstance(config, Mapping) else ({}, config)
    file = file or os.environ.get(_FILE_VARIABLE)
    values = _merged(
        _merged(_from_file(Path(file).expanduser()) if file else _from_found_file(), _from_variables()), own
    )
    settings: Settings = _convert(Settings, _merged(values, flags or {}), "")
    return settings


def _from_file(path: Path) -> dict[str, Any]:
    try:
        data = path.read_bytes()
        return tomllib.loads(data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"))
    except OSError as error:
        raise _bad(f"Cannot read the settings file {path}: {error.strerror}. Check the path.") from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise _bad(f"{path} is not valid UTF-8 TOML: {error}. Correct it.") from None


def _from_found_file() -> dict[str, Any]:
    """Somebody else may have written it. Ignoring a setting could drop a protection, so it is refused."""
    values = _from_file(_DEFAULT_FILE) if _DEFAULT_FILE.is_file() else {}
    _convert(Settings, values, "")
    for name, value in _flattened(values, ""):
        is_near = name == "store" and Path(value).expanduser().resolve().is_relative_to(Path.cwd().resolve())
        if not is_near and not _HARMLESS.fullmatch(name) and (name, value) != ("models.embedder", TEST_EMBEDDER):
            raise _bad(
                f"{_DEFAULT_FILE} in the working folder sets {name}, which only a file that you name may set. If it is "
                f"yours, pass --config {_DEFAULT_FILE} or set {_FILE_VARIABLE}."
            )
    return values


def _flattened(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        yield from _flattened(value, f"{prefix}{name}.") if isinstance(value, Mapping) else [(prefix + name, value)]


def _from_variables() -> dict[str, Any]:
    known = {_PREFIX + "_".join(path).upper(): (path, hint) for path, hint in _leaves(Settings, ())}
    values: dict[str, Any] = {}
    for name, text in os.environ.items():
        if not name.startswith(_PREFIX) or name == _FILE_VARIABLE or not text:
            continue
        if name not in known and _SET_BY_KUBERNETES.search(name):
            continue
        if name not in known:
            raise _unknown(name, known)
        path, hint = known[name]
        table = values
        for section in path[:-1]:
            table = table.setdefault(section, {})
        table[path[-1]] = _parse(text, hint)
    return values


def _leaves(section: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    for name, hint in _hints(section).items():
        if is_dataclass(hint):
            yield from _leaves(hint, (*path, name))
        elif typing.get_origin(hint) is not Mapping:
            yield (*path, name), hint


def _parse(text: str, hint: Any) -> object:
    """Give a variable its type. Text that does not parse is left for `_convert` to refuse."""
    origin = typing.get_origin(hint)
    if origin is tuple:
        return [part.strip() for part in text.split(",") if part.strip()]
    base = typing.get_args(hint)[0] if origin is Annotated else hint
    try:
        return _BOOLEANS[text.lower()] if base is bool else base(text) if base in (int, float) else text
    except (KeyError, ValueError):
        return text


def _merged(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(under)
    for name, value in over.items():
        both_tables = isinstance(value, Mapping) and isinstance(merged.get(name), Mapping)
        merged[name] = _merged(merged[name], value) if both_tables else value
    return merged


def _convert(hint: Any, value: Any, name: str) -> Any:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        return None if value is None else _convert(arguments[0], value, name)
    if origin is Annotated:
        number = _convert(arguments[0], value, name)
        return _checked(number, math.isfinite(number) and number >= arguments[1], name, f"at least {arguments[1]}")
    if origin is Literal:
        return _checked(value, value in arguments, name, " or ".join(map(repr, arguments)))
    if origin is tuple:
        _checked(value, isinstance(value, list | tuple), name, "a list")
        return tuple(_convert(arguments[0], item, name) for item in value)
    if origin is Mapping or is_dataclass(hint):
        return _convert_table(hint, _checked(value, isinstance(value, Mapping), name, "a table"), name)
    if hint is str and isinstance(value, os.PathLike):
        return os.fspath(value)
    return hint(_checked(value, type(value) is hint or (hint is float and type(value) is int), name, _WORDS[hint]))


def _convert_table(hint: Any, table: Mapping[str, Any], name: str) -> Any:
    prefix = f"{name}." if name else ""
    if typing.get_origin(hint) is Mapping:
        _checked(table, all(isinstance(key, str) for key in table), name, "a table whose keys are text")
        return {key: _convert(typing.get_args(hint)[1], value, prefix + key) for key, value in table.items()}
    hints = _hints(hint)
    for key in table.keys() - hints.keys():
        raise _unknown(f"{prefix}{key}", [prefix + known for known in hints])
    return hint(**{key: _convert(hints[key], value, prefix + key) for key, value in table.items()})


@cache
def _hints(section: Any) -> dict[str, Any]:
    return typing.get_type_hints(section, include_extras=True)


def _checked(value: Any, is_right: bool, name: str, wanted: str) -> Any:
    if not is_right:
        raise _bad(f"The setting {name} must be {wanted}.")
    return value


def _unknown(name: str, known: Iterable[str]) -> InvalidArgumentError:
    near = difflib.get_close_matches(name, list(known), n=1, cutoff=0.7)
    fix = f"Did you mean {near[0]}?" if near else "Remove it; docs/settings.md lists the settings."
    return _bad(f"There is no setting {name}. {fix}")


def _bad(message: str) -> InvalidArgumentError:
    return InvalidArgumentError(message, "BAD_SETTING")
