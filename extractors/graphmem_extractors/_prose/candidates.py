"""The spans of a window that may be names, and the capitalised phrases that tie texts together for search."""

import re
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphmem_extractors._layout.sentences import Role, Sentence, Style, lone_sentence
from graphmem_extractors._prose.outputs import TYPES
from graphmem_extractors._prose.windows import MOST_PIECES, Window
from graphmem_extractors._records import FoundName, Passage
from graphmem_extractors._vocabulary import PHRASE_TYPE

_LEAST = 0.01  # so low, because the namespace may know the name though the sentence hardly shows it
_MOST = 40  # in a window; every pair of them is scored
_IDENTIFIER = re.compile(r"[^\W\d]\w*(?:[-_.]\w+)+|\w*[a-z][A-Z]\w*|[A-Z]\w+|[a-z]+\d\w*")
_NO_NAME = re.compile(r"v?[\d.]+x?|[^A-Z]|.*['’]s?|.*[/(),:;|=].*")  # a version, a possessive, or more than one thing
_TITLE = re.compile(r"^(?:Dr|Mrs?|Ms|Prof)\.? (?=\w+ \w)")
_CAPITALISED = r"[^\W\d_a-z][\w&-]*(?:['’][A-Z]\w+)?"
_PHRASE = re.compile(rf"(?<![\w-]){_CAPITALISED}(?: (?:(?:of|the|of the|de|von|van|for) )?{_CAPITALISED}){{0,5}}")
_MOST_PHRASES = 200


class Candidate(NamedTuple):
    first: int  # words of the window
    last: int
    sentence: int
    spelling: str
    type: str
    score: float

    def overlaps(self, other: "Candidate") -> bool:
        return self.first <= other.last and other.first <= self.last

    def offset(self, window: Window) -> int:
        sentence = window.sentences[self.sentence]
        return sentence.start + window.words()[self.first].start - sentence.words[0].start

    def found(self, window: Window, number: int) -> FoundName:
        base = number * MOST_PIECES
        is_speaker = window.sentences[self.sentence].role is Role.SPEAKER
        kind, score = ("person", 1.0) if is_speaker else (self.type, round(self.score, 3))
        return FoundName(_TITLE.sub("", self.spelling), kind, score, base + self.first, base + self.last)


def candidates_in(window: Window, spans: NDArray[np.float32]) -> list[Candidate]:
    """`spans` holds, by first word and width, the chance of no name and then of each type."""
    places, words = window.places(), window.words()
    scores = np.minimum(1 - spans[..., 0], 0.999)
    shaped = [(at, 0) for at, word in enumerate(words) if _IDENTIFIER.fullmatch(word.text) and places[at][1]]
    found = {}
    for first, width in chain(np.argwhere(scores >= _LEAST).tolist(), shaped):
        (at, start), (other, end) = places[first], places[min(first + width, len(places) - 1)]
        sentence = window.sentences[at]
        if at != other or end - start != width or sentence.role is Role.SPEAKER:
            continue
        if not _NO_NAME.fullmatch(spelling := sentence.spelling(start, end)):
            kind = TYPES[int(spans[first, width, 1:].argmax())]
            found[first, width] = Candidate(first, first + width, at, spelling, kind, float(scores[first, width]))
    for at, sentence in enumerate(window.sentences):
        if sentence.role is Role.SPEAKER:
            first, width = places.index((at, 0)), len(sentence.words) - 1
            found[first, width] = Candidate(first, first + width, at, sentence.spelling(0, width), "person", 1.0)
    return sorted(sorted(found.values(), key=lambda each: -each.score)[:_MOST])


def phrases_in(passage: Passage, sentences: Iterable[Sentence]) -> list[FoundName]:
    title = re.sub(r"\s*\(.*", "", passage.title or "")[:200]
    phrases = [title] if title and not passage.headings else []
    for sentence in (lone_sentence(title, Role.TITLE), *sentences):
        words = [word for word in sentence.words if word.style is not Style.LINK]
        if words and sentence.role is not Role.HEADING:
            text = " ".join(word.text for word in words)
            text = text[0].lower() + text[1:] if passage.speaker else text  # "Thanks Ana" is no phrase
            phrases += [found[0] for found in _PHRASE.finditer(text) if found.start() or " " in found[0]]
    return [FoundName(phrase, PHRASE_TYPE, 0.0) for phrase in dict.fromkeys(phrases) if len(phrase) > 2][:_MOST_PHRASES]
