"""Writes and reads snapshot files in the client, since no path crosses the wire."""

import json
import os
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from graphmem._client.batches import batches
from graphmem._client.caller import Caller
from graphmem._documents.decoding import decode_text
from graphmem._documents.parsed import UnreadableFileError
from graphmem._wire.snapshot_format import VERSION, too_new
from graphmem.errors import FailedPreconditionError, GraphmemError, InvalidArgumentError, NotFoundError
from graphmem.types import Snapshot
from graphmem.v1 import admin_pb2


def export(caller: Caller, path: Path, format: str) -> Snapshot:
    if format == "markdown":
        page = [line for each in caller.pages(admin_pb2.ExportRequest, format=format) for line in each.lines]
        _write(path, page)
        return Snapshot(
            memories=sum(line.startswith("### ") and not before.endswith("`text") for before, line in pairwise(page)),
            threads=0,
        )
    outline = _Outline()

    def lines() -> Iterator[str]:
        for line in (line for each in caller.pages(admin_pb2.ExportRequest, format=format) for line in each.lines):
            outline.add(json.loads(line))
            yield line
        yield json.dumps({"type": "end", "lines": outline.counts.total()})

    _write(path, lines())
    return Snapshot(memories=outline.counts["memory"], threads=outline.counts["thread"])


def restore(caller: Caller, path: Path) -> Snapshot:
    """The whole file is checked before any of it is stored."""
    lines, counts = _read(path)
    requests = [
        [line for each in batch for line in each.lines]
        for batch in batches(admin_pb2.RestoreRequest(lines=[line]) for line in lines)
    ]
    for some in requests:
        caller.call(admin_pb2.RestoreRequest, lines=some, dry_run=True)
    for number, some in enumerate(requests):
        try:
            caller.call(admin_pb2.RestoreRequest, lines=some)
        except GraphmemError as error:
            fix = " The namespace holds a part of the snapshot: forget everything in it, and restore again."
            raise type(error)(f"{error}{fix if number else ''}", error.reason) from None
    return Snapshot(memories=counts["memory"], threads=counts["thread"])


def _write(path: Path, lines: Iterable[str]) -> None:
    """An export that fails leaves the previous one in place."""
    try:
        path = Path(os.path.realpath(path))  # replace what a link points to, not the link
        if path.exists() and not path.is_file():
            raise FailedPreconditionError(f"Cannot write {path}: it is not a regular file. Choose another path.")
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".export") as scratch:
            draft = Path(scratch, "snapshot")
            draft.touch(0o600)
            with draft.open("w", encoding="utf-8", newline="\n") as file:
                file.writelines(f"{line}\n" for line in lines)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise FailedPreconditionError(f"Cannot write {path}: {error.strerror}. Choose another path.") from None


def _read(path: Path) -> tuple[list[str], Counter[str]]:
    try:
        lines = [line for line in decode_text(path.read_bytes(), compose=False).split("\n") if line.strip()]
    except OSError as error:
        raise NotFoundError(f"Cannot read {path}: {error.strerror}. Check the path.", "PATH_MISSING") from None
    except UnreadableFileError as error:
        raise _not_a_snapshot(path, str(error)) from None
    outline = _Outline()
    for number, line in enumerate(lines, 1):
        try:
            fault = outline.add(json.loads(line))
        except (ValueError, TypeError, KeyError, RecursionError):
            fault = "is not one of its JSON objects"
        if fault:
            raise _not_a_snapshot(path, f"line {number} {fault}")
    if not outline.is_closed:
        raise _not_a_snapshot(path, "its closing line is missing, so it was cut short")
    return lines[:-1], outline.counts


class _Outline:
    """Checks what spans lines. The server sees a batch at a time, so it would find a fault after storing a part."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.is_closed = False
        self._ids: set[tuple[str, object]] = set()
        self._events: Counter[str] = Counter()  # of each thread whose own line is still to come

    def add(self, fields: dict[str, Any]) -> str | None:
        """Returns what is wrong with the next line."""
        type_, before = fields["type"], self.counts.total()
        self.counts[type_] += 1
        if (type_ == "header") != (before == 0) or self.is_closed:
            return "is out of place: the header comes first, and the closing line last"
        if type_ == "header" and fields["version"] > VERSION:
            raise too_new(fields["version"])  # the rest may mean something else
        if type_ in ("memory", "thread"):
            if (type_, fields["id"]) in self._ids:
                return "repeats an id"
            self._ids.add((type_, fields["id"]))
        if type_ == "event":
            self._events[fields["thread"]] += 1
            if fields["event"]["position"] != self._events[fields["thread"]] - 1:
                return "is an event out of order"
        if type_ == "thread" and fields["length"] != self._events.pop(fields["id"], 0):
            return "is a thread whose length is not that of its events"
        self.is_closed = type_ == "end"
        if self.is_closed and (fields["lines"] != before or self._events):
            return "closes it with lines missing or added"
        return None


def _not_a_snapshot(path: Path, why: str) -> GraphmemError:
    return InvalidArgumentError(f"{path} is not a whole snapshot: {why}. Export it again as jsonl.", "BAD_SNAPSHOT")
