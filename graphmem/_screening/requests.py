"""Takes secrets out of a request before any handler sees it, so that none is embedded, logged or stored."""

import json
from collections.abc import Sequence
from typing import Any

from google.protobuf.message import Message

from graphmem._running.precedence import give_way
from graphmem._screening.redaction import redact, redact_across, redact_json
from graphmem._settings.schema import RedactionSettings

# These are looked up by equality. Redacting them would make two keys one, or widen a Forget.
_IDENTIFIERS = frozenset(
    {"namespace", "namespaces", "id", "ids", "key", "thread", "request_id", "page_token", "digest", "derived_from"}
    | {"filter", "document", "fingerprint", "grants", "who", "author", "reviewer", "memory_id", "run_id", "new_id"}
    | {"replaces", "line"}
)
_TOKEN_NAME = "graphmem.v1.CreateTokenRequest.name"  # often an e-mail address, and it tells authors apart
_JSON_FIELDS = frozenset({"metadata", "scratch", "lines"})


class Redactor:
    def __init__(self, settings: RedactionSettings) -> None:
        self._is_on = settings.enabled
        self._options = {"emails": settings.emails, "phones": settings.phones}

    def clean(self, request: Message) -> list[list[str]]:
        """Returns the kinds removed: from each item of a batch, or else from the whole request."""
        items = next((getattr(request, n) for n in ("observations", "documents") if hasattr(request, n)), [request])
        return [self._message(item) if self._is_on else [] for item in items]

    def _message(self, message: Message) -> list[str]:
        give_way()
        removed = _across_chunks(getattr(message, "chunks", ()))
        for descriptor, value in message.ListFields():
            name = descriptor.name
            if name in _IDENTIFIERS or descriptor.full_name == _TOKEN_NAME or isinstance(value, int | float):
                continue
            if isinstance(value, str):
                setattr(message, name, self._text(name, value, removed))
            elif isinstance(value, Message):
                removed += self._message(value)
            elif descriptor.message_type and descriptor.message_type.GetOptions().map_entry:
                continue  # only in queries, which are not stored
            elif descriptor.message_type:
                removed += [kind for item in value for kind in self._message(item)]
            else:
                value[:] = [self._text(name, item, removed) for item in value]
        return removed

    def _text(self, field: str, text: str, removed: list[str]) -> str:
        if field not in _JSON_FIELDS or not text:
            text, kinds = redact(text, **self._options)
            removed += kinds
            return text
        try:
            given = json.loads(text)
            if not isinstance(given, dict):
                return text  # the handler refuses it
            value, kinds = redact_json(given, **self._options)
            # A snapshot's line has identifiers of its own.
            kept = {name: given[name] for name in given.keys() & _IDENTIFIERS} if field == "lines" else {}
            cleaned = json.dumps(value | kept) if kinds else text
        except (ValueError, RecursionError):
            return "[]"  # what could not be searched must not be stored, and the handler refuses this
        removed += kinds
        return cleaned


def _across_chunks(chunks: Sequence[Any]) -> list[str]:
    if len(chunks) < 2 or chunks[0].is_entry:
        return []
    texts, removed = redact_across([chunk.text for chunk in chunks])
    for chunk, text in zip(chunks, texts, strict=True):
        chunk.text = text
    return removed
