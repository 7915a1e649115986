"""Finds the files to ingest, and names them."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from graphmem.errors import InvalidArgumentError, NotFoundError

SUFFIXES = frozenset({".md", ".markdown", ".mdown", ".txt", ".text"})
_NOT_DOCUMENTS = frozenset({"node_modules", "__pycache__", "site-packages"})


class Located(NamedTuple):
    path: Path  # absolute, with links resolved: a document's identity
    source: str  # how citations name it


@dataclass
class Discovery:
    files: list[Located] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    refused: list[tuple[str, str]] = field(default_factory=list)  # source, reason
    passed_over: int = 0


def discover(paths: Iterable[str | os.PathLike[str]]) -> Discovery:
    found = Discovery()
    seen: set[Path] = set()
    for given in map(_checked_path, paths):
        root = Path(os.path.abspath(given.expanduser()))  # noqa: PTH100 - a link keeps its own name in citations
        if not root.exists():
            raise NotFoundError(f"There is no file or folder at {given}. Check the path.", "PATH_MISSING")
        if root.is_dir():
            found.folders.append(root.resolve())
        elif root.suffix.lower() not in SUFFIXES:
            found.refused.append((root.name, "not a Markdown or text file"))
            continue
        for path in _walk(root, found) if root.is_dir() else [root]:
            if path.suffix.lower() not in SUFFIXES:
                found.passed_over += 1
            elif (real := Path(os.path.realpath(path))) not in seen:
                seen.add(real)
                found.files.append(Located(real, printable(path.relative_to(root.parent).as_posix())))
    return found


def printable(path: str) -> str:
    """A file's name need not be valid Unicode."""
    return os.fsencode(path).decode(errors="backslashreplace")


def _checked_path(given: object) -> Path:
    # An unset shell variable must not stand for the whole working folder.
    if not isinstance(given, str | os.PathLike) or given == "":
        raise InvalidArgumentError('Give the path of a file or folder. The current folder is ".".')
    return Path(given)


def _walk(root: Path, found: Discovery) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        found.refused.append((printable(os.path.relpath(error.filename, root.parent)), error.strerror or "unreadable"))

    # Links to folders are not followed, so there can be no loop.
    for folder, subfolders, names in os.walk(root, onerror=refuse):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith(".") and name not in _NOT_DOCUMENTS)
        yield from (Path(folder, name) for name in sorted(names) if not name.startswith((".", "~$")))
