"""What the types alone suggest, or the verb alone, for a clause that no rule could read."""

from collections.abc import Iterator

from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._relations.statements import (
    HOSTS,
    PARTIES,
    RESOURCES,
    SERVICES,
    SYSTEMS,
    TEAMS,
    Event,
    Statement,
    dependency_predicate,
    entities,
    is_product,
    is_vendor,
    pairs,
)

_NOT_CURRENT = ("previous", "former", "old", "original", "future", "no")
_PLAIN_USES = {
    "depend": ("on", "depends_on"),
    "call": ("", "calls"),
    "read": ("from", "reads_from"),
    "write": ("to", "writes_to"),
}


def by_types(event: Event) -> Iterator[Statement]:
    if event.verb not in verbs.NO_BOND and not event.is_cover:
        yield from _placed(event)
        yield from _tended(event)
        yield from _used(event)


def by_verb(event: Event) -> Iterator[Statement]:
    """The reverse: "web-1 calls db-1" holds even though both names look like those of machines."""
    plain = _PLAIN_USES.get(event.verb)
    if plain is None or event.passive:
        return
    prep, predicate = plain
    users, targets = (
        entities((each for each in side if each.whole and each.named), SYSTEMS | HOSTS)
        for side in (event.subjects, [each for each in event.objects if each.prep == prep])
    )
    pair_up = pairs([user for user in users if not is_vendor(user)], predicate, targets)
    yield from (each for each in pair_up if HOSTS & {each.subject.type, each.object.type})


def _placed(event: Event) -> Iterator[Statement]:
    """A system and a host: "T minds X, on H", "X was given a corner of H", "X rehoused on H"."""
    there = (a for a in event.objects if a.prep in ("on", "onto", "in", "at") or (a.phrase.prep == "of" and not a.prep))
    hosts = [host for host in entities(there, HOSTS) if event.passive or not is_product(host)]
    if event.verb in verbs.USING and not event.subjects_of(PARTIES):
        return
    systems = event.subjects_of(SYSTEMS) or event.objects_of(SYSTEMS, "")
    if event.in_page and event.past and not (event.passive and event.verb in verbs.LAUNCHING | {"give", "build"}):
        return
    if not event.in_page and event.verb in verbs.UNRELATED:  # a note tells of what happened there, perhaps long ago
        return
    is_move = not event.in_page and event.verb.startswith("re") and event.verb[2:] in verbs.RUNNING | verbs.PLACING
    yield from pairs(systems, "runs_on", hosts, replaces=is_move, dated=is_move)


def _tended(event: Event) -> Iterator[Statement]:
    """A system and a team: "X is nursed along by T", "T watches over X"."""
    if event.verb in verbs.COPULAS and event.says({"owner"}) and not event.past and not event.says(_NOT_CURRENT):
        named = [a for a in event.subjects + event.objects if a.named and a.prep not in ("instead", "from")]
        if len(owners := entities(named, PARTIES)) == 1:  # "New owner for X: T"
            yield from pairs(owners, "owns", entities(named, SYSTEMS))
    is_other = verbs.USING.keys() | verbs.SENDING | verbs.UNRELATED | verbs.NOT_OWNING | verbs.HUMAN_VERBS
    if not event.in_page or event.clause.tense not in ("VBZ", "VBP") or event.verb in is_other | verbs.CONSUMING:
        return
    if event.passive:
        yield from pairs(event.objects_of(TEAMS, "by"), "owns", event.subjects_of(SYSTEMS))
    else:
        yield from pairs(event.subjects_of(TEAMS), "owns", event.objects_of(SYSTEMS, "after", "over", "for"))


def _used(event: Event) -> Iterator[Statement]:
    """A service and another system: "X looks for the load in Y", "X says so on Y"."""
    if event.clause.tense != "VBZ" or event.passive or event.verb in verbs.COPULAS | verbs.RUNNING:
        return
    for target in event.objects:
        preps = ("in", "into", "on", "onto", "at", "from", "through", "via")
        is_reached = target.prep in (preps if target.entity.type in RESOURCES else preps[-3:])
        if is_reached and target.whole and target.entity.type in SYSTEMS and not is_product(target.entity):
            predicate = dependency_predicate("", target.prep, target.entity)
            yield from pairs(event.subjects_of(SERVICES), predicate, [target.entity])
