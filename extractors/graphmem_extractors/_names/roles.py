"""What a name's part in a clause suggests about its type, before any name is known."""

from collections.abc import Iterator

from graphmem_extractors._lexicon import kinds
from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._names.facets import INTERNAL, PARTY, SYSTEM
from graphmem_extractors._text.clauses import Clause
from graphmem_extractors._text.phrases import Phrase

Hint = tuple[Phrase, str]

_CHARGES = frozenset({"ownership", "responsibility", "custody"})
_PLAINLY_STORING = (
    "read",
    "query",
    "write",
    "store",
    "persist",
    "save",
    "insert",
    "keep",
    "record",
    "cache",
    "archive",
)


def role_hints(clause: Clause, *, in_manual: bool) -> Iterator[Hint]:
    subjects = clause.subjects or ([clause.antecedent] if clause.antecedent else [])
    if clause.antecedent and not clause.subjects and clause.antecedent.prep in ("of", "from") and "who" in clause.words:
        return  # in "Ana, of the Mint, who…" the nearest name is not the one meant
    if not subjects and clause.parent:
        subjects = clause.parent.subjects
    agents = _with(clause, "by")
    if clause.passive and agents:
        yield from _active(clause, agents, subjects + _with(clause, ""))
    else:
        gap = [clause.antecedent] if clause.antecedent and clause.subjects and not clause.objects else []
        yield from _active(clause, [] if clause.passive else subjects, _with(clause, "") + gap)
    if (
        clause.tense == "VBZ"
        and clause.verb not in verbs.UNRELATED | verbs.HOSTING | verbs.MOVING
        and not clause.passive
    ):
        acts_on_name = any(
            token.shape for phrase in clause.objects if phrase.prep not in ("on", "by") for token in phrase.tokens
        )
        yield from _each([p for p in subjects if p.head.shape == "identifier" and acts_on_name], SYSTEM)
    if in_manual and clause.verb not in verbs.USING:
        yield from _habits(clause, subjects)
    if any(phrase.noun in ("message", "event") for phrase in _with(clause, "")):
        yield from _each([phrase for phrase in _with(clause, "on", "onto", "off") if phrase.head.shape], "topic")
    yield from _charges(clause)
    yield from _placing(clause, subjects)
    yield from _people(clause, subjects)


def _with(clause: Clause, *preps: str) -> list[Phrase]:
    return [phrase for phrase in clause.objects if phrase.prep in preps and phrase.start > clause.at]


def _each(phrases: list[Phrase], kind: str) -> Iterator[Hint]:
    return ((phrase, kind) for phrase in phrases)


def _is_technical(phrase: Phrase) -> bool:
    return any(token.shape in ("identifier", "code") for token in phrase.tokens)


def _could_be_system(phrase: Phrase) -> bool:
    return (
        bool(phrase.head.shape) or phrase.noun == "it" or kinds.TYPE_NOUNS.get(phrase.noun) in ("service", "datastore")
    )


def _active(clause: Clause, doers: list[Phrase], direct: list[Phrase]) -> Iterator[Hint]:
    verb = clause.verb
    if verb == "take over" and not direct:  # as one system does from another
        return
    if verb in verbs.SURELY_OWNING or (verb in ("operate", "run", "manage") and clause.passive and doers):
        is_other_thing = (
            verb != "own"
            and direct
            and all(p.head.tag == "NNS" and p.noun not in kinds.TYPE_NOUNS for p in direct[-1:])
        )
        yield from _each([] if is_other_thing else doers, PARTY)
        yield from _each(direct, INTERNAL)
    elif clause.words & {"responsible", "accountable", "answerable"} and verb in ("be", "become", "remain"):
        yield from _each([phrase for phrase in doers if not _is_technical(phrase)], PARTY)
        yield from _each(_with(clause, "for"), INTERNAL)
    elif any(phrase.noun in _CHARGES for phrase in direct):  # "takes ownership of X from Y"
        yield from _each(doers + _with(clause, "from") if verb in verbs.TAKING else [], PARTY)
    elif verb == "host" and doers and any(map(_is_technical, doers + direct)):
        yield from _each(doers, "host")
        yield from _each(direct, INTERNAL)
    elif verb in verbs.USING or (verb in verbs.SENDING and verb not in verbs.RUNNING | verbs.MOVING):
        plausible = not doers or any(map(_could_be_system, doers)) or verb in ("depend", "rely", "call")
        is_deed = clause.tense == "VBD" or (clause.tag == "VBN" and not clause.passive)
        if plausible and not is_deed and not (verb == "call" and clause.passive and not doers):
            yield from _using(clause, doers, direct)


def _using(clause: Clause, doers: list[Phrase], direct: list[Phrase]) -> Iterator[Hint]:
    verb, sure = clause.verb, clause.verb in verbs.SURE_USING
    targets = _with(clause, "on", "upon", "from", "to", "in", "into", "against", "via", "through", "onto", "with")
    if verbs.USING.get(verb) in ("calls", "depends_on") or not any(phrase.head.shape for phrase in targets):
        targets = direct + [phrase for phrase in targets if phrase.prep not in ("on", "in") or not direct]
    named = [phrase for phrase in targets if any(token.shape for token in phrase.tokens)]
    if (
        named or verb in ("depend", "rely", "call") or (sure and any(map(_could_be_system, targets)))
    ) and verb not in verbs.HOLDING:
        yield from _each([p for p in doers if sure or _is_technical(p) or any(t.prep for t in named)], "service")
    is_habit = clause.tense == "VBZ" or sure or (not clause.tense and clause.parent and clause.parent.tense == "VBZ")
    for phrase in targets:
        if not (is_habit or _is_technical(phrase) or phrase.prep) or (phrase.head.shape == "code" and not doers):
            continue
        is_put_away = verbs.USING.get(verb) == "writes_to" and phrase.prep in ("in", "into") and clause.tense == "VBZ"
        if is_put_away or (verb in _PLAINLY_STORING and phrase.prep in ("", "in", "into", "to", "from")):
            yield phrase, "datastore"
        elif verb in ("publish", "emit", "consume", "subscribe", "listen", "enqueue", "produce", "announce") and doers:
            yield phrase, "topic"
        elif (doers or sure or phrase.prep in ("from", "through", "via")) and phrase.prep != "in":
            yield phrase, SYSTEM


def _habits(clause: Clause, subjects: list[Phrase]) -> Iterator[Hint]:
    """In a manual, a name that something habitually sends things through or takes them out of is a system."""
    if clause.tense == "VBZ" and clause.verb not in verbs.UNRELATED | verbs.HUMAN_VERBS | verbs.MOVING - verbs.SENDING:
        means = [
            phrase
            for phrase in _with(clause, "through", "via", "into", "from", "onto")
            if phrase.head.shape == "proper"
        ]
        yield from _each(means, SYSTEM)
        if means and not clause.passive:
            yield from _each([phrase for phrase in subjects if _could_be_system(phrase)], "service")


def _charges(clause: Clause) -> Iterator[Hint]:
    """As in "Responsibility for X rests with Y"."""
    if clause.verb in verbs.COPULAS:
        if any(phrase.noun in ("owner", "maintainer", "custodian") for phrase in clause.subjects):
            yield from _each(_with(clause, ""), PARTY)
        for phrase in _with(clause, "of"):  # "is in the care of Y"
            if phrase.before and phrase.before.noun in _CHARGES | {"care", "hand", "property"}:
                yield phrase, PARTY
                yield from _each(clause.subjects, INTERNAL)
    if any(phrase.noun in _CHARGES for phrase in clause.subjects):
        yield from _each([phrase for phrase in clause.qualifiers if phrase.prep in ("of", "for")], INTERNAL)
        yield from _each(_with(clause, "with", "to", "from", "by"), PARTY)


def _placing(clause: Clause, subjects: list[Phrase]) -> Iterator[Hint]:
    verb = clause.verb
    if verb in verbs.RUNNING:
        preps = ("on", "onto", "to", "in", "at", "from") if verb in ("run", "host", "deploy") else ("on",)
        hosts = [phrase for phrase in _with(clause, *preps) if phrase.head.shape or phrase.noun in kinds.TYPE_NOUNS]
        yield from _each(hosts, "host")
        if hosts or (verb == "run" and _with(clause, "on")):
            yield from _each(_with(clause, "") or subjects, INTERNAL)
            yield from _each([phrase for phrase in _with(clause, "on") if phrase not in hosts], "host")
    if verb == "belong" and clause.tense in ("VBZ", "VBP"):
        yield from _each(_with(clause, "to"), PARTY)
        yield from _each(subjects, INTERNAL)
    handed = _with(clause, "", "of") or subjects
    if verb in ("hand", "transfer", "reassign") and clause.tag != "VBZ" and any(map(_is_technical, handed)):
        yield from _each(_with(clause, "to"), PARTY)


def _people(clause: Clause, subjects: list[Phrase]) -> Iterator[Hint]:
    verb = clause.verb
    humans = [phrase for phrase in subjects if not _is_technical(phrase)]
    if not humans:
        return
    if verb == "work" and (employers := _with(clause, "at", "for")):
        yield from _each(humans, "person")
        yield from _each(employers, "organisation")
    elif verb in ("join", "rejoin") or (verb in ("lead", "head", "head up") and not clause.passive):
        if any(token.shape or token.word == "team" for phrase in _with(clause, "") for token in phrase.tokens):
            yield from _each(humans, "person")
            yield from _each([phrase for phrase in _with(clause, "", "from") if not _is_technical(phrase)], "team")
    elif verb in ("lead", "head"):
        yield from _each(_with(clause, "by"), "person")
        yield from _each(humans if _with(clause, "by") else [], "team")
    elif verb in ("live", "reside", "base", "locate", "headquarter", "situate", "open") or (
        verb == "be" and clause.objects[:1] == _with(clause, "in")[:1]
    ):
        yield from _each([phrase for phrase in _with(clause, "in") if phrase.head.shape == "proper"], "place")
    elif verb in verbs.HUMAN_VERBS and not clause.passive:
        yield from _each(humans, "person")
