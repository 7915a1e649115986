"""A question as words, with the names that the graph knows and its dates each as one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple, Protocol

from graphmem._planning.encoding import Part, Token
from graphmem._text.terms import STOP_WORDS
from graphmem_extractors._dates import DateSpan, find_dates
from graphmem_extractors._records import Referent
from graphmem_extractors._vocabulary import PHRASE_TYPE, UNKNOWN_TYPE

_WORD = re.compile(r"\w+(?:(?:[-./&@:]|['’](?!s\b))\w+)*(?:\+\+|#(?!\w))?|['’]s\b|[^\s`\"“”*]")
_LONGEST_NAME = 7  # words
_ANY_DAY = datetime(2026, 7, 1, tzinfo=UTC)


class Finder(Protocol):
    def find(self, phrases: Sequence[str]) -> Mapping[str, Sequence[Referent]]:
        """The entities that each phrase is a name, alias or unambiguous short form of, however it is written."""
        ...


class Term(NamedTuple):
    text: str
    start: int
    senses: tuple[Referent, ...] = ()  # of a name, the likeliest first
    date: DateSpan | None = None

    @property
    def is_name(self) -> bool:
        return bool(self.senses) and self.senses[0].type != PHRASE_TYPE

    def token(self) -> Token:
        if not self.is_name:
            return Token(self.text, Part.DATE if self.date else Part.WORD)
        is_plain = re.fullmatch("[a-z]+( [a-z]+)?" if self.start else "[A-Za-z][a-z]*", self.text)
        is_clear = len(self.senses) == 1 or "team" in self.text.lower()
        return Token(
            self.text, Part.PLAIN_NAME if is_plain else Part.NAME, self.senses[0].type if is_clear else UNKNOWN_TYPE
        )


def split_words(text: str) -> list[Token]:
    return [term.token() for term in _joined(text, list(_WORD.finditer(text)), {}, find_dates(text, _ANY_DAY))]


def terms_in(text: str, finder: Finder, present: datetime) -> list[Term]:
    words = list(_WORD.finditer(text))
    phrases = {
        (first, last): text[words[first].start() : words[last].end()]
        for first in range(len(words))
        for last in range(first, min(first + _LONGEST_NAME, len(words)))
        if _may_be_name([word[0] for word in words[first : last + 1]], opens=first == 0)
    }
    known = finder.find(list(set(phrases.values())))
    names = {span: tuple(known[phrase]) for span, phrase in phrases.items() if phrase in known}
    is_ahead = re.search(r"\b(?:will|going to)\b", text, re.IGNORECASE)
    return list(_joined(text, words, names, find_dates(text, present, "future" if is_ahead else "past")))


def _may_be_name(words: list[str], *, opens: bool) -> bool:
    if not (words[0][0].isalnum() and (words[-1][0].isalnum() or words[-1][1:] == "s")) or {*words} & {*"?!;"}:
        return False
    is_small = [word.lower() in STOP_WORDS and (word.islower() or opens or word == "I") for word in words]
    ends_in_team = words[-1] == "team" and len(words) > 2 and words[-2][1:] == "s"  # that is a step from a person
    return not is_small[0] and not is_small[-1] and not ends_in_team


def _joined(
    text: str,
    words: list[re.Match[str]],
    names: Mapping[tuple[int, int], tuple[Referent, ...]],
    dates: list[DateSpan],
) -> Iterator[Term]:
    # A phrase such as "Ask Booth" must not hide the name in it.
    named = {at for (first, last), senses in names.items() if senses[0].type != PHRASE_TYPE for at in (first, last)}
    longest = {a: b for a, b in sorted(names) if names[a, b][0].type != PHRASE_TYPE or named.isdisjoint((a, b))}
    at = 0
    while at < len(words):
        start = words[at].start()
        date = next((each for each in dates if each.begin <= start < each.end), None)
        span = (at, longest[at]) if at in longest else None
        if span and (not date or words[span[1]].end() > date.end):
            yield Term(text[start : words[span[1]].end()], start, names[span])
            at = span[1] + 1
        elif date:
            yield Term(text[date.begin : date.end], start, date=date)
            at = next((n for n in range(at, len(words)) if words[n].start() >= date.end), len(words))
        else:
            yield Term(words[at][0], start)
            at += 1
