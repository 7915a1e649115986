"""Which rules read an event, and what its mood makes of their statements."""

from collections.abc import Iterator
from dataclasses import replace

from graphmem_extractors._lexicon import grammar
from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._records import Passage
from graphmem_extractors._relations import rewiring
from graphmem_extractors._relations.custom import custom
from graphmem_extractors._relations.dependencies import dependencies
from graphmem_extractors._relations.fallback import by_types, by_verb
from graphmem_extractors._relations.hosting import hosting, relocation
from graphmem_extractors._relations.incidents import causes
from graphmem_extractors._relations.membership import membership, staff_change
from graphmem_extractors._relations.nominals import role_nouns
from graphmem_extractors._relations.ownership import handover, ownership
from graphmem_extractors._relations.people import personal
from graphmem_extractors._relations.scene import Scene
from graphmem_extractors._relations.statements import (
    ANYTHING,
    GOAL,
    HOSTS,
    PARTIES,
    PEOPLE,
    SOURCE,
    SYSTEMS,
    Event,
    Statement,
    pairs,
)
from graphmem_extractors._text.mood import Mood
from graphmem_extractors._text.register import Register
from graphmem_extractors._vocabulary import Vocabulary

_CHANGES = (
    handover,
    relocation,
    staff_change,
    rewiring.switch,
    rewiring.wiring,
    rewiring.replacement,
    rewiring.lapse,
    rewiring.removal,
    rewiring.retirement,
)


def statements(event: Event, scene: Scene, passage: Passage, vocabulary: Vocabulary) -> list[Statement]:
    if event.mood is Mood.UNREAL or not (event.subjects or event.objects):
        return []
    if event.mood in (Mood.FACT, Mood.FUTURE):
        found = list(custom(event, vocabulary)) or _changes(event) or list(_states(event, scene, passage))
        if not found and scene.register is not Register.GUIDE:
            found = list(by_types(event))
        return [*found, *_displaced(event, found, vocabulary)]
    if event.mood is Mood.DENIED and (event.in_page or event.verb not in grammar.PLAINLY_DENIED):
        return []
    found = [*(list(custom(event, vocabulary)) or _states(event, scene, passage)), *_by_nobody(event)]
    return [statement._replace(ended=True, replaces=False) for statement in found]


def _states(event: Event, scene: Scene, passage: Passage) -> Iterator[Statement]:
    yield from list(dependencies(event)) or by_verb(event)
    yield from ownership(event)
    yield from hosting(event)
    yield from membership(event, scene)
    yield from role_nouns(event, scene)
    yield from personal(event, scene)
    yield from causes(event, scene, passage)


def _changes(event: Event) -> list[Statement]:
    if _is_a_move(event):
        objects = [argument for argument in event.objects if argument.prep or event.verb != "follow"]
        event = replace(event, clause=replace(event.clause, verb="move"), objects=objects)
    return [statement._replace(dated=True) for rule in _CHANGES for statement in rule(event)]


def _is_a_move(event: Event) -> bool:
    """Whatever the verb, news of something going from one host or team to another is a move."""
    if event.is_fragment and not event.in_page:  # "X: blue-1 -> blue-2", "Ana -> Billing"
        return bool(event.objects_of(PARTIES | HOSTS, "to")) and not event.subjects_of(PARTIES - PEOPLE | HOSTS)
    if event.verb == "follow":
        return bool(event.objects_of(HOSTS | PARTIES, "to"))
    if event.in_page or event.verb in verbs.USING or event.verb in (verbs.UNRELATED | verbs.MOVING) - {"be"}:
        return False
    return any(event.objects_of(types, *SOURCE) and event.objects_of(types, *GOAL) for types in (HOSTS, PARTIES))


def _displaced(event: Event, found: list[Statement], vocabulary: Vocabulary) -> Iterator[Statement]:
    """In a note, "X now reads A instead of B" also ends what it says of B."""
    for old in (argument.entity for argument in event.objects if argument.prep == "instead" and not event.in_page):
        for new in found:
            types = {new.object.type, old.type}
            if new.predicate == "owns" and old.type in PARTIES:
                yield Statement(old, "owns", new.object, ended=True)
            elif len(types) == 1 or types <= SYSTEMS:
                yield Statement(new.subject, vocabulary.root(new.predicate), old, ended=True)


def _by_nobody(event: Event) -> Iterator[Statement]:
    """As in "nobody owns X" and "nothing uses X any more"."""
    predicate = {"own": "owns", "use": "depends_on", "depend": "depends_on"}.get(event.verb)
    if event.verb in ("use", "need") and event.passive and event.mood is Mood.ENDED and not event.clause.objects:
        yield from pairs([ANYTHING], "depends_on", event.subjects_of(SYSTEMS))
    is_nobody = any(phrase.head.word in grammar.NOBODY for phrase in event.clause.subjects)
    if predicate and is_nobody and not event.says({"else", "but", "except", "directly"}):
        yield from pairs([ANYTHING], predicate, event.objects_of(SYSTEMS, "", "on"))
