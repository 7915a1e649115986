"""Marks what a turn tells of people, and the words of an earlier turn that it makes untrue."""

import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphmem_extractors._chat import encoding
from graphmem_extractors._chat.topics import MODEL_FOLDER
from graphmem_extractors._encoder import Turn, WordEmbeddings

_BODY, _OPENING = 96, 32  # pieces; the opening may say that all the rest is a draft or a story
_READ_CHARS = 3_000  # from each end of a turn
_IN_A_VALUE = 0.4
_WORD = re.compile(r"\w+(?:[-.:/&+#]\w+|['’](?!s\b)\w+)*[+#]*")

Span = tuple[int, int]
Scores = NDArray[np.float32]


class Told(NamedTuple):
    subject: Span | None  # None for the speaker
    predicate: str
    value: Span
    ended: bool
    confidence: float


class Verdict(NamedTuple):
    chance: float  # that the newer turn replaces the older
    stale: tuple[Span, ...]  # if so, these words of the older


class Tagger:
    def __init__(self, embeddings: WordEmbeddings, threads: int) -> None:
        self._embeddings, self._session = embeddings, embeddings.adapted(MODEL_FOLDER / "tagger.onnx", threads)

    def told(self, text: str, turn: Turn = nullcontext) -> Iterator[Told]:
        pieces, places = self._placed(text)
        for start, stop in _windows(text, places):
            shown = [*range(min(start, _OPENING)), *range(start, stop)]
            with turn():
                tags, _ = self._run(encoding.alone([pieces[at] for at in shown]))
            own = [(0, 0), *(places[at] for at in shown), (0, 0)]
            yield from (each for each in _values(text, tags, own) if each.value[0] >= places[start][0])

    def verdict(self, new: str, old: str) -> Verdict:
        (first, _), (second, places) = (self._embeddings.placed(text[:_READ_CHARS]) for text in (new, old))
        tags, replaces = self._run(encoding.paired(first, second))
        stale = tags[min(len(first), encoding.TURN_PIECES) + 2 : -1, encoding.STALE]
        marked = np.flatnonzero(stale >= min(0, stale.max(initial=-np.inf))).tolist()
        runs = np.split(marked, np.flatnonzero(np.diff(marked) > 1) + 1) if marked else []
        spans = (_whole_words(old, places[run[0]][0], places[run[-1]][1]) for run in runs)
        return Verdict(float(replaces[0]), tuple(filter(None, spans)))

    def _placed(self, text: str) -> tuple[list[int], list[Span]]:
        pieces, places = self._embeddings.placed(text[:_READ_CHARS])
        skipped = max(_READ_CHARS, len(text) - _READ_CHARS)
        last, last_places = self._embeddings.placed(text[skipped:])
        return pieces + last, places + [(start + skipped, end + skipped) for start, end in last_places]

    def _run(self, encoded: encoding.Encoded) -> list[Scores]:
        inputs = {"embedded": self._embeddings.rows(encoded.pieces), "features": np.array(encoded.features)}
        outputs: list[Scores] = self._session.run(None, inputs)
        return outputs


def _windows(text: str, places: Sequence[Span]) -> Iterator[Span]:
    """Each ends with a sentence, if it can."""
    start = 0
    while start < len(places):
        stop = min(start + _BODY, len(places))
        if stop < len(places):
            ends = (at for at in range(stop, start + _BODY // 3, -1) if text[places[at - 1][1] - 1] in ".!?")
            stop = next(ends, stop)
        yield start, stop
        start = stop


def _values(text: str, tags: Scores, places: Sequence[Span]) -> Iterator[Told]:
    boundaries = _shares(tags[:, encoding.BOUNDARY])
    inside, runs = 1 - boundaries[:, encoding.OUTSIDE], list[list[int]]()
    for at in (np.flatnonzero(inside[1:-1] >= _IN_A_VALUE) + 1).tolist():
        begins = boundaries[at, encoding.BEGINS] > boundaries[at, encoding.INSIDE] and text[places[at][0]].isspace()
        if begins or not runs or runs[-1][-1] != at - 1:
            runs.append([])
        runs[-1].append(at)
    offers = tags[:, encoding.OFFERS].reshape(-1, 2, encoding.POINTER)
    for run in runs:
        mean = tags[run].mean(0)
        if value := _whole_words(text, places[run[0]][0], places[run[-1]][1]):
            opens, closes = (offers * mean[encoding.SEEKS].reshape(2, -1)).sum(-1).T
            first = int(opens[:-1].argmax())
            last = first + int(closes[first : min(first + 6, len(places) - 1)].argmax())
            subject = _whole_words(text, places[first][0], places[last][1]) if first else None
            predicate = encoding.PREDICATES[int(mean[encoding.PREDICATE].argmax())]
            if subject or not first:
                yield Told(subject, predicate, value, bool(mean[encoding.ENDED] > 0), float(inside[run].max()))


def _whole_words(text: str, start: int, end: int) -> Span | None:
    words = [w for w in _WORD.finditer(text, max(0, start - 40), end + 40) if w.start() < end and w.end() > start]
    return (words[0].start(), words[-1].end()) if words else None


def _shares(scores: Scores) -> Scores:
    raised = np.exp(scores - scores.max(-1, keepdims=True))
    shares: Scores = raised / raised.sum(-1, keepdims=True)
    return shares
