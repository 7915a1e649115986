"""Draws results for a person."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from graphmem._cli.output import one_line, say
from graphmem.types import Answer, Attribute, Evidence, Fact, Hit, Memory, Recall


@dataclass
class _Branch:
    fact: Fact
    children: dict[str, "_Branch"] = field(default_factory=dict)


def draw_recall(result: Recall, *, explain: bool = False, with_hits: bool = True) -> None:
    say(f"Plan: {result.plan.strategy}. {result.plan.why}", "dim")
    for number, step in enumerate(result.plan.steps if explain else (), 1):
        say(f"  {number}. {step}", "dim")
    if result.verdict or result.count is not None:
        say(result.verdict.capitalize() + "." if result.verdict else f"Count: {result.count}", "bold")
    if result.note:
        say(result.note)
    if result.answers:
        say(f"Answer: {', '.join(answer.entity for answer in result.answers)}", "bold")
        _draw_branches(_tree(result.answers), "")
    for answer in result.answers if result.plan.query and result.plan.query.with_owners else ():
        say(f"{answer.entity}: {listed_attributes(answer.attributes) or 'no owner is recorded'}")
    if result.truncated:
        say("A cap cut this answer short: there are more.", "bold")
    # The tree has already cited a graph plan's hits.
    if with_hits and (explain or result.incomplete or not result.answers or result.plan.strategy != "graph"):
        draw_hits(result.hits)


def listed_attributes(attributes: Sequence[Attribute]) -> str:
    return one_line(", ".join(f"{each.name} {each.value}" for each in attributes))


def draw_hits(hits: Sequence[Hit]) -> None:
    for number, hit in enumerate(hits, 1):
        _draw_hit(number, hit)
    if not hits:
        say("Nothing found.")


def draw_facts(facts: Sequence[Fact]) -> None:
    for fact in facts:
        say(_statement(fact), "bold")
        for evidence in fact.evidence[-1:]:
            say(f"    {citation(evidence)}", "dim")
        for evidence in fact.ended_by:
            say(f"    ended by {citation(evidence)}", "dim")
    if not facts:
        say("No facts.")


def place_of(memory: Memory) -> str:
    place = memory.source and memory.source + _position(memory)
    parts = [place, " > ".join(memory.headings), f"{memory.occurred_at:%Y-%m-%d}", memory.id]
    return one_line(" · ".join(filter(None, parts)))


def _tree(answers: Sequence[Answer]) -> dict[str, _Branch]:
    roots: dict[str, _Branch] = {}
    for answer in answers:
        level = roots
        for fact in answer.path:
            level = level.setdefault(_statement(fact), _Branch(fact)).children
    return roots


def _draw_branches(branches: dict[str, _Branch], indent: str) -> None:
    # A stack, because a chain of dependencies may be deeper than Python can recurse.
    stack = [(indent, list(branches.items()))]
    while stack:
        indent, remaining = stack[-1]
        if not remaining:
            stack.pop()
            continue
        statement, branch = remaining.pop(0)
        inner = indent + ("│   " if remaining else "    ")
        say(f"{indent}{'├── ' if remaining else '└── '}{statement}")
        for evidence in branch.fact.evidence[-1:]:
            say(f"{inner}{'│ ' if branch.children else '  '}{citation(evidence)}", "dim")
        stack.append((inner, list(branch.children.items())))


def _draw_hit(number: int, hit: Hit) -> None:
    flags = {"superseded": hit.superseded, "stale": hit.stale, "untrusted": hit.memory.trust != "trusted"}
    flags["states a retracted fact"] = bool(hit.retracted)
    say(f"{number}. {place_of(hit.memory)}{''.join(f' ({name})' for name, is_so in flags.items() if is_so)}", "bold")
    # A procedure is of no use in part.
    is_procedure = number == 1 and any(line.lstrip("# ").startswith("2.") for line in hit.memory.text.splitlines())
    for line in hit.memory.text.splitlines() if is_procedure else [one_line(hit.snippet)]:
        say(f"   {line}".rstrip())
    if hit.path:
        steps = (
            f"the name {f.object}" if f.subject_type == "memory" else f"{f.subject} {f.predicate} {f.object}"
            for f in hit.path
        )
        say(f"   via {', '.join(dict.fromkeys(steps))}", "dim")
    if hit.signals:
        parts = ", ".join(f"{name} {value:+.2f}" for name, value in hit.signals.items())
        say(f"   score {hit.score:.2f}: {parts}", "dim")


def _statement(fact: Fact) -> str:
    since = f"since {fact.valid_from:%Y-%m-%d}" if fact.valid_from else ""
    when = f"{since.replace('since', 'from')} until {fact.valid_to:%Y-%m-%d}".strip() if fact.valid_to else since
    remarks = ", ".join(filter(None, [when, "contested" * fact.contested, "untrusted" * (fact.trust != "trusted")]))
    return f"{fact.subject} {fact.predicate} {fact.object}" + (f" ({remarks})" if remarks else "")


def citation(evidence: Evidence) -> str:
    place = evidence.source or f"memory {evidence.memory_id}"
    return f'"{one_line(evidence.sentence)}" [{one_line(place)}{_position(evidence)}]'


def _position(cited: Memory | Evidence) -> str:
    return f":{cited.line}" if cited.line else f", page {cited.page}" if cited.page else ""
