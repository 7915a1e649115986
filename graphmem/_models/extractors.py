"""Loads the spaCy reader, and the extractors that the settings add to it."""

import os
import threading
from collections.abc import Iterator, Sequence
from importlib.metadata import entry_points
from typing import TYPE_CHECKING

from graphmem._core.precedence import expects_reads, give_way
from graphmem._core.scope import stop_if_unwanted
from graphmem._core.settings import ExtractionSettings, Settings
from graphmem._models.parser_model import locate_parser_model
from graphmem.errors import InvalidArgumentError
from graphmem_extractors._records import Extractor, Passage, Reading

if TYPE_CHECKING:
    from graphmem_extractors._reader import Reader

_PLUGIN_GROUP = "graphmem.extractors"
_readers: dict[str, "Reader"] = {}
_reading = threading.Lock()  # a spaCy pipeline is not safe to share between threads
_TURN_CHARS = 12_000  # then a waiting single write gets its turn
_SHORT_TURN_CHARS = 400  # a recall waits for at most this much parsing, which is a quarter slower in such turns


def read_passages(passages: Sequence[Passage], settings: Settings) -> list[Reading]:
    readings: list[Reading] = []
    for turn in _turns(passages):
        give_way()
        with _reading:
            stop_if_unwanted()
            readings += _reader(settings).read(turn)
    return readings


def _turns(passages: Sequence[Passage]) -> Iterator[Sequence[Passage]]:
    start = size = 0
    for index, passage in enumerate(passages):
        size += len(passage.text)
        if index > start and size > (_SHORT_TURN_CHARS if expects_reads() else _TURN_CHARS):
            yield passages[start:index]
            start, size = index, len(passage.text)
    if passages:
        yield passages[start:]


def _reader(settings: Settings) -> "Reader":
    vocabulary = settings.extraction.vocabulary()
    key = repr((settings.models.parser, vocabulary))
    if key not in _readers:
        model = locate_parser_model(settings.models.parser, settings.models.cache)
        from graphmem_extractors._reader import Reader

        _readers[key] = Reader(model, vocabulary)
    return _readers[key]


def load_extra_extractors(settings: ExtractionSettings) -> dict[str, Extractor]:
    """Only the plugins that the settings name are loaded: installing a package changes nothing by itself."""
    extractors: dict[str, Extractor] = {}
    for name in settings.plugins:
        installed = entry_points(group=_PLUGIN_GROUP)
        if name not in installed.names:
            raise InvalidArgumentError(
                f"extraction.plugins names {name}, which is not installed. Install it, or choose from: "
                f"{', '.join(sorted(installed.names)) or 'none'}.",
                "BAD_SETTING",
            )
        extractors[name] = installed[name].load()()
    endpoint = settings.endpoint
    if endpoint.url:
        from graphmem_extractors._endpoint import EndpointExtractor

        if not endpoint.model or not endpoint.url.startswith(("http://", "https://")):
            raise InvalidArgumentError("extraction.endpoint needs an http(s) url and a model. Set both.", "BAD_SETTING")
        key = os.environ.get(endpoint.key_variable) if endpoint.key_variable else None
        if endpoint.key_variable and not key:
            raise InvalidArgumentError(f"Set {endpoint.key_variable} to the endpoint's key.", "BAD_SETTING")
        extractors["endpoint"] = EndpointExtractor(
            endpoint.url, endpoint.model, key, endpoint.timeout_seconds, settings.vocabulary()
        )
    return extractors
