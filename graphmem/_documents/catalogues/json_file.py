"""Tells by its opening whether a JSON file holds traces or Terraform's state."""

import json
from collections.abc import Iterator
from typing import Any

from graphmem._documents.catalogues import terraform, traces
from graphmem._documents.parsed import OtherContentError, Parsed, UnreadableFileError

OPENING = 4_096  # characters
_OF_TRACES, _OF_TERRAFORM = ('"resourceSpans"', '"resource_spans"', '"scopeSpans"'), ('"terraform_version"',)


def holds_traces(text: str) -> bool:
    return any(sign in text[:OPENING] for sign in _OF_TRACES)


def refuse_other(text: str) -> None:
    if not any(sign in text[:OPENING] for sign in (*_OF_TRACES, *_OF_TERRAFORM)):
        raise OtherContentError("holds neither OTLP traces nor the output of `terraform show -json`")


def read(text: str, name: str) -> Parsed:
    refuse_other(text)
    values = list(_values(text))
    return traces.read(values, text) if holds_traces(text) else terraform.read(values[0], text)


def _values(text: str) -> Iterator[Any]:
    """A collector writes one for each batch."""
    decoder, at, end = json.JSONDecoder(), 0, len(text.rstrip())
    while at < end:
        try:
            value, at = decoder.raw_decode(text, at + len(gap := text[at : at + OPENING]) - len(gap.lstrip()))
        except json.JSONDecodeError as error:
            raise UnreadableFileError(f"line {error.lineno}: not valid JSON; export it again") from None
        yield from value if isinstance(value, list) else [value]
