"""Digests, and the stored documents that a client compares its files with by them."""

import hashlib
import json
from typing import NamedTuple

RETIRED = "retired"  # in place of the digest of a document whose file has gone


class Document(NamedTuple):
    id: str
    source: str
    digest: str
    chunks: int
    forgotten: tuple[str, ...] = ()  # digests of the text of such chunks, which its file does not bring back


def digest(*parts: object) -> str:
    text = json.dumps(parts, sort_keys=True, default=str)
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()
