"""Dependencies, and their endings, for the systems that the clause rules left over."""

from collections.abc import Iterator

from graphmem_extractors._lexicon import pairing as cues
from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._records import Referent
from graphmem_extractors._relations.leftovers import Leftovers, Seen
from graphmem_extractors._relations.statements import (
    HOSTS,
    PARTIES,
    RESOURCES,
    SERVICES,
    SYSTEMS,
    Statement,
    dependency_predicate,
    entities,
    pairs,
)
from graphmem_extractors._text.mood import Mood
from graphmem_extractors._vocabulary import UNKNOWN_TYPE

_STATIC = verbs.COPULAS | verbs.RUNNING - {"run"}


def need(seen: Seen, left: Leftovers) -> Iterator[Statement]:
    event, target = seen.event, seen.entity
    if not seen.argument.named or left.claimed(target) or left.says(cues.OWNING) or seen.is_old:
        return
    if event.says(cues.ENDING) or not (event.in_page or event.clause.tense in ("VBZ", "VBP")):
        return
    if target.type in ("datastore", "topic"):
        is_needed = _is_drawn_on(seen)
    else:
        is_needed = (target.type in SYSTEMS or _is_outsider(seen)) and _is_reached(seen)
    if is_needed:
        yield from pairs(_users(seen, left), dependency_predicate("", seen.prep, target), [target])


def ended_need(seen: Seen, left: Leftovers) -> Iterator[Statement]:
    """As in "…, and the Acme account is closed". To end a fact that never held does no harm."""
    event, target = seen.event, seen.entity
    if event.in_page or target.type not in SYSTEMS | {UNKNOWN_TYPE} or not seen.argument.named or left.claimed(target):
        return
    is_closed = event.says(cues.ENDING) and not event.says(verbs.BRIEFLY) and not event.has_other_object
    if (seen.is_current and is_closed) or (seen.is_old and event.mood is not Mood.UNREAL):
        nearest = [each.entity for each in left.nearest(seen, SERVICES)]
        users = [user for user in event.subjects_of(SERVICES) if user != target] or nearest or event.actors
        yield from pairs(users, "depends_on", [target], ended=True, dated=True)


def need_in_failure(seen: Seen, left: Leftovers) -> Iterator[Statement]:
    """As in "If A is down, B stops taking orders" and "B cannot start until A is up"."""
    event, clause = seen.event, seen.event.clause
    if not (event.in_page and seen.is_subject and seen.argument.whole and clause.is_subordinate):
        return
    if clause.tense == "VBZ" and seen.entity.type in SYSTEMS and not left.says(cues.UNHARMED):
        harmed = [other for other in left.of(SERVICES) if _is_harmed(other)]
        if clause.tokens[clause.subjects[0].start - 1].word in ("until", "unless"):
            harmed = [other for other in harmed if other.event.mood is Mood.DENIED]
        elif not event.says(cues.FAILING):
            return
        yield from pairs([other.entity for other in harmed[:1]], "depends_on", [seen.entity])


def _is_harmed(seen: Seen) -> bool:
    is_main = seen.is_subject and seen.argument.whole and not seen.event.clause.is_subordinate
    return is_main and (seen.event.verb != "be" or seen.event.says(cues.FAILING))


def _users(seen: Seen, left: Leftovers) -> list[Referent]:
    """The services that could need it: the clause's own, or else the one under discussion."""
    event = seen.event
    own = event.subjects_of(SERVICES) or event.objects_of(SERVICES, "by")
    before = (each for each in left.nearest(seen, SERVICES) if each.phrase.start < seen.phrase.start)
    entered = [each.entity for each in before if each.event is event and each.prep == "to"]  # "sign in to A via B"
    return [user for user in own or entered or event.actors if user.type == "service"]


def _is_drawn_on(seen: Seen) -> bool:
    """A store or a topic has little reason to be in a sentence about a service but that the service uses it."""
    event, clause = seen.event, seen.event.clause
    if event.verb in verbs.NO_BOND:
        return seen.prep in ("in", "against") and event.is_routine and bool(event.subjects_of(SERVICES))
    if event.verb not in _STATIC:
        return True
    if seen.is_subject:  # "X is its database", but not "X is a database"
        return event.says({"its"}) or any(token.word == "where" for token in clause.tokens[clause.at :][:2])
    is_introduced = not seen.prep and seen.argument.whole and (event.is_fragment or bool(event.subjects))
    return not (is_introduced or event.subjects_of(RESOURCES | HOSTS | PARTIES) or entities(event.objects, HOSTS))


def _is_reached(seen: Seen) -> bool:
    """Services are named together for many reasons, so here something in the wording has to point at it."""
    event, is_service = seen.event, seen.entity.type == "service"
    if event.verb in verbs.NO_BOND or (event.verb == "call" and event.passive):
        return False
    if seen.phrase.start < event.clause.at and (is_service or event.verb == "be"):
        return False
    if event.says(cues.LINK):
        return True
    if event.verb in _STATIC:
        return seen.prep in ("on", "upon") and not is_service
    is_work = event.is_routine and bool(event.subjects_of(SERVICES)) and seen.prep in ("in", "from", "with", "at")
    return not is_service or is_work or seen.prep in cues.REACHING


def _is_outsider(seen: Seen) -> bool:
    """A bare capitalised name that nothing describes, where a service's supplier would stand."""
    phrase, event = seen.phrase, seen.event
    is_bare = len(phrase.tokens) == 1 and phrase.head.shape in ("proper", "identifier") and phrase.text[0].isupper()
    if seen.entity.type != UNKNOWN_TYPE or not is_bare or phrase.text.isupper():
        return False
    held = phrase.before if seen.prep == "in" else None  # "the rates in X"
    holds_data = held is not None and held.determiner == "the" and held.head.tag == "NNS"
    if not (holds_data or seen.prep in ("", "on", "past", "with", "from", *cues.REACHING)):
        return False
    has_user = bool(event.subjects_of(SERVICES)) and not event.is_fragment and event.clause.tense in ("VBZ", "")
    is_bought = event.verb in verbs.BUYING and (event.is_routine or event.passive)
    return has_user or is_bought or (event.passive and event.verb in verbs.SENDING) or event.says(cues.LINK)
