"""Names that the clause rules left unconnected, joined by their types and their order in the sentence.

A rule needs a known verb and a sound parse, and new text often lacks one or the other. But a writer who puts a host
in a plain sentence about a system is nearly always saying where it runs, and so on for each pair of types.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from graphmem_extractors._lexicon import grammar
from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._records import LinkedClaim, Referent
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
    dependency_predicate,
    is_product,
    pairs,
)
from graphmem_extractors._text.mood import Mood
from graphmem_extractors._text.phrases import Phrase
from graphmem_extractors._vocabulary import UNKNOWN_TYPE

_APART = ("like", "unlike", "than", "except", "because", "without", "about", "beside", "besides", "near", "despite")
_LOOKING_BACK = (
    4  # words before a name, in which "in succession to" or "instead of going to" shows it to be the old one
)


class _Seen(NamedTuple):
    argument: Argument
    event: Event

    @property
    def entity(self) -> Referent:
        return self.argument.entity

    @property
    def at(self) -> int:
        return self.argument.phrase.start

    @property
    def is_subject(self) -> bool:
        return self.argument.phrase in self.event.clause.subjects

    @property
    def is_old(self) -> bool:
        """Whether news names it as what came before."""
        start = self.argument.phrase.first.start
        before = {token.word for token in self.event.clause.tokens[max(start - _LOOKING_BACK, 0) : start]}
        gives_up = self.is_subject and self.event.verb in verbs.GIVING_UP | verbs.LEAVING
        return self.argument.prep in ("off", "instead") or gives_up or bool(before & grammar.SUCCEEDING)


class Leftovers:
    def __init__(
        self, events: list[Event], resolved: Mapping[Phrase, list[Argument]], claims: list[LinkedClaim]
    ) -> None:
        seen = {
            (phrase, argument.entity): _Seen(argument, event)
            for event in reversed(events)
            for phrase in event.clause.phrases
            for argument in resolved.get(phrase, [])
            if argument.prep not in _APART and not is_product(argument.entity) and not _is_label(argument)
        }
        self._seen = sorted(seen.values(), key=lambda each: each.at)
        self._claims = claims
        self._words = {word for event in events for word in event.clause.words}
        if any(each.entity.type == "team" and each.argument.phrase.head.tag == "POS" for each in self._seen):
            self._words.add("own")  # "…: Billing's"
        if any(each.argument.prep == "instead" for each in self._seen):  # "A, not B" denies only B
            self._words.discard("not")

    def statements(self) -> Iterator[tuple[Event, Statement]]:
        # What a denial covers is too hard to tell without the rules.
        is_plain = not self._words & _DOUBT
        yield from self._suffering()
        rules = (self._hosting, self._owning, self._belonging, self._needing) if is_plain else ()
        for seen in self._seen:
            if seen.event.mood in (Mood.FACT, Mood.FUTURE) and not seen.event.is_cover:
                for rule in (*rules, self._ending):
                    yield from ((seen.event, statement) for statement in rule(seen))

    def _is_claimed(self, entity: Referent, *predicates: str) -> bool:
        return any(
            entity.key in (claim.subject, claim.object) and (not predicates or claim.predicate in predicates)
            for claim in self._claims
        )

    def _nearest(self, seen: _Seen, types: frozenset[str], *, ahead: bool = True) -> list[_Seen]:
        """The last list of such entities before this one, or else the first after it."""
        fitting = [
            other
            for other in self._seen
            if other.entity.type in types and other.entity != seen.entity and other.event.mood is not Mood.UNREAL
        ]
        closest = [other for other in fitting if other.at < seen.at][-1:] or (fitting[:1] if ahead else [])
        return (
            [other for other in fitting if other.argument.phrase.first is closest[0].argument.phrase.first]
            if closest
            else []
        )

    def _hosting(self, seen: _Seen) -> Iterator[Statement]:
        event, prep = seen.event, seen.argument.prep
        if (
            seen.entity.type not in HOSTS
            or not seen.argument.named
            or self._is_claimed(seen.entity)
            or event.verb in verbs.NO_BOND
        ):
            return
        if not _is_current(event) or not (event.in_page or self._words & _MOVE_CUES):
            return
        if event.is_fragment and not prep:
            return
        systems = [each.entity for each in self._nearest(seen, SYSTEMS) if each.argument.whole]
        systems = systems or (event.actors if prep and not event.has_named_subject else [])
        if event.in_page:
            yield from pairs(systems, "runs_on", [] if seen.is_old else [seen.entity])
        elif seen.is_old or prep == "from":
            yield from pairs(systems, "runs_on", [seen.entity], ended=True, dated=True)
        elif prep:
            yield from pairs(systems, "runs_on", [seen.entity], replaces=not self._words & grammar.ALSO, dated=True)

    def _owning(self, seen: _Seen) -> Iterator[Statement]:
        event = seen.event
        cues = _OWNING_CUES if event.in_page else _OWNING_CUES | _HANDOVER_CUES
        if (
            seen.entity.type not in SYSTEMS
            or seen.argument.phrase.head.word in grammar.PRONOUNS
            or seen.argument.prep in ("on", "from")
            or not self._words & cues
            or not _is_current(event)
        ):
            return
        if not seen.argument.whole and seen.argument.phrase.prep != "of":  # "the X dashboard"
            return
        if any(claim.object == seen.entity.key and not claim.ended for claim in self._claims):
            return
        parties = [
            each
            for each in self._seen
            if each.entity.type in PARTIES and each.event.mood is Mood.FACT and not each.event.is_cover
        ]
        parties = [
            each for each in parties if not each.is_old and each.argument.prep != "from" and _is_current(each.event)
        ]
        parties = [each for each in parties if each.argument.prep == "to"] or parties
        owners = {each.entity for each in parties if each.entity.type == "team"} or {each.entity for each in parties}
        if len(owners) == 1:
            yield from pairs(list(owners), "owns", [seen.entity], dated=not event.in_page)

    def _belonging(self, seen: _Seen) -> Iterator[Statement]:
        event = seen.event
        if (
            seen.entity.type not in TEAMS
            or not seen.argument.named
            or self._is_claimed(seen.entity)
            or not _is_current(event)
        ):
            return
        if (
            seen.is_subject
            or any(each.entity.type in SYSTEMS for each in self._seen)
            or not (
                self._words & _STAFFING_CUES or (event.in_page and seen.argument.prep in ("in", "within", "with", ""))
            )
        ):
            return
        people = [each.entity for each in self._nearest(seen, PEOPLE) if each.entity.type == "person"]
        if seen.is_old or seen.argument.prep == "from":
            yield from pairs([] if event.in_page else people, "member_of", [seen.entity], ended=True, dated=True)
        else:
            settled = {
                claim.subject
                for claim in self._claims
                if claim.predicate in ("member_of", "leads") and (claim.object == "*" or not claim.ended)
            }
            people = [person for person in people if person.key not in settled]
            yield from pairs(people, "member_of", [seen.entity], replaces=not event.in_page, dated=not event.in_page)

    def _needing(self, seen: _Seen) -> Iterator[Statement]:
        event, argument = seen.event, seen.argument
        if not argument.named or self._is_claimed(seen.entity) or self._words & _OWNING_CUES or seen.is_old:
            return
        if (
            not _is_current(event)
            or event.says(_ENDING_CUES)
            or not (event.in_page or event.clause.tense in ("VBZ", "VBP"))
        ):
            return
        is_stored = seen.entity.type in ("datastore", "topic")
        if (
            _is_drawn_on(seen)
            if is_stored
            else (seen.entity.type in SYSTEMS or _is_outsider(seen)) and _is_reached(seen)
        ):
            users = self._users(seen)
            yield from pairs(users, dependency_predicate("", argument.prep, seen.entity), [seen.entity])

    def _suffering(self) -> Iterator[tuple[Event, Statement]]:
        """As in "If A is down, B stops taking orders"."""
        for seen in self._seen if self._words.isdisjoint(_UNHARMED) else ():
            event = seen.event
            is_failure = event.clause.is_subordinate and event.says(_FAILING) and event.clause.tense == "VBZ"
            if event.in_page and is_failure and seen.is_subject and seen.argument.whole and seen.entity.type in SYSTEMS:
                harmed = [
                    o
                    for o in self._seen
                    if o.is_subject
                    and o.entity.type == "service"
                    and o.argument.whole
                    and not o.event.clause.is_subordinate
                    and o.event.mood is not Mood.UNREAL
                ]
                for other in harmed[:1]:
                    yield from ((event, each) for each in pairs([other.entity], "depends_on", [seen.entity]))

    def _users(self, seen: _Seen) -> list[Referent]:
        """The services that could need it: the clause's own, or else the one under discussion."""
        event = seen.event
        own = event.subjects_of(SERVICES) or event.objects_of(SERVICES, "by")
        before = [
            each.entity
            for each in self._nearest(seen, SERVICES, ahead=False)
            if each.event is event and each.argument.prep == "to"
        ]
        return [user for user in own or before or event.actors if user.type == "service"]

    def _ending(self, seen: _Seen) -> Iterator[Statement]:
        """As in "…, and the Acme account is closed"."""
        event = seen.event
        if event.in_page or seen.entity.type not in SYSTEMS | {UNKNOWN_TYPE} or self._is_claimed(seen.entity):
            return
        if (seen.is_old or (event.says(_ENDING_CUES) and not event.says(verbs.BRIEFLY))) and seen.argument.named:
            users = [each.entity for each in self._nearest(seen, SERVICES)] or event.actors
            yield from pairs(users, "depends_on", [seen.entity], ended=True, dated=True)


def _is_label(argument: Argument) -> bool:
    """As in "a `blue` snapshot", where the name only says which."""
    is_modifier = not argument.whole and not argument.phrase.head.shape and argument.phrase.determiner in ("a", "an")
    return is_modifier and argument.entity.type != "team"


def _is_drawn_on(seen: _Seen) -> bool:
    """A store or a topic has little reason to be in a sentence about a service but that the service uses it."""
    event = seen.event
    if event.verb in verbs.NO_BOND:
        return seen.argument.prep in ("in", "against") and event.is_routine and bool(event.subjects_of(SERVICES))
    if event.verb not in verbs.COPULAS | verbs.RUNNING - {"run"}:
        return True
    if seen.is_subject:  # "X is its database", but not "X is a database"
        return event.says({"its"}) or any(token.word == "where" for token in event.clause.tokens[event.clause.at :][:2])
    is_introduced = not seen.argument.prep and (event.is_fragment or bool(event.subjects))
    return (
        not (is_introduced and seen.argument.whole)
        and not event.subjects_of(RESOURCES | HOSTS | PARTIES)
        and not any(a.entity.type == "host" for a in event.objects)
    )


def _is_reached(seen: _Seen) -> bool:
    """Services are named together for many reasons, so here something in the wording has to point at it."""
    event, prep = seen.event, seen.argument.prep
    if event.verb in verbs.NO_BOND or (event.verb == "call" and event.passive):
        return False
    if seen.is_subject and (seen.entity.type == "service" or event.verb == "be"):
        return False
    if seen.argument.phrase in event.clause.qualifiers:  # "The task in X lets you…"
        return False
    if event.says(_LINK_CUES):
        return True
    if event.verb in verbs.COPULAS | verbs.RUNNING - {"run"}:
        return prep in ("on", "upon") and seen.entity.type != "service"
    is_work = event.is_routine and bool(event.subjects_of(SERVICES)) and prep in ("in", "from", "with")
    return seen.entity.type != "service" or is_work or prep in _REACHING


def _is_outsider(seen: _Seen) -> bool:
    """A bare capitalised name that nothing describes, where a service's supplier would stand."""
    phrase, event = seen.argument.phrase, seen.event
    is_bare = len(phrase.tokens) == 1 and phrase.head.shape in ("proper", "identifier") and phrase.text[0].isupper()
    is_reached = seen.argument.prep in ("", "on", "past", "with", "from", *_REACHING) and not phrase.text.isupper()
    has_user = bool(event.subjects_of(SERVICES)) and not event.is_fragment and event.clause.tense in ("VBZ", "")
    is_bought = (
        (event.verb in verbs.BUYING
        and event.is_routine)
        or (event.passive and event.verb in verbs.BUYING | verbs.SENDING)
    )
    return (
        seen.entity.type == UNKNOWN_TYPE
        and is_bare
        and is_reached
        and (has_user or is_bought or event.says(_LINK_CUES))
    )


def _is_current(event: Event) -> bool:
    """A page tells in the past tense of what is over. A note tells that way of what has just come about."""
    return not (event.in_page and event.past)


_OWNING_CUES = verbs.OWNING_WORDS - {"home"} | {"own", "belong", "maintain", "inherit"}
_HANDOVER_CUES = frozenset({"hand", "transfer", "reassign", "adopt", "relinquish", "handover"})
_MOVE_CUES = verbs.SURELY_MOVING | grammar.NOW | verbs.RUNNING | {"relocation", "migration", "home", "service"}
_STAFFING_CUES = (
    verbs.JOINING
    | verbs.SURELY_MOVING
    | verbs.LEAVING
    | {"transfer", "post", "appointment", "member", "report", "relieve", "second", "rotate", "new", "aboard"}
)
_ENDING_CUES = verbs.DROPPING | verbs.RETIRING | verbs.LAPSING | verbs.GONE | {"revoke", "cease", "stop", "disable"}
_LINK_CUES = (
    verbs.LINK_NOUNS | verbs.REQUEST_NOUNS | {"behind", "dependent", "reliant", "reliance", "courtesy", "thanks"}
)
_REACHING = ("to", "through", "via", "against", "upon", "into")
_DOUBT = grammar.NEGATIONS | grammar.NOBODY | {"unaffected", "unchanged", "untouched"}
_FAILING = frozenset({"down", "unavailable", "unreachable", "offline", "fail", "slow", "die", "crash", "stall"})
_UNHARMED = frozenset({"unaffected", "carry", "continue", "keep", "still", "fine", "regardless", "restart", "page"})
