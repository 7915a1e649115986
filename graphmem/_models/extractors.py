"""Loads the local reader, and the plugins that the settings add to it."""

import threading
from functools import cache
from importlib.metadata import entry_points

from graphmem._core.precedence import give_way
from graphmem._core.scope import stop_if_unwanted
from graphmem._core.settings import ExtractionSettings, ModelSettings
from graphmem._models.bases import threads_of, word_embeddings
from graphmem.errors import InvalidArgumentError
from graphmem_extractors._prose.outputs import BASE_MODEL, BASE_REVISION
from graphmem_extractors._prose.reader import LocalReader
from graphmem_extractors._records import Extractor, Findings, Passage
from graphmem_extractors._vocabulary import Vocabulary

_PLUGIN_GROUP = "graphmem.extractors"
_loading = threading.Lock()


def read_locally(passage: Passage, vocabulary: Vocabulary, settings: ModelSettings) -> Findings:
    with _loading:
        reader = _reader(threads_of(settings))
    return reader.read(passage, vocabulary, _pause)


def _pause() -> None:
    give_way()
    stop_if_unwanted()


@cache
def _reader(threads: int) -> LocalReader:
    return LocalReader(word_embeddings(BASE_MODEL, BASE_REVISION), threads)


def load_plugins(settings: ExtractionSettings) -> dict[str, Extractor]:
    """Only the plugins that the settings name are loaded: installing a package changes nothing by itself."""
    plugins: dict[str, Extractor] = {}
    for name in settings.plugins:
        installed = entry_points(group=_PLUGIN_GROUP)
        if name not in installed.names:
            raise InvalidArgumentError(
                f"extraction.plugins names {name}, which is not installed. Install it, or choose from: "
                f"{', '.join(sorted(installed.names)) or 'none'}.",
                "BAD_SETTING",
            )
        plugins[name] = installed[name].load()()
    return plugins
