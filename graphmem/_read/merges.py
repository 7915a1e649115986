"""Finds names that may be one entity. Spelling cannot decide identity, so these are only ever suggestions."""

import re
from collections.abc import Iterator, Sequence

from graphmem.types import MergeSuggestion
from graphmem_extractors._records import Referent
from graphmem_extractors._vocabulary import SYSTEM_TYPES, UNKNOWN_TYPE

_ALIKE = 86  # of 100: a typo, a plural or a short suffix
_FILLER = re.compile(r"(?:service|svc|server|app|database|db|cluster|ltd|inc|gmbh)$")


def suggest_merges(entities: Sequence[Referent]) -> Iterator[MergeSuggestion]:
    """The shorter name is offered as an alias of the longer one."""
    from rapidfuzz import fuzz, process

    ordered = sorted(entities, key=lambda entity: (len(entity.key), entity.key))
    keys = [entity.key for entity in ordered]
    by_stem: dict[str, list[int]] = {}
    by_initials: dict[str, list[int]] = {}
    for index, entity in enumerate(ordered):
        by_stem.setdefault(_stem(entity.key), []).append(index)
        by_initials.setdefault(_initials(entity.name), []).append(index)
    for index, entity in enumerate(ordered):
        alike = process.extract(entity.key, keys, scorer=fuzz.ratio, score_cutoff=_ALIKE, limit=5)
        reasons = {other: "they are spelt almost alike" for _, _, other in alike}
        reasons |= dict.fromkeys(by_stem[_stem(entity.key)], "they differ only in a generic last word")
        reasons |= dict.fromkeys(by_initials.get(entity.key, ()), "one is the other's initials")
        for other, why in sorted(reasons.items()):
            if other > index and _could_be_one(entity, ordered[other]):
                yield MergeSuggestion(name=entity.name, of=ordered[other].name, why=why)


def _stem(key: str) -> str:
    return _FILLER.sub("", key) or key


def _initials(name: str) -> str:
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)
    return "".join(word[0] for word in words).lower() if len(words) > 1 else ""


def _could_be_one(a: Referent, b: Referent) -> bool:
    types = {a.type, b.type} - {UNKNOWN_TYPE}
    # A number is what tells db-1 from db-2.
    return re.findall(r"\d+", a.key) == re.findall(r"\d+", b.key) and (len(types) < 2 or types <= SYSTEM_TYPES)
