"""Moves, hand-overs, replacements and retirements, which end facts and begin others."""

from collections.abc import Iterator
from dataclasses import replace

from graphmem_extractors._lexicon import grammar
from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._records import Referent
from graphmem_extractors._relations.holdings import implied_systems, is_cover, pairs
from graphmem_extractors._relations.statements import (
    ANYTHING,
    HOSTS,
    PARTIES,
    PEOPLE,
    RESOURCES,
    SERVICES,
    SYSTEMS,
    TEAMS,
    Event,
    Statement,
    is_product,
)
from graphmem_extractors._text.mood import is_past

_SOURCE = ("from", "off")
_GOAL = ("to", "onto", "into", "under")


def changes(event: Event) -> list[Statement]:
    if _goes_between_likes(event):
        objects = [argument for argument in event.objects if argument.prep or event.verb != "follow"]
        event = replace(event, clause=replace(event.clause, verb="move"), objects=objects)
    rules = (_handover, _relocation, _switch, _wiring, _replacement, _removal, _retirement, _staff_change)
    return [statement._replace(dated=True) for rule in rules for statement in rule(event)]


def _goes_between_likes(event: Event) -> bool:
    """Whatever the verb, news of something going from one host or team to another is a move."""
    if event.clause.at < 0 and len([a for a in event.objects if a.entity.type in PARTIES]) == 2:  # "X: owner A -> B"
        return bool(event.objects_of(PARTIES, "to"))
    if event.verb == "follow" and event.objects_of(HOSTS | PARTIES, "to"):
        return True
    if event.in_page or event.verb in verbs.USING or event.verb in verbs.UNRELATED - {"be"} or event.verb in verbs.MOVING:
        return False
    return any(event.objects_of(types, *_SOURCE) and event.objects_of(types, *_GOAL) for types in (HOSTS, PARTIES))


def _moved(event: Event) -> list[Referent]:
    """The systems that a verb of motion moves: its objects, or else its subjects."""
    fronted = event.objects_of(SYSTEMS, "") or [a.entity for a in event.objects if a.entity.type in SYSTEMS and not a.prep and a.phrase.noun in verbs.DEPLOYING]
    return fronted or implied_systems(event)


def _handover(event: Event) -> Iterator[Statement]:
    verb, givers = event.verb, event.subjects_of(PARTIES)
    if is_cover(event):
        return
    things = _moved(event) or event.objects_of(SYSTEMS, "for") * bool(event.clause.words & verbs.OWNING_WORDS)
    if verb in verbs.TAKING:
        takers = event.objects_of(PARTIES, "by") if event.clause.passive else givers
        if verb in ("take", "get", "receive", "assume") and any(a.entity.type in RESOURCES | HOSTS and a.prep for a in event.objects):
            return
        if not event.clause.words & {"down", "offline", "out", "look"}:
            yield from pairs(takers, "owns", things)
            yield from pairs(event.objects_of(PARTIES, *_SOURCE) if takers else [], "owns", things, ended=True)
    elif verb in verbs.MOVING or verb in ("come", "land"):
        takers = event.objects_of(PARTIES, *_GOAL) or event.objects_of(PARTIES, "") * (verb in ("give", "hand"))
        if event.in_page and event.clause.tense in ("VBZ", "VBP") and verb in verbs.SENDING:
            return
        yield from pairs(takers, "owns", things)
        yield from pairs(event.objects_of(PARTIES, *_SOURCE), "owns", things, ended=True)
    elif verb in verbs.GIVING_UP:
        yield from pairs(givers, "owns", event.objects_of(SYSTEMS, ""), ended=True)
        yield from pairs(event.objects_of(PARTIES, "to"), "owns", event.objects_of(SYSTEMS, ""))


def _relocation(event: Event) -> Iterator[Statement]:
    verb, things = event.verb, _moved(event)
    sources = event.objects_of(HOSTS, *_SOURCE)
    if verb in verbs.MOVING or verb in verbs.DROPPING or verb in ("take", "pull", "bring", "come", "put"):
        goals = event.objects_of(HOSTS, *_GOAL, *(("on",) if verb in verbs.SURELY_MOVING else ()))
        if event.in_page and event.clause.tense in ("VBZ", "VBP") and verb in ("go", "fail", "pass", "point"):
            return
        yield from pairs(things, "runs_on", sources, ended=True)
        yield from pairs(things, "runs_on", goals, replaces=not event.clause.words & (grammar.ALSO - {"both"}))
    elif verb == "be":
        yield from pairs(things, "runs_on", event.objects_of(HOSTS, "off"), ended=True)
    elif verb in verbs.LEAVING or verb == "vacate":
        yield from pairs(event.subjects_of(SYSTEMS), "runs_on", event.objects_of(HOSTS, ""), ended=True)
        yield from pairs(event.subjects_of(SYSTEMS), "runs_on", event.objects_of(HOSTS, "for"), replaces=True)


def _users(event: Event, besides: list[Referent]) -> list[Referent]:
    """The services whose dependency a clause changes."""
    arguments = [*event.subjects, *(a for a in event.objects if a.prep in ("", "in", "for", "within", "on", "as"))]
    found = [a.entity for a in arguments if a.entity.type == "service" and a.entity not in besides]
    found = found or [entity for entity in event.nearby if entity.type == "service" and entity not in besides]
    return found or [actor for actor in event.actors if actor.type == "service" and actor not in besides]


def _switch(event: Event) -> Iterator[Statement]:
    sources = event.objects_of(SYSTEMS, *_SOURCE)
    if event.verb == "be":
        sources = event.objects_of(SYSTEMS, "off")
        yield from pairs(event.subjects_of(SERVICES), "depends_on", sources, ended=True)
    if event.verb not in verbs.SURELY_MOVING or (event.in_page and event.clause.tense in ("VBZ", "VBP") and event.clause.tag != "VBN"):
        return
    goals = event.objects_of(SYSTEMS, "to", "onto", "into", "at", "on" if sources else "to")
    users = _users(event, sources + goals)
    yield from pairs(users, "depends_on", sources, ended=True)
    yield from pairs(users, "depends_on", [goal for goal in goals if not is_product(goal)])


def _wiring(event: Event) -> Iterator[Statement]:
    """"We hooked X up to Y", "we took Y out of X"."""
    if event.subjects_of(SYSTEMS) or event.in_page:
        return
    if event.verb in verbs.WIRING:
        yield from pairs(event.objects_of(SERVICES, ""), "depends_on", event.objects_of(SYSTEMS, "to", "at", "into", "with"))
    elif event.verb == "add":
        yield from pairs(event.objects_of(SERVICES, "to", "front"), "depends_on", event.objects_of(RESOURCES, ""))
    elif event.verb in ("take", "pull", "rip") and is_past(event.clause):
        yield from pairs(event.objects_of(SERVICES, "from"), "depends_on", event.objects_of(RESOURCES, ""), ended=True)


def _replacement(event: Event) -> Iterator[Statement]:
    if event.verb not in verbs.REPLACING:
        return
    for types, predicate in ((SYSTEMS, "depends_on"), (HOSTS, "runs_on"), (PARTIES, "owns")):
        new = event.objects_of(types, "with", "by", "to") or event.objects_of(types, "for") * (event.verb not in ("replace", "supersede"))
        old = event.subjects_of(types) if event.clause.passive else event.objects_of(types, "")
        if not new and event.verb in ("replace", "supersede", "displace") and not event.clause.passive:
            new = event.subjects_of(types)
        if not (old and new):
            continue
        users = _users(event, old + new) or [a.entity for a in event.objects if a.entity.type in SYSTEMS and a.entity not in old + new]
        if predicate == "owns":
            yield from pairs(new, predicate, users if event.clause.words & verbs.OWNING_WORDS else [])
        else:
            yield from pairs(users, predicate, old, ended=True)
            yield from pairs(users, predicate, new)


def _removal(event: Event) -> Iterator[Statement]:
    """"X dropped its dependency on Y", "removed the Y call from X"."""
    clause = event.clause
    if event.verb in verbs.LAPSING and clause.tag in ("VBD", "VBN") and clause.words & verbs.CONTRACTS:
        vendors = [a.entity for a in event.subjects + event.objects if a.entity.type == "external"]
        yield from pairs([ANYTHING], "depends_on", vendors[:1], ended=True)
    is_gone = event.verb in ("be", "go") and bool(clause.words & verbs.GONE)
    is_out = event.verb == "be" and "out" in clause.words and not clause.objects and bool(event.subjects_of(RESOURCES))
    if not (event.verb in verbs.DROPPING or event.verb in verbs.RETIRING or is_gone or is_out):
        return
    if event.in_page and clause.tense in ("VBZ", "VBP") and clause.tag != "VBN":
        return
    arguments = [a for a in event.subjects + event.objects if a.entity.type in SYSTEMS]
    if any(a.prep in ("into", "onto", "in") and a.entity.type in RESOURCES for a in arguments):
        return
    holders = [a.entity for a in arguments if a.entity.type == "service" and (a in event.subjects and not clause.passive or a.prep == "from")]
    holders = holders or [a.entity for a in arguments if a.entity.type == "service"][:1] or event.actors
    if event.verb in verbs.DROPPING or clause.words & verbs.LINK_NOUNS or is_out:
        lost = [a.entity for a in arguments if a.entity not in holders[:1] and (a.whole or clause.words & verbs.LINK_NOUNS)]
        if not lost and any(phrase.noun in verbs.LINK_NOUNS for phrase in clause.subjects):
            lost = [entity for entity in event.nearby if entity.type in SYSTEMS and entity not in holders[:1]][:1]
        yield from pairs(holders[:1], "depends_on", lost, ended=True)


def _retirement(event: Event) -> Iterator[Statement]:
    clause = event.clause
    is_gone = event.verb in ("be", "go") and bool(clause.words & verbs.GONE)
    if not (is_gone or event.verb in verbs.RETIRING) or clause.words & (verbs.LINK_NOUNS | verbs.BRIEFLY):
        return
    is_done = is_past(clause) or clause.tag in ("VBN", "VBD") or not clause.tense or clause.tense == "MD" or is_gone
    if not is_done or (event.in_page and event.verb not in ("decommission", "retire", "sunset")):
        return
    types = SYSTEMS | HOSTS | TEAMS
    gone = [a for a in event.objects if not a.prep] or (event.subjects if clause.passive or not clause.objects or is_gone or clause.objects[0].prep else [])
    for argument in gone:
        if argument.whole and argument.entity.type in types and (argument.named or argument.phrase.noun == "it") and argument.phrase.head.tag != "NNS":
            if not event.objects_of(SYSTEMS | HOSTS, "on", "from", "in", "for"):
                yield Statement(argument.entity, "*", ANYTHING, ended=True)
            yield from pairs([argument.entity], "runs_on", event.objects_of(HOSTS, "on", "from", "in"), ended=True)
            yield from pairs(event.objects_of(SERVICES, "from", "in", "for"), "depends_on", [argument.entity], ended=True)


def _staff_change(event: Event) -> Iterator[Statement]:
    verb, clause = event.verb, event.clause
    if "last day" in " ".join(token.word for token in clause.tokens) and verb == "be":
        leavers = [a.entity for a in event.subjects + event.objects if a.entity.type == "person"]
        yield from pairs(leavers[:1], "member_of", event.objects_of(TEAMS, "on", "in", "with") or [ANYTHING], ended=True)
    people = event.subjects_of(PEOPLE) or event.objects_of(PEOPLE, "")
    if not people or is_cover(event) or event.objects_of(SYSTEMS, ""):
        return
    joined: list[Referent] = []
    left = event.objects_of(TEAMS, *_SOURCE)
    if verb in verbs.JOINING:
        joined = event.objects_of(TEAMS, "", "to", "in", "on", "with", "into") or event.subjects_of(TEAMS)
    elif verb in verbs.MOVING or verb == "come":
        joined = event.objects_of(TEAMS, *_GOAL) if verb not in ("give", "hand", "pass", "point", "assign") else []
    elif verb in verbs.LEAVING:
        left, joined = left + event.objects_of(TEAMS, ""), event.objects_of(TEAMS, "for")
        direct = [phrase for phrase in clause.objects if not phrase.prep and phrase.start > clause.at]
        if not left and all(p.noun in verbs.EMPLOYERS or p.head.shape for p in direct):
            yield from pairs(event.subjects_of(PEOPLE), "member_of", [ANYTHING], ended=True)
            yield from pairs(event.subjects_of(PEOPLE), "works_for", [ANYTHING], ended=True)
    else:
        return
    yield from pairs(people, "member_of", left, ended=True)
    yield from pairs(people, "member_of", joined, replaces=not event.in_page and not clause.words & grammar.ALSO)
