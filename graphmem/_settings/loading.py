"""Builds `Settings` from a TOML file, `GRAPHMEM_*` variables and a caller's own values, each overriding the last."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from graphmem._settings.schema import PREFIX, TEST_EMBEDDER, Settings
from graphmem.errors import InvalidArgumentError

Config = str | os.PathLike[str] | Mapping[str, Any] | None

_FILE_VARIABLE = "GRAPHMEM_CONFIG"
_DEFAULT_FILE = Path("graphmem.toml")
_HARMLESS = re.compile(
    r"namespace|models\.(?:threads|device)|indexes\..+|ranking\.(?!reranker).+|extraction\.(?:names|types|predicates)\..+"
    r"|kinds\..+\.stale_after_days|maintenance\.(?!every_hours).+|server\.(?:threads|log_level|grace_seconds)"
)


def load_settings(config: Config = None, flags: Mapping[str, Any] | None = None) -> Settings:
    """`config` is the file to read, or values that win over the file and the variables."""
    if not isinstance(config, str | os.PathLike | Mapping | None):
        raise _bad(f"config takes the path of a TOML file or a dict, not {type(config).__name__}.")
    own, file = (config, None) if isinstance(config, Mapping) else ({}, config)
    file = file or os.environ.get(_FILE_VARIABLE)
    written = _from_file(Path(file).expanduser()) if file else _from_found_file()
    variables = [
        name for name, text in os.environ.items() if name.startswith(PREFIX) and name != _FILE_VARIABLE and text
    ]
    if not (written or variables or own or flags):
        return Settings()
    from graphmem._settings import validating  # pydantic takes a fifth of a second to import

    return validating.settings_from(written, validating.from_variables(variables), own, flags or {})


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
    if values:
        from graphmem._settings.validating import settings_from

        settings_from(values)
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


def _bad(message: str) -> InvalidArgumentError:
    return InvalidArgumentError(message, "BAD_SETTING")
