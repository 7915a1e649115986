"""Finds the files to ingest, and names them."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from graphmem._documents.formats import format_of
from graphmem._documents.ignoring import GitIgnores, Globs
from graphmem.errors import InvalidArgumentError, NotFoundError

_NOT_DOCUMENTS = frozenset({"node_modules", "__pycache__", "site-packages", "__MACOSX"})
_OTHER_TYPE = "not of a type that graphmem reads; save it as Markdown, text, HTML, PDF, DOCX, JSONL or CSV"


class Located(NamedTuple):
    path: str  # absolute, with links resolved
    source: str  # how citations name it
    is_named: bool  # by the caller, rather than found in a folder

    @property
    def id(self) -> str:
        return printable(self.path)

    @property
    def name(self) -> str:
        return self.source.rpartition("/")[2]


@dataclass
class Discovery:
    files: list[Located] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    refused: list[tuple[str, str]] = field(default_factory=list)  # source, reason
    linked_folders: list[tuple[str, Path]] = field(default_factory=list)  # source, target
    passed_over: int = 0

    def covers(self, path: str | Path) -> bool:
        return any(Path(path).is_relative_to(folder) for folder in self.folders)


def discover(paths: Iterable[str | os.PathLike[str]], globs: Globs, *, gitignore: bool) -> Discovery:
    found = Discovery()
    seen: set[str] = set()
    for root in map(existing_path, paths):
        is_folder = root.is_dir()
        if is_folder:
            found.folders.append(root.resolve())
        elif format_of(root.name) is None:
            found.refused.append((printable(root.name), _OTHER_TYPE))
            continue
        for path in _walk(root, found, globs, GitIgnores.above(root) if gitignore else None) if is_folder else [root]:
            if format_of(path.name) is None:
                found.passed_over += 1
            elif (real := os.path.realpath(path)) not in seen:
                seen.add(real)
                found.files.append(Located(real, _source(path, root), not is_folder))
    return found


def printable(path: str) -> str:
    """A file's name need not be valid Unicode."""
    return os.fsencode(path).decode(errors="backslashreplace")


def existing_path(given: object) -> Path:
    # An unset shell variable must not stand for the whole working folder.
    if not isinstance(given, str | os.PathLike) or given == "":
        raise InvalidArgumentError('Give the path of a file or folder. The current folder is ".".')
    path = os.path.abspath(Path(given).expanduser())  # noqa: PTH100 - a link keeps its own name in citations
    if not os.path.exists(path):  # noqa: PTH110 - pathlib's raises on a name that is too long
        raise NotFoundError(f"There is no file or folder at {given}. Check the path.", "PATH_MISSING")
    return Path(path)


def _source(path: Path, root: Path) -> str:
    return printable(path.relative_to(root.parent).as_posix())


def _walk(root: Path, found: Discovery, globs: Globs, inherited: GitIgnores | None) -> Iterator[Path]:
    """Links to folders are not followed, so there can be no loop."""
    waiting = [(root, inherited)]
    while waiting:
        folder, ignores = waiting.pop()
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            found.refused.append((_source(folder, root), error.strerror or "unreadable"))
            continue
        ignores = ignores and ignores.within(folder)
        subfolders = []
        for entry in entries:
            path = Path(entry.path)
            is_folder = entry.is_dir(follow_symlinks=False) or os.path.isdir(path)  # noqa: PTH112 - it never raises
            if entry.name.startswith((".", "~$")) or entry.name in _NOT_DOCUMENTS:
                continue
            if not globs.allow(path.relative_to(root), is_folder) or (ignores and ignores.hide(path, is_folder)):
                continue
            if not is_folder:
                yield path
            elif entry.is_symlink():
                found.linked_folders.append((_source(path, root), path.resolve()))
            else:
                subfolders.append((path, ignores))
        waiting += reversed(subfolders)
