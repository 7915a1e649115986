"""Relations that nouns carry: "Billing's cache", "X on blue-1", "its callers are A and B"."""

from collections.abc import Iterator, Mapping

from graphmem_extractors._lexicon import kinds
from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._records import Referent
from graphmem_extractors._relations.entries import by_role
from graphmem_extractors._relations.holdings import is_cover, pairs
from graphmem_extractors._relations.scene import Scene
from graphmem_extractors._relations.statements import HOSTS, PARTIES, SYSTEMS, Argument, Event, Statement
from graphmem_extractors._text.fields import role_of
from graphmem_extractors._text.mood import is_past
from graphmem_extractors._text.outline import Part
from graphmem_extractors._text.phrases import Phrase

Resolved = Mapping[Phrase, list[Argument]]

_COPULAS = ("be", "include", "remain", "become", "comprise")


def role_nouns(event: Event, scene: Scene) -> Iterator[Statement]:
    clause = event.clause
    if event.verb not in (*_COPULAS, "have") or is_cover(event) or (is_past(clause) and event.verb != "become"):
        return
    values = [a.entity for a in event.objects if a.whole and not a.prep]
    for phrase in clause.subjects[:1]:
        if (role := _role(phrase)) and not any(a.whole and a.named and a.phrase is phrase for a in event.subjects):
            holders = [a.entity for a in event.subjects if not a.whole or a.phrase is not phrase]
            about_people = role in ("member", "lead")
            running = scene.running(frozenset({"team"}) if about_people else SYSTEMS | HOSTS)
            yield from _all(holders or ([running] if running else []), role, values, scene)
            return
    subjects = [a.entity for a in event.subjects if a.whole]
    for phrase in clause.objects[:1]:
        if phrase.prep or phrase.determiner == "no" or not (role := _role(phrase)):
            return
        others = [a.entity for a in event.objects if a.prep in ("", "of", "for", "on", "to") and (a.phrase is not phrase or not a.whole)]
        if event.verb == "have":
            yield from _all(subjects, role, others, scene)
        elif not any(a.whole and a.named and a.phrase is phrase for a in event.objects):
            running = scene.running(SYSTEMS) if phrase.determiner in ("its", "our") else None
            yield from _all(others or ([running] if running else []), role, subjects, scene)


def _role(phrase: Phrase) -> str | None:
    if phrase.head.shape:
        return None
    pair = " ".join(token.word for token in phrase.tokens[-2:])
    role = verbs.ROLES.get(pair) or (role_of(phrase.head.word) if phrase.head.tag.startswith("NN") else None)
    if any(token.word in ("previous", "former", "old", "original", "future", "last") for token in phrase.tokens):
        return None
    return role if role in verbs.ROLE_PREDICATES or role == "team" else None


def _all(holders: list[Referent], role: str, values: list[Referent], scene: Scene) -> Iterator[Statement]:
    for holder in holders:
        for value in values:
            yield from by_role(holder, role, value, scene)


def neighbours(resolved: Resolved, scene: Scene) -> Iterator[Statement]:
    """What two names say by standing together."""
    for phrase, arguments in resolved.items():
        entities = [argument.entity for argument in arguments if argument.whole and argument.named]
        yield from _modifiers(phrase, entities, scene)
        first = phrase.first
        if first.link == "prep" and first.before:
            before = [a.entity for a in resolved.get(first.before, []) if a.whole and a.named]
            found = [argument.entity for argument in arguments if argument.named and argument.entity.type in ("host", "team")]
            for left in before:
                for right in found:
                    if left.type in SYSTEMS and right.type == "host" and first.prep in ("on", "in") and entities:
                        yield Statement(left, "runs_on", right)
                    elif left.type == "person" and right.type == "team" and first.prep == "of":
                        yield Statement(left, "member_of", right)
        if phrase.link == "comma" and phrase.before and phrase.before.link != "comma" and len(resolved) <= 4:
            people = [a.entity for a in resolved.get(phrase.before, []) if a.entity.type == "person" and a.whole]
            yield from pairs(people, "member_of", [entity for entity in entities if entity.type == "team"])
        if phrase.link == "comma" and phrase.before and kinds.TYPE_NOUNS.get(phrase.noun) == "person":
            people = [a.entity for a in resolved.get(phrase.before, []) if a.entity.type == "person"]
            after = [a for p, known in resolved.items() if p is phrase or (p.before is phrase and p.link == "prep") for a in known]
            yield from pairs(people, "member_of", [a.entity for a in after if a.entity.type == "team"])


def _modifiers(phrase: Phrase, entities: list[Referent], scene: Scene) -> Iterator[Statement]:
    tokens = phrase.tokens
    if len(tokens) > 1 and tokens[-2].word == "owner" and (system := scene.running(SYSTEMS) or next(iter(scene.just_mentioned(SYSTEMS)), None)):
        yield from pairs([entity for entity in entities if entity.type in PARTIES], "owns", [system])
    for at, token in enumerate(tokens[:-2]):
        holder = scene.directory.find(token.text) if token.shape else None
        marked = tokens[at + 1].tag == "POS" or (tokens[at + 1].word == "team" and tokens[at + 2].tag == "POS")
        for entity in entities if holder else ():
            if holder and holder.type == "team" and entity.type in SYSTEMS and marked:
                yield Statement(holder, "owns", entity)
            elif holder and holder.type == "team" and entity.type == "person":
                yield Statement(entity, "member_of", holder)


def bracketed(follows: Referent, part: Part, resolved: Resolved) -> Iterator[Statement]:
    """"Ana (Billing)", "fare-rules (Billing, blue-1)", "the cache (also Billing's)"."""
    for phrase, arguments in resolved.items():
        bare = phrase.prep in ("", "on", "in") and not any(t.tag.startswith("VB") for t in part.tokens)
        for argument in arguments:
            entity = argument.entity
            if entity.type in PARTIES and follows.type in SYSTEMS and (phrase.head.tag == "POS" or (bare and argument.whole and (entity.type == "team" or "owner" in {t.word for t in part.tokens}))):
                if phrase.prep != "instead":
                    yield Statement(entity, "owns", follows)
            elif bare and entity.type == "host" and follows.type in SYSTEMS and argument.whole:
                yield Statement(follows, "runs_on", entity)
            elif bare and entity.type == "team" and follows.type == "person":
                yield Statement(follows, "member_of", entity)
            elif bare and entity.type == "person" and follows.type == "team":
                yield Statement(entity, "member_of", follows)
