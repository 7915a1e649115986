"""Makes new questions from written ones, so that the scorer learns how steps combine and not which were written."""

import random
from dataclasses import replace

from questions import NAME, Domain, Question, Step

from graphmem._planning.choices import MOST_STEPS, spelt_out

_ANY_DEPTH = (", directly or indirectly", " at any depth", ", all the way", ", transitively", ", even indirectly")
_OPENINGS = ("List {}.", "Show me {}", "What are {}?", "{}", "Name {}.", "I need {}.")


def recombined(question: Question, domain: Domain, chance: random.Random) -> Question:
    """A name becomes a description one step away, or two names; or the question is made from the schema alone."""
    names = NAME.findall(question.text)
    if question.asks not in ("entities", "count", "text") or len(names) != 1 or list(question.routes) != [0]:
        return question
    kind, steps, luck = names[0], question.routes[0], chance.random()
    if luck < 0.06:
        text = question.text.replace(f"[{kind}]", f"[{kind}] {chance.choice(('and', 'or'))} [{kind}]")
        return replace(question, text=text, roles={0: "start", 1: "also"})
    if luck < 0.16:
        (phrase, _, step), (other, _, also) = (_described(kind, domain, chance) for _ in range(2))
        text = f"{chance.choice(_OPENINGS).format(phrase).rstrip('.?')} and {other.partition(' ')[2].partition(' ')[2]}"
        return Question(text, roles={0: "start", 1: "and"}, routes={0: [step], 1: [also]})
    text = question.text
    if luck < 0.4:
        text, steps = chance.choice(_OPENINGS).format(f"[{kind}]"), []
    for _ in range(min(chance.choice((1, 1, 1, 2) if steps else (1, 2, 2, 3)), MOST_STEPS - len(steps))):
        phrase, start, step = _described(kind, domain, chance)
        text, kind, steps = text.replace(f"[{kind}]", phrase), start, [step, *steps]
    return replace(question, text=text, routes={0: steps}, asks=question.asks if luck >= 0.4 else "entities")


def _described(kind: str, domain: Domain, chance: random.Random) -> tuple[str, str, Step]:
    """A phrase for entities of a type, the type of the name in it, and the step from that name."""
    rows = [row for row in domain.schema if row[1] != "needs"]
    ways = [(p, "<", o) for s, p, o in rows if s == kind] + [(p, ">", s) for s, p, o in rows if o == kind]
    predicate, direction, start = chance.choice(ways)
    words = spelt_out(predicate)
    verb = words if words.split()[0].endswith("s") else f"is {words}" if " " in words else f"has as {words}"
    noun = spelt_out(kind).split()[-1] + chance.choice(("", "s"))
    clause = f"that {verb.replace('is ', 'are ') if noun.endswith('s') and verb.startswith('is ') else verb} [{start}]"
    if direction == ">":
        clause = f"{chance.choice(('that ', 'which ', ''))}[{start}] {verb}"
    repeats = start == kind and chance.random() < 0.3
    is_mixed = len({s if direction == "<" else o for s, p, o in rows if p == predicate}) > 1
    step = Step(direction, predicate, repeats, kind if is_mixed else None, None)
    return f"the {noun} {clause}{chance.choice(_ANY_DEPTH) * repeats}", start, step
