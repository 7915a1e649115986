"""Examples for the chat reader's tagger: turns with their facts, and pairs in which one may replace the other."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
import train_topics
from chats import Person, Span, Turn
from impersonal import paragraphs
from tokenizers import Tokenizer

from graphmem_extractors._chat import encoding

_SWAPPED = (
    "has_name", "comes_from", "speaks", "lives_in", "works_for", "works_as", "worked_as", "studies_at", "has_condition",
    "takes", "allergic_to", "follows_diet", "is_a",
)  # fmt: skip
_IMPERSONAL, _JOINED = 500, 500  # in each epoch
_RIVALS = 4  # of the turns before it, the most alike


class Value(NamedTuple):
    pieces: list[int]
    predicate: int
    ended: bool
    subject: tuple[int, int]  # its first and last piece; the opening marker stands for the speaker


class Example(NamedTuple):
    encoded: encoding.Encoded
    values: Sequence[Value] = ()
    replaces: bool | None = None  # None for a turn by itself
    old: Sequence[int] = ()  # the places of the older turn's pieces
    stale: Sequence[int] = ()


class Examples:
    def __init__(self, chosen: Sequence[Person], tokenizer: Tokenizer, chance: random.Random) -> None:
        self._people, self._tokenizer, self._chance = chosen, tokenizer, chance
        self._turns = [turn for person in chosen for turn in person.turns if turn.speaker != "assistant"]
        self._values = defaultdict(list)
        for turn in self._turns:
            for mark in turn.marks:
                self._values[mark.predicate].append(turn.text[slice(*mark.value)])
        self._rivals, self._impersonal = list(_rivals(chosen)), paragraphs()

    def epoch(self) -> Iterator[Example]:
        for turn in self._turns:
            if turn.marks or self._chance.random() < (0.7 if turn.speaker else 0.25):
                yield self._alone(self._varied(turn))
        brief = [turn for turn in self._turns if turn.marks and turn.speaker and len(turn.text) < 70]
        yield from (self._alone(self._joined(*self._chance.sample(brief, 2))) for _ in range(_JOINED))
        yield from map(self._alone, self._chance.sample(self._impersonal, _IMPERSONAL))
        pairs = [
            self._paired(turn, person.turns[old], spans)
            for person in self._people
            for turn in person.turns
            for old, spans in turn.replaces.items()
        ]
        yield from pairs
        ranked = sorted(self._rivals, key=lambda rival: -rival[0] - self._chance.gauss(0, 0.08))
        yield from (self._paired(new, old, []) for _, new, old in ranked[: len(pairs) * 5 // 4])

    def _varied(self, turn: Turn) -> Turn:
        """With other values, so that it learns the wording around them."""
        for number, mark in enumerate(turn.marks):
            if mark.predicate in _SWAPPED and self._chance.random() < 0.25:
                turn = _with_value(turn, number, self._chance.choice(self._values[mark.predicate]))
        is_lowered = self._chance.random() < 0.1 and len(turn.text.lower()) == len(turn.text)
        return replace(turn, text=turn.text.lower()) if is_lowered else turn

    def _joined(self, first: Turn, second: Turn) -> Turn:
        """Most turns tell one thing, and it must not learn to stop after that."""
        joint = self._chance.choice((" and ", " and ", ", and ", ". ", ". Also ", ", "))
        opening = first.text.rstrip(".!? ") + joint

        def moved(span: Span) -> Span:
            return span[0] + len(opening), span[1] + len(opening)

        marks = [m._replace(value=moved(m.value), subject=m.subject and moved(m.subject)) for m in second.marks]
        return replace(first, text=opening + second.text, marks=[*first.marks, *marks])

    def _alone(self, turn: Turn) -> Example:
        encoded = self._tokenizer.encode(turn.text, add_special_tokens=False)
        offsets, values = encoded.offsets[: encoding.MOST_PIECES - 2], []
        for mark in turn.marks:
            subject = (_within(offsets, mark.subject, 1) if mark.subject else None) or [0]
            if pieces := _within(offsets, mark.value, 1):
                predicate = encoding.PREDICATES.index(mark.predicate)
                values.append(Value(pieces, predicate, mark.ended, (subject[0], subject[-1])))
        return Example(encoding.alone(encoded.ids[: len(offsets)]), values)

    def _paired(self, new: Turn, old: Turn, stale: list[Span]) -> Example:
        first, second = (self._tokenizer.encode(each.text, add_special_tokens=False) for each in (new, old))
        start, offsets = min(len(first), encoding.TURN_PIECES) + 2, second.offsets[: encoding.TURN_PIECES]
        places = [place for span in stale for place in _within(offsets, span, start)]
        return Example(
            encoding.paired(first.ids, second.ids), (), bool(stale), range(start, start + len(offsets)), places
        )


def _within(offsets: Sequence[Span], span: Span, first: int) -> list[int]:
    return [place for place, (start, end) in enumerate(offsets, first) if start < span[1] and span[0] < end]


def _with_value(turn: Turn, number: int, value: str) -> Turn:
    start, end = turn.marks[number].value

    def moved(span: Span) -> Span:
        first, last = (at + (len(value) - end + start) * (at >= end) for at in span)
        return first, last

    marks = [m._replace(value=moved(m.value), subject=m.subject and moved(m.subject)) for m in turn.marks]
    return replace(turn, text=turn.text[:start] + value + turn.text[end:], marks=marks)


def _rivals(chosen: Sequence[Person]) -> Iterator[tuple[float, Turn, Turn]]:
    """Pairs that look as if one replaced the other, each with how much so."""
    network, words, pieces_of = train_topics.pretrained()
    for person in (person for person in chosen if person.replaced):
        turns, replaced = person.turns, person.replaced
        with torch.no_grad():
            pieces = [encoding.for_topic(pieces_of(turn.text)) for turn in turns]
            vectors, _ = train_topics.embedded(words, network.eval(), pieces)
        for row, (new, alike) in enumerate(zip(turns, (vectors @ vectors.T).tolist(), strict=True)):
            own = {mark.predicate for mark in new.marks}
            scored = [
                (alike[n] + 0.12 * bool(new.replaces) + 0.1 * any(m.predicate in own for m in old.marks), n)
                for n, old in enumerate(turns[:row])
                # A later link in a chain of changes has no label for the first.
                if old.speaker == new.speaker != "assistant" and not (new.replaces and n in replaced)
            ]
            yield from ((score, new, turns[n]) for score, n in sorted(scored)[-_RIVALS:])
