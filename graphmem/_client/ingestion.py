"""Reads files in the client, and sends the ones that changed."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from graphmem._client.batches import batches
from graphmem._client.caller import Caller
from graphmem._client.codec import encode
from graphmem._core.times import checked_time
from graphmem._documents.chunking import chunk_document
from graphmem._documents.decoding import UnreadableFileError, decode_text
from graphmem._documents.discovery import Located, discover, printable
from graphmem.types import IngestedFile, IngestProgress, IngestReport, When
from graphmem.v1 import memory_pb2 as pb

_FILE_BYTES = 20_000_000


class Ingestion:
    def __init__(self, caller: Caller, occurred_at: When | None, *, dry_run: bool) -> None:
        self._caller = caller
        self._occurred_at = checked_time(occurred_at, "occurred_at")
        self._dry_run = dry_run
        self._stored: dict[str, pb.StoredDocument] = {}
        self._outcomes: dict[str, list[IngestedFile]] = defaultdict(list)

    def run(
        self,
        paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
        *,
        prune: bool,
        progress: Callable[[IngestProgress], None] | None,
    ) -> IngestReport:
        found = discover(paths if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths])
        self._stored = {
            each.id: each for page in self._caller.pages(pb.ListDocumentsRequest) for each in page.documents
        }
        self._outcomes["skipped"] += [IngestedFile(source=source, reason=reason) for source, reason in found.refused]
        report = progress or (lambda _: None)
        place = {_document_id(file): index for index, file in enumerate(found.files, 1)}
        report(IngestProgress(done=0, total=len(place)))
        warnings: set[str] = set()
        for batch in batches(self._changed(found.files)):
            if not self._dry_run:
                warnings.update(self._caller.call(pb.PutDocumentsRequest, documents=batch).warnings)
            report(IngestProgress(done=place[batch[-1].id], total=len(place)))
        if prune:
            self._prune(found.folders)
        report(IngestProgress(done=len(place), total=len(place)))
        outcomes = self._outcomes
        return IngestReport(
            added=tuple(outcomes["added"]),
            updated=tuple(outcomes["updated"]),
            unchanged=tuple(outcomes["unchanged"]),
            removed=tuple(outcomes["removed"]),
            skipped=tuple(outcomes["skipped"]),
            passed_over=found.passed_over,
            warnings=tuple(sorted(warnings)),
        )

    def _changed(self, files: Iterable[Located]) -> Iterator[pb.Document]:
        for file in files:
            stored = self._stored.get(_document_id(file))
            source = stored.source if stored else file.source
            try:
                text, modified = _read(file.path)
            except UnreadableFileError as error:
                self._outcomes["skipped"].append(IngestedFile(source=source, reason=str(error)))
                continue
            digest = hashlib.sha256(text.encode()).hexdigest()
            if stored and stored.digest == digest:
                self._outcomes["unchanged"].append(IngestedFile(source=source, chunks=stored.chunks))
                continue
            chunks = chunk_document(text, Path(source).name)
            self._outcomes["updated" if stored else "added"].append(IngestedFile(source=source, chunks=len(chunks)))
            at = self._occurred_at or modified
            yield encode(
                pb.Document, id=_document_id(file), source=source, digest=digest, occurred_at=at, chunks=chunks
            )

    def _prune(self, folders: list[Path]) -> None:
        gone = [
            stored
            for stored in self._stored.values()
            if any(Path(stored.id).is_relative_to(folder) for folder in folders) and _is_deleted(stored.id)
        ]
        self._outcomes["removed"] += [IngestedFile(source=each.source, chunks=each.chunks) for each in gone]
        if gone and not self._dry_run:
            self._caller.call(pb.DeleteDocumentsRequest, ids=[each.id for each in gone])


def _document_id(file: Located) -> str:
    return printable(str(file.path))


def _is_deleted(path: str) -> bool:
    """A file that we merely may not look at has not gone."""
    try:
        Path(path).stat()
    except (FileNotFoundError, NotADirectoryError):
        return "\\x" not in path  # `printable` changed that name, so it cannot be looked up
    except OSError:
        pass
    return False


def _read(path: Path) -> tuple[str, datetime]:
    try:
        status = path.stat()
        if not path.is_file():
            raise UnreadableFileError("not a regular file")
        if status.st_size > _FILE_BYTES:
            raise UnreadableFileError(f"larger than {_FILE_BYTES // 10**6} MB; split it")
        text = decode_text(path.read_bytes())
    except OSError as error:
        raise UnreadableFileError(error.strerror or "unreadable") from None
    # A file stamped in the future, by a wrong clock, would state no fact until then.
    return text, min(datetime.fromtimestamp(status.st_mtime, UTC), datetime.now(UTC))
