"""Findings as the ledger keeps them."""

import json

from graphmem_extractors._records import Findings, FoundClaim, FoundName

# Raise it with the local model or the votes, and stored text is read again. A language model's findings are kept, so
# their form may only gain fields, at the end.
READING_VERSION = 5


def packed(findings: Findings) -> bytes:
    return json.dumps(findings, ensure_ascii=False, separators=(",", ":")).encode()


def unpacked(body: bytes) -> Findings:
    reader, names, claims, aliases = json.loads(body)
    return Findings(
        reader, [FoundName(*each) for each in names], [FoundClaim(*each) for each in claims], list(map(tuple, aliases))
    )
