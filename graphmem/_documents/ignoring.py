"""Which paths to leave out: by the caller's globs, and by `.gitignore` files."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pathspec import GitIgnoreSpec

from graphmem._documents.decoding import decode_text
from graphmem._documents.parsed import UnreadableFileError
from graphmem.errors import InvalidArgumentError


class Globs:
    """Patterns are those of `.gitignore`, from the folder that was named."""

    def __init__(self, include: str | Iterable[str] = (), exclude: str | Iterable[str] = ()) -> None:
        self._include, self._exclude = _compiled(include, "include"), _compiled(exclude, "exclude")

    def allow(self, relative: Path, is_folder: bool) -> bool:
        if self._exclude.match_file(_spelt(relative, is_folder)):
            return False
        return is_folder or not self._include.patterns or self._include.match_file(relative.as_posix())


@dataclass(frozen=True)
class GitIgnores:
    specs: tuple[tuple[Path, GitIgnoreSpec], ...] = ()  # with their folders, nearest first

    @classmethod
    def above(cls, root: Path) -> "GitIgnores":
        """Those between a folder and the top of its repository. Naming an ignored folder overrules them."""
        ignores = cls()
        if top := repository_of(root):
            for folder in reversed([parent for parent in root.parents if parent.is_relative_to(top)]):
                ignores = ignores.within(folder)
        return cls() if ignores.hide(root, is_folder=True) else ignores

    def within(self, folder: Path) -> "GitIgnores":
        try:
            lines = decode_text((folder / ".gitignore").read_bytes()).splitlines()
        except (OSError, UnreadableFileError):
            return self
        return GitIgnores(((folder, GitIgnoreSpec.from_lines(filter(_is_pattern, lines))), *self.specs))

    def hide(self, path: Path, is_folder: bool) -> bool:
        verdicts = (spec.check_file(_spelt(path.relative_to(base), is_folder)).include for base, spec in self.specs)
        return next((verdict for verdict in verdicts if verdict is not None), False)


def repository_of(folder: Path) -> Path | None:
    with suppress(OSError):
        return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)
    return None


def _compiled(patterns: str | Iterable[str], argument: str) -> GitIgnoreSpec:
    listed = list(patterns) if isinstance(patterns, Iterable) and not isinstance(patterns, str) else [patterns]
    if not all(isinstance(pattern, str) and pattern.strip() and _is_pattern(pattern) for pattern in listed):
        raise InvalidArgumentError(f"{argument} takes patterns such as *.md or drafts/. Correct it.")
    return GitIgnoreSpec.from_lines(pattern.removeprefix("./") for pattern in listed)


def _is_pattern(line: str) -> bool:
    try:
        GitIgnoreSpec.from_lines([line])
    except Exception:  # noqa: BLE001 - pathspec's own errors, and those of the expressions that it builds
        return False
    return True


def _spelt(relative: Path, is_folder: bool) -> str:
    return relative.as_posix() + ("/" if is_folder else "")
