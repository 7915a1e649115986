"""Where people work and live, where things are, and what people like."""

from collections.abc import Iterator

from graphmem_extractors._lexicon import grammar
from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._records import Referent
from graphmem_extractors._relations.scene import Scene
from graphmem_extractors._relations.statements import HOSTS, PEOPLE, SYSTEMS, Event, Statement, pairs
from graphmem_extractors._text.mood import is_past
from graphmem_extractors._text.phrases import Phrase
from graphmem_extractors._vocabulary import UNKNOWN_TYPE

_PLACES = frozenset({"place"})
_EMPLOYERS = frozenset({"organisation", "external"})
_SITED = HOSTS | SYSTEMS | {UNKNOWN_TYPE, "organisation", "team", "place"}


def personal(event: Event, scene: Scene) -> Iterator[Statement]:
    people, verb, clause = event.subjects_of(PEOPLE), event.verb, event.clause
    if verb in ("move", "relocate"):
        homes = event.objects_of(_PLACES | {UNKNOWN_TYPE}, "to") if not any(not p.prep for p in clause.objects) else []
        yield from pairs(people, "lives_in", homes, dated=True)
    elif verb in ("join", "start"):
        employers = event.objects_of(frozenset({"organisation"}), "", "at")
        yield from pairs(people, "works_for", employers, replaces=True, dated=True)
    elif verb in verbs.LEAVING:
        yield from pairs(people, "works_for", event.objects_of(_EMPLOYERS, "", "from"), ended=True, dated=True)
    if is_past(clause):
        return
    if verb in ("work", "employ") or (verb == "be" and clause.objects and not clause.objects[0].prep):
        preps = ("at", "for", "by") if verb != "be" else ("at",)
        yield from pairs(people, "works_for", event.objects_of(_EMPLOYERS, *preps), replaces="now" in clause.words)
    if verb in verbs.DWELLING:
        yield from pairs(people, "lives_in", event.objects_of(_PLACES, "in")[:1])
    if verb in verbs.SITING:
        yield from pairs(event.subjects_of(_SITED), "located_in", event.objects_of(_PLACES, "in")[:1])
    yield from _tastes(event, people, scene)


def _tastes(event: Event, people: list[Referent], scene: Scene) -> Iterator[Statement]:
    clause = event.clause
    predicate, prep = verbs.LIKING.get(event.verb), ""
    if event.verb == "be" and "allergic" in clause.words:
        predicate, prep = "allergic_to", "to"
    elif event.verb == "manage" and not any(a.whole for a in event.objects):
        predicate = "manages" if event.objects else None
    elif event.verb == "be" and any(t.word in ("favourite", "favorite") for p in clause.subjects for t in p.tokens):
        predicate, people = "prefers", [a.entity for a in event.subjects if a.entity.type == "person"]
    if not predicate or not people:
        return
    listed = [phrase for phrase in clause.objects if phrase.prep == prep and phrase.head.tag.startswith("NN")]
    for phrase in listed:
        if (
            phrase.first is listed[0].first
            and phrase.determiner in ("", "a", "an")
            and phrase.first.start <= clause.at + 3
        ):
            yield from pairs(people, predicate, [literal(phrase, scene)])


def literal(phrase: Phrase, scene: Scene) -> Referent:
    """A plain noun phrase, such as "aisle seats", as an entity."""
    tokens = phrase.tokens[1:] if phrase.tokens[0].word in grammar.DETERMINERS and phrase.tokens[1:] else phrase.tokens
    return scene.mention(Phrase(tokens, 0).text)
