"""`graphmem ingest`."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial

from graphmem._cli.command import Commands, Invocation, add_endpoint_flags
from graphmem._cli.output import counted, say, warn
from graphmem._cli.reading_commands import wait_for_readers
from graphmem.types import IngestProgress, IngestReport

_OPTIONS = ("occurred_at", "prune", "revive", "dry_run", "include", "exclude", "gitignore", "cluster")
_SOME_FILES_SKIPPED = 3
_TYPES_SHOWN = 10
_SECONDS_PER_LOG_LINE = 30


def register(commands: Commands) -> None:
    parser = commands.add("ingest", ingest, creates_store=True)
    parser.add_argument("paths", nargs="+", metavar="PATH")
    parser.add_argument("--occurred-at", metavar="DATE", help="the date of new text (default: its file's)")
    parser.add_argument("--prune", action="store_true", help="of files that have gone, keep only the evidence")
    parser.add_argument("--revive", action="store_true", help="store again what was forgotten of these files")
    parser.add_argument("--dry-run", action="store_true", help="report, and change nothing")
    parser.add_argument("--include", action="append", default=[], metavar="GLOB", help="read only such files")
    parser.add_argument("--exclude", action="append", default=[], metavar="GLOB", help="leave these out")
    parser.add_argument("--no-gitignore", action="store_false", dest="gitignore", help="read what git ignores too")
    parser.add_argument("--cluster", metavar="ADDRESS", help="run the models on this Dask scheduler's workers")
    add_endpoint_flags(parser)


def ingest(call: Invocation) -> int:
    """Store the documents, observations and catalogues under these paths."""
    from graphmem._documents.discovery import existing_path

    given = call.arguments
    for path in given.paths:
        existing_path(path)  # a mistyped one should not leave an empty store behind
    client = call.client
    with _progress() as progress:
        report = client.ingest(given.paths, progress=progress, **{name: getattr(given, name) for name in _OPTIONS})
    for message in (*report.warnings, *(f"Skipped {file.source}: {file.reason}." for file in report.skipped)):
        warn(message)
    call.show(report, partial(_draw_report, dry_run=given.dry_run))
    if call.is_embedded and not given.dry_run:  # a server goes on reading by itself
        wait_for_readers(call)
    return _SOME_FILES_SKIPPED if report.skipped else 0


@contextmanager
def _progress() -> Iterator[Callable[[IngestProgress], None]]:
    """A bar on a terminal, and now and then a line in a log."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress

    console = Console(stderr=True)
    reports, started, logged, unchanged = 0, 0.0, time.monotonic(), 0

    def show(progress: IngestProgress) -> None:
        nonlocal reports, started, logged, unchanged
        reports, now = reports + 1, time.monotonic()
        if reports <= 2:  # the second counts the unchanged files, which took no time
            started, unchanged = now, progress.done
        line = f"{progress.done:,} of {counted(progress.total, 'file')}"
        if progress.done > unchanged and now > started:
            rate = (progress.done - unchanged) / (now - started)
            line += f", {rate:.1f} a second, {timedelta(seconds=round((progress.total - progress.done) / rate))} left"
        bar.update(task, description=line, completed=progress.done, total=progress.total)
        if not console.is_terminal and now - logged >= _SECONDS_PER_LOG_LINE:
            logged = now
            warn(line)

    with Progress(
        BarColumn(), "{task.description}", console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Looking for files", total=None)
        yield show


def _draw_report(report: IngestReport, *, dry_run: bool) -> None:
    outcomes = ("added", "updated", "unchanged", "removed", "skipped")
    for name in ("added", "updated", "removed") if dry_run else ():
        for file in getattr(report, name):
            say(f"{name:<8}{file.source}")
    summary = ", ".join(f"{len(getattr(report, name))} {name}" for name in outcomes if getattr(report, name))
    chunks = sum(file.chunks for file in (*report.added, *report.updated))
    line = f"Files: {summary}; {counted(chunks, 'chunk')} read." if summary else "Found no files to read."
    if types := [f"{count:,} {name}" for name, count in report.passed_over_types.items()]:
        listed = ", ".join(types[:_TYPES_SHOWN]) + ", ..." * (len(types) > _TYPES_SHOWN)
        line += f" Passed over {counted(report.passed_over, 'file')} of other types ({listed})."
    say(f"{line} This was a dry run." if dry_run else line)
