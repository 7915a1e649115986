"""When git says that files last changed. A checkout stamps every file with its own time, which says nothing."""

import os
import subprocess
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from graphmem._documents.discovery import printable
from graphmem._documents.ignoring import repository_of

# A repository's own settings may name programs to run, or change what is printed.
_GIT = ("git", "--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false", "-c", "log.follow=false")
_LOG = ("log", "--no-show-signature", "--no-renames", "--root", "--name-only", "-z", "--format=/%at")
_CHANGED = ("diff", "--no-renames", "--no-ext-diff", "--no-textconv", "--name-only", "-z", "HEAD")


def git_dates(paths: Iterable[str], warn: Callable[[str], None]) -> dict[str, datetime]:
    """Leaves out the files that are untracked or have uncommitted changes."""
    repository = cache(repository_of)
    wanted: dict[Path, dict[str, str]] = defaultdict(dict)
    for path in paths:
        if top := repository(Path(path).parent):
            wanted[top][Path(path).relative_to(top).as_posix()] = path
    dates: dict[str, datetime] = {}
    for top, files in wanted.items():
        try:
            subprocess.run([*_GIT, "rev-parse", "--git-dir"], cwd=top, capture_output=True, check=True)
            dates.update(_last_commits(top, files))
        except (OSError, ValueError, OverflowError, subprocess.CalledProcessError):
            warn(
                f"git cannot read {printable(str(top))}, so its pages have the dates of their files. Install git, or "
                "add the folder to git's safe.directory if another user owns it."
            )
    return dates


def _last_commits(top: Path, files: dict[str, str]) -> Iterator[tuple[str, datetime]]:
    scope = os.path.commonpath(files.values())
    waiting = files.keys() & set(_fields(top, "ls-files", "-z", "--", scope))
    waiting -= set(_fields(top, *_CHANGED, "--", scope))
    seconds = 0
    with closing(_fields(top, *_LOG, "--", scope)) as fields:
        while waiting and (field := next(fields, None)) is not None:
            name = field.removeprefix("\n")
            if name.startswith("/"):  # as no path in a repository does
                seconds = int(name[1:])
            elif name in waiting:
                waiting.remove(name)
                yield files[name], datetime.fromtimestamp(seconds, UTC)


def _fields(top: Path, *arguments: str) -> Generator[str, None, None]:
    """Streamed, so that a long history is read only as far as it is needed."""
    environment = {**os.environ, "GIT_NO_LAZY_FETCH": "1"}  # a partial clone would otherwise call its remote
    with subprocess.Popen(
        [*_GIT, *arguments], cwd=top, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as git:
        assert git.stdout is not None
        rest = b""
        while block := git.stdout.read(2**14):
            *whole, rest = (rest + block).split(b"\0")
            yield from map(os.fsdecode, whole)
