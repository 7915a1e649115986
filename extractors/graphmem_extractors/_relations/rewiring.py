"""Changes to what a system depends on: switches, replacements, removals and retirements."""

import re
from collections.abc import Iterator

from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._records import Referent
from graphmem_extractors._relations.statements import (
    ANYTHING,
    HOSTS,
    PARTIES,
    RESOURCES,
    SERVICES,
    SOURCE,
    SYSTEMS,
    TEAMS,
    Event,
    Statement,
    entities,
    is_product,
    pairs,
)

_END_OF_LIFE = re.compile(
    r"pulled the plug|(?:taken|took) .*out of (?:service|use)|is no more ?(?:[.,!]|$)"
    r"|(?:laid|put) .*(?:to rest|to pasture)|reached (?:its |the )?end of (?:its )?life"
    r"|ceased (?:to operate|operation|to exist)"
)


def _users(event: Event, besides: list[Referent]) -> list[Referent]:
    """The services whose dependency a clause changes: in it, or near it, or under discussion."""
    own = [*event.subjects, *(a for a in event.objects if a.prep in ("", "in", "for", "within", "on", "as"))]
    for candidates in (entities(own, SERVICES), event.nearby, event.actors):
        if found := [entity for entity in candidates if entity.type == "service" and entity not in besides]:
            return found
    return []


def switch(event: Event) -> Iterator[Statement]:
    if event.verb == "be" or (event.verb in ("do", "finish") and event.passive and not event.in_page):
        old = event.objects_of(SYSTEMS, "off" if event.verb == "be" else "with")  # "X is done with Y"
        yield from pairs(event.subjects_of(SERVICES), "depends_on", old, ended=True)
    elif event.verb in verbs.SURELY_MOVING and not event.is_routine:
        old = event.objects_of(SYSTEMS, *SOURCE, "instead")
        new = event.objects_of(SYSTEMS, "to", "onto", "into", "at", *(["on"] if old else []))
        users = _users(event, old + new)
        yield from pairs(users, "depends_on", old, ended=True)
        yield from pairs(users, "depends_on", [target for target in new if not is_product(target)])


def wiring(event: Event) -> Iterator[Statement]:
    """As in "we hooked X up to Y" and "we took Y out of X"."""
    if event.subjects_of(SYSTEMS) or event.in_page:
        return
    if event.verb in verbs.WIRING:
        targets = event.objects_of(SYSTEMS, "to", "at", "into", "with")
        yield from pairs(event.objects_of(SERVICES, ""), "depends_on", targets)
    elif event.verb == "add":
        callers = event.objects_of(SERVICES, "from") if event.says(verbs.LINK_NOUNS) else []
        yield from pairs(callers, "depends_on", event.objects_of(SYSTEMS, "to"))
        yield from pairs(event.objects_of(SERVICES, "to", "front"), "depends_on", event.objects_of(RESOURCES, ""))
    elif event.verb in ("take", "pull", "rip") and event.past:
        yield from pairs(event.objects_of(SERVICES, "from"), "depends_on", event.objects_of(RESOURCES, ""), ended=True)


def replacement(event: Event) -> Iterator[Statement]:
    if event.verb == "take over" and (old := event.objects_of(SYSTEMS, "from")) and (new := event.subjects_of(SYSTEMS)):
        yield from pairs(_users(event, old + new), "depends_on", old, ended=True)
        yield from pairs(_users(event, old + new), "depends_on", new)
    if event.verb not in verbs.REPLACING:
        return
    succeeds = event.verb in ("replace", "supersede", "displace")
    for types, predicate in ((SYSTEMS, "depends_on"), (HOSTS, "runs_on"), (PARTIES, "owns")):
        old = event.subjects_of(types) if event.passive else event.objects_of(types, "")
        new = event.objects_of(types, "with", "by", "to", *([] if succeeds else ["for"]))
        if not new and succeeds and not event.passive:
            new = event.subjects_of(types)
        if not (old and new):
            continue
        users = _users(event, old + new) or [e for e in entities(event.objects, SYSTEMS) if e not in old + new]
        if predicate != "owns":
            yield from pairs(users, predicate, old, ended=True)
            yield from pairs(users, predicate, new)
        elif event.says(verbs.OWNING_WORDS):
            yield from pairs(new, predicate, users)


def lapse(event: Event) -> Iterator[Statement]:
    """As in "the Acme contract has ended"."""
    if event.verb in verbs.LAPSING and event.clause.tag in ("VBD", "VBN") and event.says(verbs.CONTRACTS):
        vendors = entities(event.subjects + event.objects, frozenset({"external"}))
        yield from pairs([ANYTHING], "depends_on", vendors[:1], ended=True)


def removal(event: Event) -> Iterator[Statement]:
    """As in "X dropped Y", "removed the Y call from X" and "Y is out"."""
    about_link = event.says(verbs.LINK_NOUNS)
    is_out = event.verb == "be" and event.says({"out"}) and not event.clause.objects and event.subjects_of(RESOURCES)
    removes = event.verb in verbs.DROPPING or (
        about_link and (event.verb in verbs.RETIRING | verbs.LAPSING | {"break", "revoke"} or _is_gone(event))
    )
    deposits = event.objects_of(
        RESOURCES, "into", "onto", "in", *(["to"] if event.verb == "cut" else [])
    )  # "drops the file into Y"
    if not (removes or is_out) or event.is_routine or deposits or event.has_other_object:
        return
    arguments = [argument for argument in event.subjects + event.objects if argument.entity.type in SYSTEMS]
    marked = (a for a in arguments if a.prep == "from" or (a in event.subjects and not event.passive))
    user = (entities(marked, SERVICES) or entities(arguments, SERVICES) or _users(event, []))[:1]
    lost = [a.entity for a in arguments if a.entity not in user and (a.whole or about_link)]
    if event.says({"favour", "favor"}) or any(argument.prep == "for" for argument in arguments):
        lost = [entity for entity in lost if entity not in event.objects_of(SYSTEMS, "to", "for")]
    if not lost and any(phrase.noun in verbs.LINK_NOUNS for phrase in event.clause.subjects):
        lost = [entity for entity in event.nearby if entity.type in SYSTEMS and entity not in user][:1]
    if not user and event.verb in ("drop", "ditch") and any(p.head.word == "we" for p in event.clause.subjects):
        user, lost = [ANYTHING], [entity for entity in lost if entity.type == "external"]  # "We dropped Acme."
    yield from pairs(user, "depends_on", lost, ended=True)
    if about_link or event.verb in verbs.PARTING:  # which of two services needed the other is often not said
        yield from pairs([entity for entity in lost if entity.type == "service"], "depends_on", user, ended=True)


def _is_gone(event: Event) -> bool:
    has_gone = event.verb == "go" and event.past and not event.in_page and event.says({"link", "dependency"})
    has_gone = has_gone or (event.verb in ("be", "go") and event.says(verbs.GONE))
    return has_gone and not event.says({"live", "production"})


def retirement(event: Event) -> Iterator[Statement]:
    clause = event.clause
    is_removed = event.verb == "remove" and event.passive and not clause.objects and not event.in_page
    is_done = (event.verb in verbs.RETIRING or is_removed) and (
        clause.tag in ("VBN", "VBD") or clause.tense in ("", "MD", "VBD")
    )
    if event.verb in ("fold", "merge") and event.passive and not event.in_page and event.objects_of(SYSTEMS, "into"):
        yield from pairs(event.subjects_of(SYSTEMS), "*", [ANYTHING], ended=True)
    if (
        not event.in_page
        and _END_OF_LIFE.search(" ".join(t.word for t in clause.tokens[clause.begin : clause.end]))
        and not event.says(verbs.BRIEFLY)
    ):
        things = event.objects_of(SYSTEMS | HOSTS, "", "on") or event.subjects_of(SYSTEMS | HOSTS)
        yield from pairs(things, "*", [ANYTHING], ended=True)
    if not (is_done or _is_gone(event)) or event.says(verbs.LINK_NOUNS | verbs.BRIEFLY):
        return
    if event.in_page and event.verb not in ("decommission", "retire", "sunset"):  # runbooks shut things down daily
        return
    has_object = (
        not event.passive
        and not _is_gone(event)
        and any(not phrase.prep and clause.tokens[phrase.start - 1].word != "," for phrase in clause.objects[:1])
    )
    arguments = [a for a in event.objects if not a.prep] if has_object else event.subjects
    meant = (
        a for a in arguments if a.whole and a.phrase.head.tag != "NNS" and (a.named or a.phrase.determiner != "its")
    )
    gone = entities(meant, SYSTEMS | HOSTS | TEAMS)
    if not (gone or has_object or clause.subjects or clause.parent or clause.antecedent or event.in_page):
        gone = event.actors  # "Goodbye to X. Switched off this morning."
    if not event.objects_of(SYSTEMS | HOSTS, "on", "from", "in", "for"):
        yield from pairs(gone, "*", [ANYTHING], ended=True)
    yield from pairs(gone, "runs_on", event.objects_of(HOSTS, "on", "from", "in"), ended=True)
    yield from pairs(event.objects_of(SERVICES, "from", "in", "for"), "depends_on", gone, ended=True)
