"""Places a note, or a question, by what it bears on."""

from pathlib import Path

import numpy as np

from graphmem_extractors._chat.encoding import for_topic
from graphmem_extractors._encoder import WordEmbeddings
from graphmem_extractors._people import is_machine
from graphmem_extractors._records import Passage, Topic

MODEL_FOLDER = Path(__file__).parent / "model"
_LONGEST_NOTE = 2_000  # characters, unless somebody says it
_EDGE = 1_000  # characters; more than is read from each end


def is_note(passage: Passage) -> bool:
    """A person's turn, or a short text that stands by itself."""
    if passage.headings or is_machine(passage.speaker):
        return False
    return bool(passage.speaker) or (not passage.title and len(passage.text) <= _LONGEST_NOTE)


def with_its_question(passage: Passage) -> str:
    """A short reply is titled with what it answers."""
    return f"{passage.title} {passage.text}" if passage.speaker and passage.title else passage.text


class TopicReader:
    def __init__(self, embeddings: WordEmbeddings, threads: int) -> None:
        self._embeddings, self._session = embeddings, embeddings.adapted(MODEL_FOLDER / "topics.onnx", threads)

    def topic(self, text: str) -> Topic:
        pieces, _ = self._embeddings.placed(text if len(text) <= 2 * _EDGE else f"{text[:_EDGE]} {text[-_EDGE:]}")
        vector, signs = self._session.run(None, {"embedded": self._embeddings.rows(for_topic(pieces))})
        return Topic(vector.astype("<f2").tobytes(), *np.round(signs.astype(float), 4).tolist())
