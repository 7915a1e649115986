"""A file's content, and the digest that shows whether it changed."""

import hashlib
import stat
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from graphmem._documents.catalogues import json_file
from graphmem._documents.catalogues.kubernetes.cluster import Cluster, is_manifest
from graphmem._documents.decoding import decode_text
from graphmem._documents.discovery import Located
from graphmem._documents.formats import Format, format_of, parse
from graphmem._documents.parsed import Parsed, UnreadableFileError

_TEXT_BYTES = 20_000_000
_BINARY_BYTES = 100_000_000  # mostly pictures
_READERS_VERSION = 2  # raise it when a reader changes what it makes of a file, and the next run reads all again
_YAML = "catalogues.yaml_file"


class Loaded(NamedTuple):
    content: str | bytes
    digest: str  # the same whatever the encoding and line endings
    modified: datetime
    parsed: Parsed | None = None  # in place of the content, for a file whose facts depend on others


class Loader:
    def __init__(self, files: Sequence[Located]) -> None:
        self._files = files

    def load(self, file: Located) -> Loaded:
        format_ = format_of(file.name)
        assert format_ is not None
        content, modified = _read(file, format_)
        digest = hashlib.sha256(f"{format_.reader} {_READERS_VERSION}".encode())
        digest.update(content.encode() if isinstance(content, str) else content)
        if format_.reader == _YAML and is_manifest(str(content)):
            parsed = parse(content, file.name, self._cluster.seen_from(file.path))
        elif format_.reader == "catalogues.code_owners":
            parsed = parse(content, file.name, Path(file.path))
        else:
            return Loaded(content, digest.hexdigest(), modified)
        digest.update("".join(chunk.text for chunk in parsed.chunks).encode())
        return Loaded("", digest.hexdigest(), modified, parsed)

    @cached_property
    def _cluster(self) -> Cluster:
        return Cluster.of(self._manifests())

    def _manifests(self) -> Iterator[tuple[str, str]]:
        for file in self._files:
            with suppress(UnreadableFileError):  # it is reported in its own turn
                if (format_ := format_of(file.name)) and format_.reader == _YAML:
                    yield file.path, str(_read(file, format_)[0])


def _read(file: Located, format_: Format) -> tuple[str | bytes, datetime]:
    limit = _TEXT_BYTES if format_.is_text else _BINARY_BYTES
    try:
        status = Path(file.path).stat()
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableFileError("not a regular file")
        with Path(file.path).open("rb") as opened:
            if format_.reader == "catalogues.json_file":  # most are something else, and some of those are huge
                json_file.refuse_other(opened.read(json_file.OPENING).replace(b"\0", b"").decode("latin-1"))
                opened.seek(0)
            if status.st_size > limit:
                raise UnreadableFileError(f"too large, at over {limit // 10**6} MB; split it")
            data = opened.read()
    except OSError as error:
        raise UnreadableFileError(error.strerror or "unreadable") from None
    content = decode_text(data, is_markup=format_.reader == "pages.html") if format_.is_text else data
    return content, datetime.fromtimestamp(max(0, status.st_mtime), UTC)


def modified_at(path: str) -> datetime:
    try:
        return datetime.fromtimestamp(max(0, Path(path).stat().st_mtime), UTC)
    except OSError as error:
        raise UnreadableFileError(f"{Path(path).name}, which it draws on: {error.strerror}") from None
