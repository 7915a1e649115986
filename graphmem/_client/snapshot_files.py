"""Writes and reads snapshot files in the client, since no path crosses the wire."""

import json
import os
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from graphmem._client.batches import batches
from graphmem._client.caller import Caller
from graphmem._client.markdown_export import markdown_lines
from graphmem._documents.decoding import UnreadableFileError, decode_text
from graphmem.errors import FailedPreconditionError, GraphmemError, InvalidArgumentError, NotFoundError
from graphmem.types import Fact, Memory, Snapshot
from graphmem.v1 import admin_pb2, graph_pb2, memory_pb2


def export(caller: Caller, path: Path, format: str) -> Snapshot:
    if format == "markdown":
        memories = list(caller.items(memory_pb2.ListMemoriesRequest, "memories", Memory))
        _write(path, markdown_lines(memories, caller.items(graph_pb2.ListFactsRequest, "facts", Fact)))
        return Snapshot(memories=len(memories), threads=0)
    if format != "jsonl":
        raise InvalidArgumentError('format must be "jsonl" or "markdown".')
    counts: Counter[str] = Counter()

    def lines() -> Iterator[str]:
        for page in caller.pages(admin_pb2.ExportRequest):
            counts.update(json.loads(line)["type"] for line in page.lines)
            yield from page.lines
        yield json.dumps({"type": "end", "lines": counts.total()})

    _write(path, lines())
    return Snapshot(memories=counts["memory"], threads=counts["thread"])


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
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".export") as scratch:
            draft = Path(scratch, "snapshot")
            with open(os.open(draft, os.O_WRONLY | os.O_CREAT, 0o600), "w", encoding="utf-8", newline="\n") as file:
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
    types = []
    for number, line in enumerate(lines, 1):
        try:
            types.append(str(json.loads(line)["type"]))
        except (ValueError, TypeError, KeyError):
            raise _not_a_snapshot(path, f"line {number} is not one of its JSON objects") from None
    if types[:1] != ["header"]:
        raise _not_a_snapshot(path, "it has no header")
    if types[-1] != "end" or json.loads(lines[-1]).get("lines") != len(lines) - 1:
        raise _not_a_snapshot(path, "its closing line is missing or counts other lines, so it was cut short or edited")
    return lines[:-1], Counter(types)


def _not_a_snapshot(path: Path, why: str) -> GraphmemError:
    return InvalidArgumentError(f"{path} is not a whole snapshot: {why}. Export it again as jsonl.", "BAD_SNAPSHOT")
