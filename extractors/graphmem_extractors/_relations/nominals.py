"""Relations that nouns carry: "Billing's cache", "X on blue-1", "its callers are A and B"."""

from collections.abc import Iterator, Mapping
from itertools import product

from graphmem_extractors._lexicon import kinds
from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._records import Referent
from graphmem_extractors._relations.entries import by_role
from graphmem_extractors._relations.scene import Scene
from graphmem_extractors._relations.statements import (
    HOSTS,
    PARTIES,
    PEOPLE,
    RESOURCES,
    SERVICES,
    SYSTEMS,
    TEAMS,
    Argument,
    Event,
    Statement,
    entities,
    pairs,
)
from graphmem_extractors._text.fields import role_of
from graphmem_extractors._text.outline import Part
from graphmem_extractors._text.phrases import Phrase

Resolved = Mapping[Phrase, list[Argument]]

_NOT_CURRENT = ("previous", "former", "old", "original", "future", "last", "no")
_ACQUIRING = {"have", "gain", "get", "add", "make", "name"}
_STATIC = ("be", "have", "include", "remain", "comprise", "stay")
_SHORT_LINE = 4  # phrases; "Ana Ruiz, Billing" pairs them only where little else is said


def role_nouns(event: Event, scene: Scene) -> Iterator[Statement]:
    """A noun such as "owner" or "consumer" works in a sentence as it does in a field."""
    if event.verb not in verbs.COPULAS | _ACQUIRING or event.is_cover or (event.past and event.verb in _STATIC):
        return
    clause = event.clause
    if clause.subjects and (role := _role(clause.subjects[0], event.subjects)):  # "The owner of X is Y"
        holders = [a.entity for a in event.subjects if not a.whole or a.phrase is not clause.subjects[0]]
        running = scene.running(TEAMS if role in ("member", "lead") else SYSTEMS | HOSTS)
        values = [argument.entity for argument in event.objects if argument.whole and not argument.prep]
    elif clause.objects and (noun := clause.objects[0]).prep in ("", "as") and (role := _role(noun, event.objects)):
        others = (a for a in event.objects if a.phrase is not noun or not a.whole)  # "Y is the owner of X"
        holders = [argument.entity for argument in others if argument.prep in ("", "as", "of", "for", "on", "to")]
        running = scene.running(SYSTEMS) if noun.determiner in ("its", "our") else None
        values = [argument.entity for argument in event.subjects if argument.whole]
        needs = role == "depends_on" and any(argument.prep == "on" for argument in event.objects)
        if needs or event.verb in ("have", "gain", "get"):  # "X has a new owner: Y", "X: new dependency on Y"
            holders, values, running = values, holders, None
    else:
        return
    running = scene.topic if running in values else running
    for holder, value in product(holders or ([running] if running else []), values):
        yield from by_role(holder, role, value, scene)


def _role(phrase: Phrase, arguments: list[Argument]) -> str | None:
    is_name = phrase.head.shape or any(a.whole and a.named and a.phrase is phrase for a in arguments)
    if is_name or any(token.word in _NOT_CURRENT for token in phrase.tokens):
        return None
    role = verbs.ROLES.get(" ".join(token.word for token in phrase.tokens[-2:])) or role_of(phrase.head.word)
    return role if role in verbs.ROLE_PREDICATES or role == "team" else None


def neighbours(resolved: Resolved, scene: Scene) -> Iterator[Statement]:
    """What names say by standing together."""

    def named(phrase: Phrase | None, types: frozenset[str]) -> list[Referent]:
        return entities((a for a in (resolved.get(phrase, []) if phrase else []) if a.whole and a.named), types)

    for phrase, arguments in resolved.items():
        yield from _modifiers(phrase, [a for a in arguments if a.whole and a.named], scene)
        first = phrase.first
        if first.link == "prep" and first.prep in ("on", "in"):
            yield from pairs(named(first.before, SYSTEMS), "runs_on", named(phrase, HOSTS))
        elif first.prep == "on" and first.before and first.start == first.before.end + 2:  # "X, on blue-1,"
            systems = entities((a for a in resolved.get(first.before, []) if a.whole), SYSTEMS)
            yield from pairs(systems, "runs_on", named(phrase, HOSTS))
        if first.link == "prep" and first.prep == "of":
            yield from pairs(named(first.before, PEOPLE), "member_of", entities(arguments, TEAMS))
        if phrase.link == "comma" and (noun := phrase.before) and noun.determiner == "its":  # "its owner, Billing,"
            role, holder = _role(noun, resolved.get(noun, [])), scene.running(SYSTEMS)
            for value in named(phrase, SYSTEMS | HOSTS | PARTIES):
                yield from by_role(holder, role, value, scene) if holder and role else ()
        if phrase.determiner == "its" and any(
            kinds.TYPE_NOUNS.get(t.word) in ("datastore", "topic") for t in phrase.tokens
        ):
            # "its database X", "X, its database" and "its database, X,"
            beside = [
                phrase,
                phrase.before if phrase.link == "comma" else None,
                *(p for p in resolved if p.before is phrase and p.link == "comma"),
            ]
            user = scene.running(SERVICES)
            yield from pairs([user] if user else [], "depends_on", [e for p in beside for e in named(p, RESOURCES)][:1])
        if phrase.link == "comma" and (people := named(phrase.before, PEOPLE)):
            if kinds.TYPE_NOUNS.get(phrase.noun) == "person":  # "Ana, an engineer on Billing,"
                after = [a for p, known in resolved.items() if p.before is phrase and p.link == "prep" for a in known]
                yield from pairs(people, "member_of", entities(arguments + after, TEAMS))
            elif len(resolved) <= _SHORT_LINE:
                yield from pairs(people, "member_of", named(phrase, TEAMS))


def _modifiers(phrase: Phrase, heads: list[Argument], scene: Scene) -> Iterator[Statement]:
    """As in "Billing's fare-rules", "Billing lead Ana Ruiz" and "owner Billing"."""
    tokens = phrase.tokens
    if len(tokens) > 1 and tokens[-2].word == "owner":
        running = scene.running(SYSTEMS)
        yield from pairs(entities(heads, PARTIES), "owns", [running] if running else scene.just_mentioned(SYSTEMS))
    for at, token in enumerate(tokens[:-2] if heads else ()):
        team = scene.directory.find(token.text) if token.shape else None
        if team and team.type == "team":
            is_possessor = any(following.tag == "POS" for following in tokens[at + 1 : at + 3])
            yield from pairs([scene.note(team)], "owns", entities(heads, SYSTEMS) if is_possessor else [])
            yield from pairs(entities(heads, PEOPLE), "member_of", [team])


def bracketed(follows: Referent, part: Part, resolved: Resolved) -> Iterator[Statement]:
    """As in "Ana (Billing)", "fare-rules (Billing, blue-1)" and "the cache (also Billing's)"."""
    arguments = [argument for known in resolved.values() for argument in known if argument.prep != "instead"]
    has_verb = any(token.tag.startswith("VB") for token in part.tokens)
    bare = [a for a in arguments if a.whole and a.prep in ("", "on", "in") and not has_verb]
    if follows.type in SYSTEMS:
        says_owner = any(token.word == "owner" for token in part.tokens)
        possessors = entities((argument for argument in arguments if argument.phrase.head.tag == "POS"), PARTIES)
        yield from pairs(possessors + entities(bare, PARTIES if says_owner else TEAMS), "owns", [follows])
        yield from pairs([follows], "runs_on", entities(bare, HOSTS))
    elif follows.type == "person":
        yield from pairs([follows], "member_of", entities(bare, TEAMS))
    elif follows.type == "team":
        yield from pairs(entities(bare, PEOPLE), "member_of", [follows])
        yield from pairs([follows], "owns", entities(bare, SYSTEMS) if len(bare) == len(arguments) > 1 else [])
