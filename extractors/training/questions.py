"""Reads the questions that QUESTIONS.md describes. As a command, it checks the files that it is given."""

import re
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

_STEP = re.compile(r"([<>])(\w+)(\*?)(?::(\w+))?(?:@(previous|former|first|ever|next))?")
_ROLES = ("also", "and", "except", "before", "after", "is")
_BUILT_IN = """
    service depends_on,calls,needs service,external
    service depends_on,reads_from,writes_to,needs datastore
    service depends_on,publishes_to,consumes_from,needs topic
    service,datastore runs_on,needs host
    team,person owns service,datastore,topic,host
    person member_of,leads team
    service part_of service
    team part_of team
    person works_for organisation
    person lives_in place
    organisation,host located_in place
    person manages,prefers,dislikes,allergic_to thing,person
    service,datastore,person,thing caused,fixed incident
    runbook runbook_for alert
"""
NAME = re.compile(r"\[(\w+)\]")


class Step(NamedTuple):
    direction: str
    predicate: str
    repeated: bool
    type: str | None
    when: str | None


@dataclass
class Question:
    text: str
    asks: str = "entities"  # or count, text, connect or none
    listed: str | None = None  # the type after "all"
    roles: dict[int, str] = field(default_factory=dict)  # by name, from 0: "start", or a word of _ROLES
    routes: dict[int, list[Step]] = field(default_factory=dict)  # by name; -1 holds the step that is lacking


@dataclass
class Domain:
    name: str
    is_built_in: bool
    schema: list[tuple[str, str, str]]
    questions: list[Question]
    faults: list[str]


def is_held_out(file: Path) -> bool:
    """A sixth of the domains measure the scorer, whatever files are added."""
    return zlib.crc32(file.stem.encode()) % 6 == 0


def load(file: Path) -> Domain:
    head, body = re.split(r"(?m)^---+$", file.read_text("utf-8"), maxsplit=1)
    is_built_in = head.strip() == "built-in"
    rows = [line.split() for line in (_BUILT_IN if is_built_in else head).splitlines() if line.strip()]
    schema = [(a, p, b) for s, ps, o in rows for a in s.split(",") for p in ps.split(",") for b in o.split(",")]
    domain = Domain(file.stem, is_built_in, schema, [], [])
    for line in filter(str.strip, body.splitlines()):
        try:
            question = _question(*line.rsplit(" => ", 1))
            faults = list(_faults(question, domain))
        except (TypeError, ValueError, KeyError, IndexError):
            faults = ["not understood"]
        if faults:
            domain.faults.append(f"{faults[0]}: {line}")
        else:
            domain.questions.append(question)
    return domain


def _question(text: str, plan: str) -> Question:
    question, words = Question(text.strip()), plan.split()
    if words[0] in ("count", "text", "connect", "none"):
        question.asks = words.pop(0)
    if words[:1] == ["all"]:
        question.listed, words = words[1], words[3:]
    role, name = "start", -1
    for word in words:
        if word in _ROLES:
            role = word
        elif step := _STEP.fullmatch(word):
            question.routes.setdefault(name, []).append(Step(step[1], step[2], bool(step[3]), step[4], step[5]))
        else:
            name = int(word.removeprefix("$")) - 1
            question.roles[name] = role
    return question


def _faults(question: Question, domain: Domain) -> Iterator[str]:
    names = NAME.findall(question.text)
    types = {end for subject, _, object_ in domain.schema for end in (subject, object_)}
    if not {*names, question.listed} <= {*types, None}:
        yield "unknown type"
    if any(name >= len(names) for name in question.roles) or ("{" in question.text and question.asks != "none"):
        yield "no such name, or braces with a plan"
    if question.asks not in ("none", "connect") and not question.listed and not question.routes:
        yield "no steps"
    for name, steps in question.routes.items():
        here = {question.listed if name < 0 else names[name]}
        for step in steps:
            ends = [(s, o) if step.direction == ">" else (o, s) for s, p, o in domain.schema if p == step.predicate]
            here = {far for near, far in ends if near in here}
            for _ in range(3 * step.repeated):
                here |= {far for near, far in ends if near in here}
            here &= {step.type} if step.type else here
            if not here or len(steps) > 3:
                yield f"the schema has no such path, at {step.predicate}"


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        loaded = load(Path(argument))
        print(f"{argument}: {len(loaded.questions)} questions", *loaded.faults, sep="\n  ")
