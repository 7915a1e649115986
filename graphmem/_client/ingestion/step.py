"""The pure step of an ingestion, which any executor may run: it touches neither files nor the store."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import Any

from graphmem._documents.discovery import Located
from graphmem._documents.formats import parse
from graphmem._documents.loading import Loaded
from graphmem._documents.parsed import OtherContentError, UnreadableFileError
from graphmem._running.precedence import giving_way
from graphmem._wire.codec import encode
from graphmem.errors import InvalidArgumentError
from graphmem.v1 import memory_pb2 as pb


@dataclass(frozen=True)
class Job:
    file: Located
    loaded: Loaded
    given_date: datetime | None
    changed: datetime  # by git, or else by the file system
    now: datetime


@dataclass
class Result:
    file: Located
    document: bytes = b""  # serialised, as generated messages do not survive every pickler
    chunks: int = 0
    warnings: tuple[str, ...] = ()
    reason: str | None = None  # why it cannot be stored
    is_other_content: bool = False
    analyses: Mapping[str, Any] = field(default_factory=dict)  # for an embedded store, by fingerprint


Task = Callable[[], list[Result]]


class Step:
    """Parses, and leaves the models to whoever has the store."""

    runs_models = False

    def __init__(self, call: Callable[..., Any], namespace: str) -> None:
        self._call, self._namespace = call, namespace

    def task(self, jobs: Sequence[Job], *, is_local: bool) -> Task:
        return partial(parse_files, jobs)

    def store(self, results: Sequence[Result], *, revive: bool) -> Sequence[str]:
        """Returns warnings."""
        warnings: Sequence[str] = self._call(self._request(results, revive)).warnings
        return warnings

    def _request(self, results: Sequence[Result], revive: bool) -> pb.PutDocumentsRequest:
        documents = [pb.Document.FromString(result.document) for result in results]
        return pb.PutDocumentsRequest(namespace=self._namespace, documents=documents, revive=revive)


def parse_files(jobs: Sequence[Job]) -> list[Result]:
    return list(map(_parse_file, giving_way(jobs)))


def _parse_file(job: Job) -> Result:
    file, loaded = job.file, job.loaded
    try:
        parsed = loaded.parsed or parse(loaded.content, file.name)
        # A file dated in the future, by a wrong clock, would state no fact until then.
        at = job.given_date or min(parsed.date or job.changed, job.now)
        fields = {"id": file.id, "source": file.source, "digest": loaded.digest, "occurred_at": at}
        document = encode(pb.Document, chunks=parsed.chunks, **fields)
    except (UnreadableFileError, InvalidArgumentError) as error:
        return Result(file, reason=str(error), is_other_content=isinstance(error, OtherContentError))
    return Result(file, document.SerializeToString(), len(parsed.chunks), parsed.warnings)
