"""Faint evidence of a name's type, from where it stands in a clause, whatever the verb."""

from collections.abc import Iterator

from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._lexicon.kinds import GIVEN_NAMES, TYPE_NOUNS
from graphmem_extractors._names.facets import SYSTEM
from graphmem_extractors._text.clauses import Clause
from graphmem_extractors._text.phrases import Phrase

_NOT_WORK = verbs.UNRELATED | verbs.HUMAN_VERBS | verbs.OWNING | verbs.HOSTING | verbs.BELONGING | verbs.LEADING
_CHANNELS = ("from", "through", "via", "against", "into")


def faint_hints(clause: Clause, *, in_manual: bool) -> Iterator[tuple[str, str]]:
    subjects = clause.subjects or (clause.parent.subjects if clause.parent and not clause.antecedent else [])
    is_habit = clause.tense == "VBZ" and clause.tag == "VBZ" and clause.at >= 0
    if in_manual and is_habit and clause.verb not in _NOT_WORK and clause.objects:
        yield from _each(clause.subjects[:1], "service")
    if clause.verb in ("replace", "supersede") and any(_is_name(phrase) for phrase in clause.objects[:1]):
        yield from _each(subjects, SYSTEM)
    if not all(map(_may_be_system, subjects[:1])) or clause.verb in verbs.HUMAN_VERBS:
        return
    moves_data = clause.verb in verbs.USING or clause.verb in verbs.SENDING - verbs.RUNNING
    for phrase in clause.objects:
        if (
            phrase.prep in ("on", "onto", "off")
            and not moves_data
            and not phrase.determiner
            and subjects
            and clause.verb != "be"
        ) or (phrase.prep in ("at", "in") and clause.verb in verbs.RUNNING - verbs.DWELLING - verbs.SITING):
            yield from _each([phrase], "host")
        elif is_habit and moves_data and phrase.prep in (*_CHANNELS, "to", "with"):
            yield from _each([phrase], SYSTEM)
        elif is_habit and phrase.prep == "in" and phrase.head.shape == "identifier" and clause.verb not in _NOT_WORK:
            yield from _each([phrase], "datastore")
        elif is_habit and in_manual and phrase.prep in _CHANNELS and clause.verb not in verbs.UNRELATED:
            yield from _each([phrase], SYSTEM)


def bare_hint(phrase: Phrase, clause: Clause) -> str | None:
    """What a noun with no article would be, were it a name: "squats on shed", "dumps it all into loft"."""
    if phrase in clause.subjects:
        return (
            SYSTEM
            if clause.verb in verbs.USING or clause.verb in verbs.RUNNING or (clause.passive and clause.verb == "own")
            else None
        )
    if phrase.first is not phrase and not phrase.first.head.shape:
        return None
    moves_data = clause.verb in verbs.USING or clause.verb in verbs.SENDING - verbs.RUNNING
    if phrase.prep in ("on", "off") and not moves_data:
        return "host"
    if phrase.prep in ("in", "into", "from") and (clause.tense == "VBZ" or moves_data):
        return "datastore"
    is_reached = phrase.prep in ("onto", "off", "via", "through", "against", "to") or clause.verb in verbs.SURE_USING
    return SYSTEM if is_reached and clause.tense == "VBZ" and clause.verb not in verbs.UNRELATED else None


def launched_name(clause: Clause) -> Phrase | None:
    """What a note announces: "X went live", "we shipped X", "New service: X"."""
    direct = [phrase for phrase in clause.objects if not phrase.prep]
    if clause.verb in ("go", "be") and clause.words & {"live", "production"}:
        candidates = clause.subjects
    elif clause.verb in verbs.ANNOUNCING:
        candidates = clause.subjects if clause.passive or not direct else direct
    elif clause.at < 0 and any(TYPE_NOUNS.get(phrase.noun) == "service" for phrase in clause.subjects[:1]):
        candidates = [phrase for phrase in direct if phrase.link == "colon"]
    else:
        return None
    return next((phrase for phrase in candidates[:1] if _is_name(phrase)), None)


def _each(phrases: list[Phrase], kind: str) -> Iterator[tuple[str, str]]:
    return ((phrase.head.text, kind) for phrase in phrases if _is_name(phrase))


def _is_name(phrase: Phrase) -> bool:
    is_alone = len(phrase.tokens) == 1 or (len(phrase.tokens) == 2 and phrase.determiner == "the")
    is_given = phrase.head.text.lower().partition(" ")[0] in GIVEN_NAMES
    return is_alone and phrase.head.shape in ("proper", "identifier", "initial") and not is_given


def _may_be_system(phrase: Phrase) -> bool:
    return _is_name(phrase) or phrase.head.word in ("it", "this") or TYPE_NOUNS.get(phrase.noun) == "service"
