"""The predicates and types that a question is scored against: those of the schema that its names can reach."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

from graphmem_extractors._vocabulary import OUTAGE, SYSTEM_TYPES, UNKNOWN_TYPE, Vocabulary

Shapes = Mapping[tuple[str, str, str], int]  # how many facts have each (subject type, predicate, object type)

MOST_STEPS = 3
# Choices and types. Each costs the scorer about a third of a millisecond, and choosing among many takes time too.
_MOST, _LARGE, _MOST_IF_LARGE = (18, 10), 100, (12, 5)
_HOP_COST = 0.12  # in likeness to the question: a predicate further from its names must resemble it more


class Choice(NamedTuple):
    predicates: tuple[str, ...]
    wording: str
    subject_types: tuple[str, ...]  # the commonest first
    object_types: tuple[str, ...]


def all_choices(shapes: Shapes, vocabulary: Vocabulary) -> list[Choice]:
    ends: dict[str, tuple[Counter[str], Counter[str]]] = defaultdict(lambda: (Counter(), Counter()))
    for (subject, predicate, object_), count in sorted(shapes.items()):
        for name in {predicate, vocabulary.root(predicate)}:
            ends[name][0][subject] += count
            ends[name][1][object_] += count
    found = {name: [tuple(kind for kind, _ in side.most_common()) for side in both] for name, both in ends.items()}
    is_of_systems = any(not {*SYSTEM_TYPES, UNKNOWN_TYPE}.isdisjoint(found[name][0]) for name in {*OUTAGE} & {*found})
    is_of_systems |= "owns" in found and not SYSTEM_TYPES.isdisjoint(found["owns"][1])
    # These are on offer with no fact yet, or "who writes to X" would be taken for its nearest neighbour.
    for root in ("depends_on", "runs_on", "owns", "member_of") if is_of_systems else ():
        for known in map(vocabulary.get, vocabulary.with_narrower(root)):
            seen = found.get(known.name, [(), ()])
            usual = (known.subject_types or (UNKNOWN_TYPE,), known.object_types or (UNKNOWN_TYPE,))
            found[known.name] = [tuple(dict.fromkeys((*a, *b))) for a, b in zip(usual, seen, strict=True)]
    choices = [Choice((name,), spelt_out(name), *sides) for name, sides in found.items()]
    if is_of_systems:
        sides = (tuple(dict.fromkeys(kind for name in OUTAGE for kind in found[name][side])) for side in (0, 1))
        choices.append(Choice(OUTAGE, "fails without", *sides))
    return choices


def spelt_out(name: str) -> str:
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]", " ", name).lower().split()[:8]) or name


def on_offer(
    choices: list[Choice], types: Collection[str], vocabulary: Vocabulary, likeness: Callable[[str], float]
) -> tuple[list[Choice], list[str]]:
    """`types` are those of the question's names. A configured wording stands in where it is more like the question."""
    offered = [
        _best_worded(c, vocabulary, likeness) if c.predicates[0] in vocabulary.predicates else c for c in choices
    ]
    most_choices, most_types = _MOST if len(choices) < _LARGE else _MOST_IF_LARGE
    if len(offered) > most_choices:
        hops = _hops_away(offered, types)
        offered.sort(key=lambda c: _HOP_COST * hops.get(c.predicates, 2 * MOST_STEPS) - likeness(c.wording))
        del offered[most_choices:]
    kinds = sorted({kind for choice in offered for kind in _ends(choice)} - {UNKNOWN_TYPE})
    if len(kinds) > most_types:
        kinds.sort(key=lambda kind: -likeness(spelt_out(kind)))
    return offered, kinds[:most_types]


def _best_worded(choice: Choice, vocabulary: Vocabulary, likeness: Callable[[str], float]) -> Choice:
    configured = vocabulary.get(choice.predicates[0]).configured_phrases
    return choice._replace(wording=max((choice.wording, *configured), key=likeness)) if configured else choice


def _hops_away(choices: list[Choice], types: Collection[str]) -> dict[tuple[str, ...], int]:
    hops: dict[tuple[str, ...], int] = {}
    for hop in range(MOST_STEPS):
        is_anywhere, reached = not types or UNKNOWN_TYPE in types, {*types, UNKNOWN_TYPE}
        near = [c for c in choices if c.predicates not in hops and (is_anywhere or not reached.isdisjoint(_ends(c)))]
        hops |= dict.fromkeys((choice.predicates for choice in near), hop)
        types = {*types, *(kind for choice in near for kind in _ends(choice))}
    return hops


def _ends(choice: Choice) -> tuple[str, ...]:
    return *choice.subject_types, *choice.object_types


def meet(these: Iterable[str], those: Iterable[str]) -> bool:
    """Whether one entity could be of both sets of types."""
    these, those = set(these), set(those)
    return UNKNOWN_TYPE in these | those or not these.isdisjoint(those)
