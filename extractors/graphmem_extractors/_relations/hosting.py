"""Where a system runs, and moves between hosts."""

from collections.abc import Iterator

from graphmem_extractors._lexicon import grammar
from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._records import Referent
from graphmem_extractors._relations.statements import (
    GOAL,
    HOSTS,
    SOURCE,
    SYSTEMS,
    Event,
    Statement,
    entities,
    is_product,
    pairs,
)

_WHERE = ("on", "in", "at", "onto", "to", "from", "across", "inside", "within", "into", "under", "upon", "between")
_NOT_PLACING = verbs.UNRELATED - {"be", "deploy", "remain", "start", "release"}


def hosting(event: Event) -> Iterator[Statement]:
    if event.past and (event.verb not in verbs.LAUNCHING or (event.in_page and event.verb == "start")):
        return
    is_move = event.is_new_state or (event.says({"home"}) and not event.says(grammar.ALSO) and not event.in_page)
    if event.verb not in _NOT_PLACING and (hosts := _hosts(event)):
        yield from pairs(_placed(event), "runs_on", hosts, replaces=is_move)
        yield from pairs(event.objects_of(SYSTEMS, "with") if event.verb == "share" else [], "runs_on", hosts)
    if event.verb in verbs.HOSTING or event.is_fragment or (event.verb == "be" and event.says({"home"})):
        tenants = event.objects_of(SYSTEMS, "", "to", "of") or event.listed_after_colon()
        yield from pairs(tenants, "runs_on", event.subjects_of(HOSTS), replaces=is_move)


def _hosts(event: Event) -> list[Referent]:
    verb = event.verb
    if verb in verbs.USING and verb not in verbs.RUNNING and not event.passive and verb not in verbs.PLACING:
        # In "reads the cache on blue-1" it is the cache that is there.
        phrases = {argument.phrase for argument in event.objects}
        own = (a for a in event.objects if a.whole and a.prep == "on" and a.phrase.first.before not in phrases)
        return entities(own, HOSTS)
    is_direct = event.is_fragment or verb in ("share", "occupy", "inhabit")
    preps = (*_WHERE, *(["by"] if verb in verbs.HOSTING else []), *([""] if is_direct else []))
    return [host for host in event.objects_of(HOSTS, *preps) if not is_product(host) or verb in ("run", "host")]


def _placed(event: Event) -> list[Referent]:
    verb, direct = event.verb, event.objects_of(SYSTEMS, "")
    if verb == "deploy" and not event.passive and any(not phrase.prep for phrase in event.clause.objects):
        return direct
    if direct and not event.subjects_of(SYSTEMS) and (verb in verbs.RUNNING or verb in verbs.PLACING):
        return direct
    if found := event.implied_systems():
        return found
    # "Three replicas run on blue-1", "Its home is on blue-1"
    says_where = verb in verbs.RUNNING or (event.is_routine and bool(event.objects_of(HOSTS, "on")))
    return (entities(event.subjects, SYSTEMS) or event.actors) if says_where and not event.has_named_subject else []


def relocation(event: Event) -> Iterator[Statement]:
    verb = event.verb
    if verb in verbs.MOVING or verb in verbs.DROPPING or verb in ("take", "pull", "bring", "come", "put"):
        if event.is_routine and verb in ("go", "fail", "pass", "point"):
            return
        old = event.objects_of(HOSTS, *SOURCE)
        is_return = verb == "put" and event.says({"back"})
        new = event.objects_of(HOSTS, *GOAL, *(["on"] if verb in verbs.SURELY_MOVING or is_return else []))
    elif verb in verbs.LEAVING or verb == "vacate":
        old, new = event.objects_of(HOSTS, ""), event.objects_of(HOSTS, "for", "to")
    else:
        old, new = event.objects_of(HOSTS, "off") if verb == "be" else [], []
        new = event.objects_of(HOSTS, "on", "onto") if old else []
    things = event.moved_systems()
    yield from pairs(things, "runs_on", old, ended=True)
    yield from pairs(things, "runs_on", new, replaces=not event.says(grammar.ALSO - {"both"}))
