"""Reads and checks the invented conversations. CHATS.md has the format."""

import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from graphmem_extractors._chat.encoding import PREDICATES

FOLDER = Path(__file__).parent / "chats"

_TURN = re.compile(r"(\d+) ([uan]): (.+)")
_MARK = re.compile(r"\{(-?)([a-z_]+)(?:@([^:{}]+))?: ([^{}]+)\}")
_CHANGE = re.compile(r"<< (\d+): (.+)")
_ASKED = re.compile(r"([?!]) (.+) => (\d+(?:, ?\d+)*)")
_SPEAKERS = {"u": "user", "a": "assistant", "n": None}

Span = tuple[int, int]


class Mark(NamedTuple):
    predicate: str
    value: Span
    subject: Span | None  # None for the speaker
    ended: bool


@dataclass
class Turn:
    speaker: str | None
    thread: int
    text: str
    marks: list[Mark]
    replaces: dict[int, list[Span]] = field(default_factory=dict)  # an earlier turn's place, and its untrue words


class Asked(NamedTuple):
    text: str
    gold: list[int]
    is_request: bool


@dataclass
class Person:
    name: str
    turns: list[Turn] = field(default_factory=list)
    asked: list[Asked] = field(default_factory=list)

    @property
    def is_held_out(self) -> bool:
        return zlib.crc32(self.name.encode()) % 8 == 0

    @property
    def replaced(self) -> set[int]:
        return {old for turn in self.turns for old in turn.replaces}

    def with_replaced(self, numbers: Iterable[int]) -> set[int]:
        return {each for number in numbers for each in (number, *self.with_replaced(self.turns[number].replaces))}


def people(*paths: Path) -> Iterator[Person]:
    for path in paths or sorted(FOLDER.glob("*.txt")):
        found, problems = _read(path)
        if problems:
            raise ValueError("\n".join(problems))
        yield from found


def _read(path: Path) -> tuple[list[Person], list[str]]:
    found: list[Person] = []
    problems, thread = [], 0
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        try:
            if line.startswith("="):
                found.append(Person(f"{path.stem}:{len(found) + 1}"))
            elif line.startswith("#"):
                thread += 1
            elif line.strip():
                _add(line.rstrip(), found[-1], thread)
        except (ValueError, IndexError) as error:
            problems.append(f"{path}:{number}: {error}")
    return found, problems


def _add(line: str, person: Person, thread: int) -> None:
    turns = person.turns
    if turn := _TURN.fullmatch(line):
        turns.append(Turn(_SPEAKERS[turn[2]], thread, "", []))
        turns[-1].text, turns[-1].marks = _unmarked(turn[3].replace("\\n", "\n"))
        if int(turn[1]) != len(turns):
            raise ValueError(f"this is turn {len(turns)}")
    elif change := _CHANGE.fullmatch(line):
        old = turns[:-1][int(change[1]) - 1]
        turns[-1].replaces[int(change[1]) - 1] = [_place(words, old.text) for words in change[2].split(" | ")]
    elif asked := _ASKED.fullmatch(line):
        gold = [int(each) - 1 for each in asked[3].split(",")]
        if max(gold) >= len(turns):
            raise ValueError("there is no such turn")
        person.asked.append(Asked(asked[2], gold, asked[1] == "!"))
    else:
        raise ValueError("this is no kind of line")


def _unmarked(marked: str) -> tuple[str, list[Mark]]:
    text, marks, removed = _MARK.sub(r"\4", marked), [], 0
    for found in _MARK.finditer(marked):
        if found[2] not in PREDICATES:
            raise ValueError(f"{found[2]} is no predicate")
        start = found.start() - removed
        subject = _place(found[3], text, start) if found[3] else None
        marks.append(Mark(found[2], (start, start + len(found[4])), subject, bool(found[1])))
        removed += len(found[0]) - len(found[4])
    if re.search(r"\{-?(?:" + "|".join(PREDICATES) + r")[:@]", text):
        raise ValueError("a mark is inside another, or not closed")
    return text, marks


def _place(words: str, text: str, near: int = 0) -> Span:
    places = [found.span() for found in re.finditer(rf"(?i)(?<!\w){re.escape(words)}(?!\w)", text)]
    if not places:
        raise ValueError(f"{words!r} is not in {text!r}")
    return min(places, key=lambda place: abs(place[0] - near))


if __name__ == "__main__":
    read = [_read(Path(name)) for name in sys.argv[1:]]
    everyone = [person for found, _ in read for person in found]
    said = [turn for person in everyone for turn in person.turns]
    print(
        f"{len(everyone)} people, {len(said)} turns, {sum(len(turn.marks) for turn in said)} facts, "
        f"{sum(len(turn.replaces) for turn in said)} changes, {sum(len(each.asked) for each in everyone)} questions"
    )
    sys.exit("\n".join(problem for _, problems in read for problem in problems) or None)
