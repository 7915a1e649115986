"""Finds the files to ingest, and names them."""

import os
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from graphmem._documents.formats import format_of
from graphmem._documents.ignoring import GitIgnores, Globs
from graphmem.errors import InvalidArgumentError, NotFoundError

_NOT_DOCUMENTS = frozenset({"node_modules", "__pycache__", "site-packages", "__MACOSX"})
_FORGES = (".github", ".gitlab")  # hidden, but they may hold CODEOWNERS
_OTHER_TYPE = "not of a type that graphmem reads; save it as Markdown, text, HTML, PDF, DOCX, PPTX, XLSX, JSONL or CSV"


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
    links_out: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)  # the type of each

    def covers(self, path: str | Path) -> bool:
        return any(Path(path).is_relative_to(folder) for folder in self.folders)


def discover(paths: Iterable[str | os.PathLike[str]], globs: Globs, *, gitignore: bool) -> Discovery:
    roots = [(root, Path(os.path.realpath(root))) for root in map(existing_path, paths)]
    found = Discovery(folders=[real for _, real in roots if real.is_dir()])
    files: dict[str, Located] = {}
    for root, real in roots:
        if real in found.folders:
            for file in _walk(real, root.name, found, globs, GitIgnores.above(real) if gitignore else None):
                files.setdefault(file.path, file)
        elif format_of(root.name) is None:
            found.refused.append((printable(root.name), _OTHER_TYPE))
        else:
            files.setdefault(str(real), Located(str(real), printable(root.name), is_named=True))
    found.files = list(files.values())
    return found


def distinct_source(file: Located, taken: Container[str]) -> str:
    """Its source, with as many of the folders above as tell it from another file's."""
    source = file.source
    for folder in reversed(Path(file.id).parts[1 : -len(source.split("/"))]):
        if source not in taken:
            break
        source = f"{folder}/{source}"
    return source


def type_of(name: str) -> str:
    return printable(Path(name).suffix.lower()[:20]) or "no extension"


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


def _walk(root: Path, name: str, found: Discovery, globs: Globs, inherited: GitIgnores | None) -> Iterator[Located]:
    """No link is followed to a folder, so there can be no loop, nor out of what was named, so there can be no leak."""

    def source(path: Path) -> str:
        return printable(Path(name, path.relative_to(root)).as_posix())

    waiting = [(root, inherited)]
    while waiting:
        folder, ignores = waiting.pop()
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            found.refused.append((source(folder), error.strerror or "unreadable"))
            continue
        ignores = ignores and ignores.within(folder)
        subfolders = []
        for entry in entries:
            path = Path(entry.path)
            is_folder = entry.is_dir(follow_symlinks=False) or os.path.isdir(path)  # noqa: PTH112 - it never raises
            is_hidden = entry.name.startswith((".", "~$")) and entry.name not in _FORGES
            is_hidden |= folder.name in _FORGES and folder != root and entry.name != "CODEOWNERS"
            if is_hidden or entry.name in _NOT_DOCUMENTS:
                continue
            if not globs.allow(path.relative_to(root), is_folder) or (ignores and ignores.hide(path, is_folder)):
                continue
            real = os.path.realpath(path) if entry.is_symlink() else entry.path
            if not is_folder and format_of(entry.name) is None:
                found.passed_over.append(type_of(entry.name))
            elif entry.is_symlink() and not found.covers(real):
                found.links_out.append(source(path))
            elif not is_folder:
                yield Located(real, source(path), is_named=False)
            elif not entry.is_symlink():
                subfolders.append((path, ignores))
        waiting += reversed(subfolders)
