"""Fits the sections of a prompt block into a token budget."""

from collections.abc import Sequence
from typing import NamedTuple

from graphmem._models.tokens import count_tokens
from graphmem.types import Context, Memory

_CLOSING = "</memory>"


class Item(NamedTuple):
    line: str
    memories: tuple[Memory, ...] = ()
    shorter: Sequence[str] = ()  # what may stand in its place, longest first


class Section(NamedTuple):
    items: Sequence[Item]  # most wanted first
    share: float = 1.0  # of the room that is left, until the later sections have had their turn
    is_tail: bool = False  # shown oldest first, and with no gaps


def pack(opening: str, sections: Sequence[Section], budget: int) -> Context:
    room = budget - count_tokens(f"{opening}\n{_CLOSING}")
    taken: list[dict[int, str]] = [{} for _ in sections]
    for is_first_turn in (True, False):
        for section, chosen in zip(sections, taken, strict=True):
            allowance = room * section.share if is_first_turn else room
            for index, item in enumerate(section.items):
                if index in chosen:
                    continue
                costs = ((line, count_tokens(line) + 1) for line in (item.line, *item.shorter))
                if fitting := next((each for each in costs if each[1] <= (allowance if chosen else room)), None):
                    chosen[index], cost = fitting
                    allowance, room = allowance - cost, room - cost
                elif section.is_tail:
                    break
    shown = [(s, own, i) for s, own in zip(sections, taken, strict=True) for i in sorted(own, reverse=s.is_tail)]
    text = "\n".join([opening, *(own[index] for _, own, index in shown), _CLOSING]) if shown else ""
    cited = dict.fromkeys(memory for section, _, index in shown for memory in section.items[index].memories)
    return Context(text=text, tokens=count_tokens(text), memories=tuple(cited))
