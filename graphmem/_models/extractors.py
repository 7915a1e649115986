"""Loads the local readers, and the plugins that the settings add to them."""

import threading
from functools import cache
from importlib.metadata import entry_points

from graphmem._models.bases import for_short_texts, threads_of, word_embeddings
from graphmem._running.precedence import model_turn
from graphmem._settings.schema import ExtractionSettings, ModelSettings
from graphmem.errors import InvalidArgumentError
from graphmem_extractors._chat.encoding import TOPIC_MODEL
from graphmem_extractors._chat.findings import MAY_TELL, with_told
from graphmem_extractors._chat.tagger import Tagger, Verdict
from graphmem_extractors._chat.topics import TopicReader
from graphmem_extractors._language import is_english
from graphmem_extractors._prose.outputs import BASE_MODEL, BASE_REVISION
from graphmem_extractors._prose.reader import LocalReader
from graphmem_extractors._records import Extractor, Findings, FoundClaim, Passage, Topic
from graphmem_extractors._vocabulary import Vocabulary

_PLUGIN_GROUP = "graphmem.extractors"
_WORTH_CHECKING = 0.1  # a claim that is less sure makes no fact
_loading, _loading_topics = threading.Lock(), threading.Lock()


def read_locally(passage: Passage, vocabulary: Vocabulary, settings: ModelSettings, topic: Topic | None) -> Findings:
    with _loading:
        reader = _reader(threads_of(settings))
    findings = reader.read(passage, vocabulary, model_turn)
    told = _loaded_tagger(settings).told(passage.text, model_turn) if topic and topic.tells >= MAY_TELL else ()
    findings = with_told(findings, passage, told, topic)
    return findings._replace(claims=[each for each in findings.claims if _is_legible(each, findings, passage)])


def is_readable(text: str) -> bool:
    return is_english(text, lambda word: word.isascii() and len(word_embeddings(*TOPIC_MODEL).pieces_of(word)) == 1)


def _is_legible(claim: FoundClaim, findings: Findings, passage: Passage) -> bool:
    """A field, a cell or an arrow is as sure in any language."""
    if claim.confidence == 1 or claim.is_told or claim.confidence < _WORTH_CHECKING:
        return True
    sentence = passage.text[claim.start : claim.end]
    for name in (findings.names[claim.subject], findings.names[claim.object]):
        sentence = sentence.replace(name.spelling, "_")
    return is_readable(sentence)


def topic_of(text: str, settings: ModelSettings) -> Topic:
    with _loading_topics:
        reader = _topic_reader(threads_of(settings))
    with model_turn():
        return reader.topic(text)


def verdict_on(new: str, old: str, settings: ModelSettings) -> Verdict:
    tagger = _loaded_tagger(settings)
    with model_turn():
        return tagger.verdict(new, old)


def _loaded_tagger(settings: ModelSettings) -> Tagger:
    with _loading:
        return _tagger(threads_of(settings))


@cache
def _reader(threads: int) -> LocalReader:
    return LocalReader(word_embeddings(BASE_MODEL, BASE_REVISION), threads)


@cache
def _tagger(threads: int) -> Tagger:
    return Tagger(word_embeddings(BASE_MODEL, BASE_REVISION), threads)


@cache
def _topic_reader(threads: int) -> TopicReader:
    return TopicReader(word_embeddings(*TOPIC_MODEL), for_short_texts(threads))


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
