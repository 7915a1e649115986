"""A file's content, and the digest that shows whether it changed."""

import hashlib
import stat
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from graphmem._documents.decoding import decode_text
from graphmem._documents.discovery import Located
from graphmem._documents.formats import format_of
from graphmem._documents.parsed import UnreadableFileError

_TEXT_BYTES = 20_000_000
_BINARY_BYTES = 100_000_000  # mostly pictures


class Loaded(NamedTuple):
    content: str | bytes
    digest: str  # the same whatever the encoding and line endings
    modified: datetime


def load(file: Located) -> Loaded:
    format_ = format_of(file.name)
    assert format_ is not None
    limit = _TEXT_BYTES if format_.is_text else _BINARY_BYTES
    try:
        status = Path(file.path).stat()
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableFileError("not a regular file")
        if status.st_size > limit:
            raise UnreadableFileError(f"too large, at over {limit // 10**6} MB; split it")
        data = Path(file.path).read_bytes()
    except OSError as error:
        raise UnreadableFileError(error.strerror or "unreadable") from None
    content = decode_text(data) if format_.is_text else data
    digest = hashlib.sha256(format_.reader.encode())
    digest.update(content.encode() if isinstance(content, str) else content)
    return Loaded(content, digest.hexdigest(), datetime.fromtimestamp(max(0, status.st_mtime), UTC))
