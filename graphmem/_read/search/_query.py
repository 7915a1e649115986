"""Reads a question for search: the part that asks, whom and when it is about, and what must match to the letter."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from graphmem._read.search._literals import Literal, literals_in
from graphmem._text.terms import STOP_WORDS, terms_in, terms_of
from graphmem_extractors._dates import DateSpan, find_dates

_SHORT = 400  # characters; a longer text is taken to hold a question among other things
_QUESTION_CHARS = 300
_VAGUE_TERMS = 2
_BACKGROUND_CHARS = 1_000  # about what the embedder reads
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。？])|\n")
_ASKS = re.compile(r"[?？]\W*$|^\W*(?:\w+: )?(?:who|what|which|where|when|why|how)\b[^.]*$", re.IGNORECASE)
_POINTS_BACK = re.compile(r"\b(?:this|these|above|here)\b(?! (?:week|month|year|morning))", re.IGNORECASE)
_ASKS_WHEN = re.compile(r"\W*(?:when|how long|(?:[io]n )?(?:what|which) (?:year|month|week|day|date))\b", re.IGNORECASE)
_ROLES = frozenset({"user", "assistant", "system", "tool", "human", "agent", "bot", "ai"})  # also ordinary words


@dataclass(frozen=True, kw_only=True)
class Query:
    text: str
    paraphrase: str  # as the answer might put it, which is what gets embedded
    background: str  # the rest of a long text
    terms: tuple[str, ...]  # in order
    literals: tuple[Literal, ...]
    speakers: tuple[str, ...]  # in the order named
    dates: tuple[DateSpan, ...]
    asks_when: bool


def split_question(text: str) -> tuple[str, str]:
    """The question in a text, and the background to it."""
    if len(text) <= _SHORT:
        return text, ""
    sentences = [each for each in _SENTENCE_END.split(text) if each.strip()]
    asked = next((each for each in reversed(sentences) if _ASKS.search(each[-_QUESTION_CHARS:])), sentences[-1])
    asked = asked[-_QUESTION_CHARS:]
    if len(terms_of(asked)) <= (_VAGUE_TERMS if _POINTS_BACK.search(asked) else 0):
        return text, ""  # "What does this mean?" under a pasted log
    before, _, after = text.rpartition(asked)
    return asked, (before[-_BACKGROUND_CHARS:] + after)[:_BACKGROUND_CHARS]


def read_query(
    text: str, background: str, speakers: Sequence[str], names: Collection[str], now: datetime, language: str
) -> Query:
    """`speakers` are those that it may name, and `names` the entities that it does."""
    dates = find_dates(text, now)
    spans = {speaker: found for speaker in speakers if (found := _naming(speaker, text))}
    named = sorted(spans, key=lambda speaker: spans[speaker][0].start())
    # People say "I" and "yesterday": their own name and the date are in a turn's fields, and not in its words.
    edits = [(m.start(), m.end(), "my" if m["owns"] else "I") for found in spans.values() for m in found]
    edits += [(date.begin, date.end, "") for date in dates if named]
    paraphrase = _edited(text, edits)
    return Query(
        text=text,
        paraphrase=paraphrase,
        background=background,
        terms=tuple(terms_in(paraphrase, language)),
        literals=literals_in(_edited(text, edits + [(d.begin, d.end, "") for d in dates]).strip() or text, names),
        speakers=tuple(named),
        dates=tuple(dates),
        asks_when=bool(_ASKS_WHEN.match(text)),
    )


def _naming(speaker: str, text: str) -> list[re.Match[str]]:
    if speaker.casefold() in _ROLES:
        return []
    forms = "|".join(map(re.escape, (speaker, speaker.split()[0])))
    pattern = rf"(?<![\w./-])(?:{forms})(?P<owns>['’]s)?(?![\w-])"
    found = re.finditer(pattern, text, re.IGNORECASE if text[1:].islower() or speaker.islower() else 0)
    # Will is a person in "Where is Will?", but not in "Will it rain?".
    return [m for m in found if m[0].casefold() not in STOP_WORDS or (m.start() and m[0].istitle())]


def _edited(text: str, edits: list[tuple[int, int, str]]) -> str:
    pieces, done = [], 0
    for start, end, replacement in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
        if start >= done:
            pieces += [text[done:start], replacement]
            done = end
    return "".join([*pieces, text[done:]])
