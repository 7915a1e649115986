"""From the summed votes of one key to what the name is."""

import re
from collections import defaultdict
from collections.abc import Sequence
from math import sqrt

from graphmem_extractors._names.facets import INTERNAL, PARTY, SYSTEM, UNCOMMON, Facet
from graphmem_extractors._names.spelling import TECHNOLOGY, type_hints
from graphmem_extractors._records import Name, Vote
from graphmem_extractors._text.register import GUIDE_SIGNS
from graphmem_extractors._text.tokens import is_identifier, unglued
from graphmem_extractors._vocabulary import SYSTEM_TYPES

# Counts enter by their square root, so that one plain description is not outvoted by a few misread sentences.
_DESCRIPTION, _ROLE = 5.0, 2.0
_FAINT = 1.5  # however often: enough to give a type, too little to overturn one
_UNCOMMON_WORDS = 2.5  # a little more than one part in a sentence
_ENOUGH = 1.5  # a weak hint in the spelling gives no type on its own
_RARE_SPELLING = 6  # a spelling this many times rarer than another is a slip, however well formed
_MOST_SHORT_FOR = 4  # past this a short form is hopelessly ambiguous, and further names should not relink its texts

Tally = dict[str, dict[str, int]]


def settle(key: str, votes: Sequence[Vote]) -> Name | None:
    tally: Tally = defaultdict(lambda: defaultdict(int))
    for vote in votes:
        if vote.weight > 0:
            tally[vote.facet][vote.value] += vote.weight
    short_for = tuple(sorted(tally[Facet.SHORT]))
    short_for = () if len(short_for) > _MOST_SHORT_FOR else short_for
    if not tally[Facet.SPELLING]:
        is_marked = short_for or tally[Facet.PAGE].get("", 0) >= GUIDE_SIGNS
        return Name(key, None, False, None, short_for) if is_marked else None
    kind = key.partition("#")[2] or _most(tally[Facet.STATED]) or _guess_type(sorted(tally[Facet.SPELLING]), tally)
    is_own = bool(tally[Facet.STATED] or tally[Facet.MANUAL])
    if is_own or (tally[Facet.DECLARED] and kind != "person"):
        short_for = ()
    elif short_for and kind in SYSTEM_TYPES and _is_barely_typed(tally):
        kind = None
    established = is_own or bool(tally[Facet.NAMED] or tally[Facet.DECLARED]) or tally[Facet.BARE].get("", 0) > 1
    return Name(_spelling(tally[Facet.SPELLING], kind), kind, established, _alias(tally), short_for)


def _is_barely_typed(tally: Tally) -> bool:
    """Whether too little is known of a plain word to tell it from the name that it may be short for."""
    is_plain_word = not any(is_identifier(text) or unglued(text) or " " in text for text in tally[Facet.SPELLING])
    return is_plain_word and not tally[Facet.DESCRIBED] and sum(tally[Facet.ACTS].values()) < 3


def _spelling(counts: dict[str, int], kind: str | None) -> str:
    commonest = max(counts.values())
    usual = sorted(text for text, count in counts.items() if count * _RARE_SPELLING > commonest)
    return min(usual, key=lambda text: _awkwardness(text, kind))


def _most(counts: dict[str, int]) -> str | None:
    return min((value for value in counts if value), key=lambda value: (-counts[value], value), default=None)


def _alias(tally: Tally) -> str | None:
    if tally[Facet.MANUAL]:
        return _most(tally[Facet.MANUAL])
    # An abbreviation that two texts expand differently stands for neither.
    return next(iter(tally[Facet.ALIAS])) if len(tally[Facet.ALIAS]) == 1 else None


def _awkwardness(spelling: str, kind: str | None) -> tuple[bool, bool, bool]:
    titled = all(word[0].isupper() or len(word) < 4 for word in spelling.split()) and spelling[:1].isupper()
    if kind in ("team", "person", "place", "organisation"):
        return not titled, is_identifier(spelling), spelling.isupper()
    return (
        not is_identifier(spelling),
        not (titled or (is_identifier(spelling) and spelling.islower())),
        not spelling.islower(),
    )


def _guess_type(spellings: list[str], tally: Tally) -> str | None:
    scores = defaultdict[str, float](float)
    for spelling in spellings:
        for kind, weight in type_hints(spelling).items():
            scores[kind] = max(scores[kind], weight)
    if tally[Facet.ACTS].get(INTERNAL):  # what has an owner or a host is no person or setting, however it is spelt
        scores.update({kind: 0 for kind in ("person", TECHNOLOGY) if 0 < scores.get(kind, 0) < _DESCRIPTION})
    for facet, weight in ((Facet.DESCRIBED, _DESCRIPTION), (Facet.ACTS, _ROLE)):
        for kind, count in tally[facet].items():
            scores[kind] += weight * sqrt(count)
    for kind, count in tally[Facet.FAINT].items():
        if all(scores.get(other, 0) < _ENOUGH for other in (PARTY, UNCOMMON, "team", "person", TECHNOLOGY)):
            scores[kind] += _FAINT + min(count, 9) / 100
    system, internal, party, uncommon = (scores.pop(loose, 0.0) for loose in (SYSTEM, INTERNAL, PARTY, UNCOMMON))
    _spread_system(scores, system, internal, plain=not any(map(_is_house_style, spellings)))
    if all(text.isupper() and "_" in text for text in spellings):  # as tables and queues are written, but few programs
        scores["service"] -= _ROLE + _FAINT
    if party:
        scores["team"] += party + 0.3
        scores["organisation"] += party
        scores["person"] += party
    if uncommon:
        scores["person"] += _UNCOMMON_WORDS
    if tally[Facet.DECLARED] and any(map(is_identifier, spellings)):
        scores["service"] += _ENOUGH
    elif sum(tally[Facet.NAMED].values()) > 2 and any(
        re.fullmatch("[a-z]+(?:[-_][a-z]+)+", text) for text in spellings
    ):
        scores["service"] = max(scores["service"], _ENOUGH)  # several passages write it as a name
    ranked = sorted(scores, key=lambda kind: (-scores[kind], kind))
    if not ranked or scores[ranked[0]] < _ENOUGH:
        return None
    return _sense_for_plain_key(ranked, scores, tally)


def _is_house_style(spelling: str) -> bool:
    """Vendors have CamelCase names too, but none in kebab-case or snake_case."""

    is_camel_case = spelling.isalpha() and spelling[0].isupper()
    return is_identifier(spelling) and (not is_camel_case or any(type_hints(spelling).values()))


def _spread_system(scores: defaultdict[str, float], system: float, internal: float, *, plain: bool) -> None:
    if not system and not internal:
        return
    for kind in ("datastore", "topic"):
        scores[kind] += system + internal
    # A capitalised name that is only ever called, with no owner, host or calls of its own, is someone else's.
    outside = plain and not internal and not scores["service"]
    scores["service"] += system + internal + 0.1
    scores["external"] += system + (0.2 if outside else 0)
    if scores["host"]:
        scores["host"] += internal


def _sense_for_plain_key(ranked: list[str], scores: dict[str, float], tally: Tally) -> str:
    """Teams and places have keys of their own, so they yield the plain one to a well-attested namesake."""
    best = ranked[0]
    in_lower_case = any(spelling.islower() and " " not in spelling for spelling in tally[Facet.SPELLING])
    is_held = tally[Facet.ACTS].get(INTERNAL, 0) >= (1 if in_lower_case else 3)
    described = sum(tally[Facet.DESCRIBED].get(kind, 0) for kind in SYSTEM_TYPES)
    if best == "team" and (is_held or described >= (1 if in_lower_case or not tally[Facet.DECLARED] else 2)):
        return next((kind for kind in ranked if kind in SYSTEM_TYPES), best)
    if best == "place" and tally[Facet.ACTS].get("person") and scores["person"] >= _DESCRIPTION:
        return "person"
    if best == TECHNOLOGY and tally[Facet.DECLARED] and tally[Facet.ACTS].get(INTERNAL):
        return ranked[1]
    return best
