"""The votes that a reading, a stated claim or an alias casts about names."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum

from graphmem_extractors._keys import name_key
from graphmem_extractors._kinds import suggested_type
from graphmem_extractors._records import LOCAL, ExtractedClaim, Findings, FoundName, Vote
from graphmem_extractors._vocabulary import PHRASE_TYPE, UNKNOWN_TYPE, Vocabulary


class Facet(StrEnum):
    SPELLING = "spelling"
    ODDS = "odds"  # of its being a name, in tenths, from each passage
    NAMED = "named"  # it is what an alias stands for
    TYPE = "type"
    ACTS = "acts as"  # it takes part in a claim, and not as a team or a place
    ALIAS = "alias"  # the key that a text says it stands for
    SHORT = "short"  # a key that it could abbreviate
    READ = "read"  # given by a language model, with the key that it stands for if any
    STATED = "stated"  # given outright by a caller, with its type if any
    MANUAL = "manual"  # a user's alias; an empty value pins it as no alias


UNTRUSTED = "?"  # before a facet
# Where a name is a system or a person, a team or a place of the same name is another entity, keyed "name#team".
SPLIT_TYPES = ("team", "place")
GENERIC_TAIL = re.compile(r"(?i)(?<=\w) (?:service|server|component|cluster|instance|app|application|database)s?$")

_VOTES_FROM, _SURE_CLAIM = 0.2, 0.7
_IN_A_CLAIM = 2  # times the odds of being a name
_BUILT_IN = Vocabulary()


def found_votes(findings: Findings) -> list[Vote]:
    """A passage counts once for each thing that it says, however often it repeats itself."""
    kinds = {number: name.type for number, name in enumerate(findings.names)}
    acting = set()
    for claim in (claim for claim in findings.claims if claim.confidence >= _SURE_CLAIM):
        for number, side in ((claim.subject, 0), (claim.object, 1)):
            kinds[number] = type_in_role(findings.names[number], claim.predicate, side) or kinds[number]
            acting.add(number)
    votes: dict[tuple[str, str, str], int] = {}
    for number in apart(findings.names, [name.score for name in findings.names], _VOTES_FROM):
        name = findings.names[number]._replace(type=kinds[number])
        for vote in _name_votes(name, acts=number in acting, is_read=findings.reader != LOCAL):
            votes[vote[:3]] = max(vote.weight, votes.get(vote[:3], 0))
    for alias, of in findings.aliases:
        if name_key(alias) != name_key(of):
            facet = Facet.ALIAS if findings.reader == LOCAL else Facet.READ
            votes |= {(name_key(alias), facet, name_key(of)): 1, (name_key(alias), Facet.SPELLING, alias): 1}
            votes |= {(name_key(of), Facet.SPELLING, of): 1, (name_key(of), Facet.NAMED, ""): 1}
    return [Vote(*ballot, weight) for ballot, weight in sorted(votes.items()) if ballot[0]]


def type_in_role(name: FoundName, predicate: str, side: int) -> str | None:
    """A team or a place, where only one can be on this side of the predicate."""
    known = _BUILT_IN.get(predicate)
    fitting = (known.subject_types, known.object_types)[side]
    return fitting[0] if fitting and fitting[0] in SPLIT_TYPES and name.type not in fitting else None


def apart(names: Sequence[FoundName], scores: Sequence[float], least: float) -> Iterator[int]:
    """The best of each set of names that overlap."""
    taken: set[int] = set()
    for number in sorted(range(len(names)), key=lambda n: (-scores[n], names[n].first - names[n].last)):
        name = names[number]
        places = range(name.first, name.last + 1) if name.last else ()
        if scores[number] >= least and name.type != PHRASE_TYPE and taken.isdisjoint(places):
            taken.update(places)
            yield number


def _name_votes(name: FoundName, *, acts: bool, is_read: bool) -> Iterator[Vote]:
    key, tenths = name_key(name.spelling), round(10 * name.score)
    yield Vote(key, Facet.ODDS, "", round(10 * (_IN_A_CLAIM if acts else 1) * name.score / max(1 - name.score, 0.001)))
    yield from _spelt(name.spelling, name.type if name.score >= 0.5 else "", acts=acts and name.score >= 0.5)
    if name.type not in ("", UNKNOWN_TYPE):
        yield Vote(key, Facet.TYPE, name.type, 10 * tenths if is_read else tenths)
    if is_read:
        yield Vote(key, Facet.READ, "", 1)


def _spelt(spelling: str, kind: str, *, acts: bool) -> Iterator[Vote]:
    key = name_key(spelling)
    yield Vote(key, Facet.SPELLING, spelling, 1)
    yield from (Vote(form, Facet.SHORT, key, 1) for form in sorted(_short_forms(spelling, kind)))
    if kind in SPLIT_TYPES:
        yield Vote(f"{key}#{kind}", Facet.SPELLING, spelling, 1)
    elif acts:
        yield Vote(key, Facet.ACTS, "", 1)


def _short_forms(spelling: str, kind: str) -> set[str]:
    """Keys by which people may refer to the name: "Ana", "CRS", "Shelf" for the "Shelf Service"."""
    words = [word for word in spelling.split() if word not in ("and", "of", "the", "&")]
    if not kind or not 2 <= len(words) <= 4:
        return set()
    if kind == "person":
        return {name_key(words[0]), name_key(words[-1])}
    forms = {GENERIC_TAIL.sub("", spelling)}
    forms |= {"".join(word[0] for word in words)} if len(words) > 2 and all(w[0].isupper() for w in words) else set()
    return {name_key(form) for form in forms} - {name_key(spelling)}


def stated_type(spelling: str, kind: str | None, predicate: str, side: int) -> str:
    """Without a type, what a built-in predicate and the spelling suggest."""
    known = _BUILT_IN.get(predicate)
    fitting, suggested = (known.subject_types, known.object_types)[side], suggested_type(spelling)
    if kind or not fitting:
        return kind or ""
    is_telling = len(fitting) <= 3 and predicate != "owns"
    return suggested if suggested and suggested in fitting else fitting[0] if is_telling else ""


def stated_votes(claims: Sequence[ExtractedClaim]) -> list[Vote]:
    votes = []
    for claim in claims:
        for side, (spelling, kind) in enumerate(
            ((claim.subject, claim.subject_type), (claim.object, claim.object_type))
        ):
            if key := name_key(spelling):
                likely = stated_type(spelling, kind, claim.predicate, side)
                is_untyped_party = not likely and claim.predicate == "owns" and side == 0
                votes += [*_spelt(spelling, likely, acts=not is_untyped_party), Vote(key, Facet.STATED, kind or "", 1)]
                votes += [Vote(key, Facet.TYPE, likely, 10)] if likely else []
                votes += [Vote(key, Facet.TYPE, "team", 3), *_spelt(spelling, "team", acts=False)] * is_untyped_party
    return votes


def alias_votes(spelling: str, of: str | None) -> list[Vote]:
    key, target = name_key(spelling), name_key(of) if of else ""
    votes = [Vote(key, Facet.SPELLING, spelling, 1), Vote(key, Facet.MANUAL, "" if target == key else target, 1)]
    return [*votes, Vote(target, Facet.SPELLING, of, 1), Vote(target, Facet.NAMED, "", 1)] if of else votes


def untrusted(votes: Iterable[Vote]) -> list[Vote]:
    """Such votes count only for a name that no trusted text knows, and never join two names."""
    kept = (vote for vote in votes if vote.facet not in (Facet.ALIAS, Facet.SHORT))
    return [Vote(key, UNTRUSTED + facet, "" if facet == Facet.READ else value, n) for key, facet, value, n in kept]
