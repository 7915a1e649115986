"""Who owns a system, and hand-overs."""

from collections.abc import Iterator

from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._relations.statements import (
    GOAL,
    HOSTS,
    PARTIES,
    RESOURCES,
    SOURCE,
    SYSTEMS,
    TEAMS,
    Argument,
    Event,
    Statement,
    entities,
    pairs,
)

_OWNABLE = SYSTEMS | HOSTS


def ownership(event: Event) -> Iterator[Statement]:
    if not event.is_cover and (not event.past or event.verb in verbs.LASTING):
        yield from _owner_first(event)
        yield from _system_first(event)


def _owner_first(event: Event) -> Iterator[Statement]:
    owners, verb = event.subjects_of(PARTIES), event.verb
    if owners and not event.passive and _is_owning_verb(event):
        things = event.objects_of(_OWNABLE, "") or event.listed_after_colon()
        is_elliptical = verb == "own" and bool(event.clause.subjects) and not event.clause.objects  # "T to own"
        is_elliptical = is_elliptical and not event.clause.antecedent
        yield from pairs(owners, "owns", things or (event.actors if is_elliptical else []))
    if verb in ("launch", "unveil") and not event.in_page:
        yield from pairs(event.subjects_of(TEAMS), "owns", event.objects_of(SYSTEMS, "")[:1])
    charges = verbs.OWNING_WORDS if verb == "be" else verbs.OWNING_WORDS - {"home"}
    if owners and (event.says(charges) or verb in ("care", "answer")):  # "is responsible for X"
        things = event.objects_of(_OWNABLE, "for", "", "in", "on", "over")
        has_other_object = any(phrase.prep for phrase in event.clause.objects)
        yield from pairs(owners, "owns", things or ([] if has_other_object else event.actors))
    if not owners and verb in verbs.COPULAS and event.says(verbs.OWNING_WORDS):
        # "Billing's remit is X", "Responsible for X is Billing"
        if any(phrase.noun in verbs.OWNING_WORDS for phrase in event.clause.subjects):
            yield from pairs(entities(event.subjects, PARTIES), "owns", event.objects_of(SYSTEMS, ""))
        things = entities((a for a in event.subjects + event.objects if a.prep == "for"), SYSTEMS)
        yield from pairs(event.objects_of(PARTIES, "")[:1], "owns", things)


def _is_owning_verb(event: Event) -> bool:
    if event.verb in verbs.OWNING:
        return bool(event.clause.tense) or event.verb not in ("build", "develop")
    if not event.subjects_of(TEAMS) or not event.in_page:
        return event.verb in ("have", "handle") and bool(event.subjects_of(TEAMS))
    # Whatever a page says that a team habitually does to a system, short of using it, is looking after it.
    is_other = event.verb in verbs.USING or event.verb in verbs.UNRELATED | verbs.NOT_OWNING | verbs.HUMAN_VERBS
    return event.is_fragment or (event.is_routine and not is_other)


def _system_first(event: Event) -> Iterator[Statement]:
    verb, things = event.verb, event.implied_systems() or event.subjects_of(HOSTS)
    if event.clause.antecedent and not event.subjects:  # "the assets held by T"
        return
    # "In the custody of Billing", "is the responsibility of Billing"
    charged = entities((a for a in event.objects if a.phrase.prep == "of" and a.whole and a.prep != "from"), PARTIES)
    yield from pairs(charged, "owns", things, dated=verb == "become")
    if event.passive and (verb in verbs.OWNING or verb == "provide"):
        yield from pairs(event.objects_of(PARTIES, "by"), "owns", things)
    if verb in verbs.RESTING_WITH or verb == "become" or (event.passive and verb in ("assign", "entrust", "hold")):
        preps = {"vest": "in", "belong": "to", "fall": "to", "assign": "to", "entrust": "to"}
        yield from pairs(event.objects_of(PARTIES, "with", "under", preps.get(verb, "with")), "owns", things)
        yield from pairs(
            entities((a for a in event.objects if a.phrase.start > event.clause.at and _is_possessive(a)), PARTIES),
            "owns",
            things,
        )
    if event.is_fragment and len(teams := event.objects_of(TEAMS, "", "to")) == 1:  # "fare-rules: Billing, blue-1"
        yield from pairs(teams, "owns", event.subjects_of(SYSTEMS))


def _is_possessive(argument: Argument) -> bool:
    """As in "is Billing's", "is Billing's headache", "is a Billing service"."""
    phrase = argument.phrase
    if argument.prep == "instead":
        return False
    if phrase.head.word in ("'s", "'", "ours", "theirs", "own") or phrase.noun in verbs.OWNING_WORDS:
        return True
    is_team_thing = argument.entity.type == "team" and not argument.whole and not phrase.prep
    return is_team_thing and phrase.noun not in verbs.PASSING_CONCERNS


def handover(event: Event) -> Iterator[Statement]:
    if event.is_cover:
        return
    verb, things = event.verb, event.moved_systems()
    if not things and event.says(verbs.OWNING_WORDS):
        things = event.objects_of(SYSTEMS, "for", "to")
    givers = event.objects_of(PARTIES, *SOURCE)
    if verb in verbs.TAKING and not _takes_something_else(event):
        takers = event.objects_of(PARTIES, "by") if event.passive else event.subjects_of(PARTIES)
        givers = givers if takers else []
    elif (verb in verbs.MOVING or verb in ("come", "land")) and not (event.is_routine and verb in verbs.SENDING):
        if event.clause.tag == "VBP" and any(not a.named and a.entity.type == "person" for a in event.objects):
            return  # "questions about X go to him"
        takers = event.objects_of(PARTIES, *GOAL, *([""] if verb in ("give", "hand") else []))
    elif verb in verbs.GIVING_UP:
        takers, givers, things = (
            event.objects_of(PARTIES, "to"),
            event.subjects_of(PARTIES),
            event.objects_of(SYSTEMS, ""),
        )
    else:
        return
    yield from pairs(takers, "owns", things)
    yield from pairs(givers, "owns", things, ended=True)


def _takes_something_else(event: Event) -> bool:
    """As in "took X down", "took a look at X", "gets reports from X"."""
    from_system = any(argument.prep and argument.entity.type in RESOURCES | HOSTS for argument in event.objects)
    is_light = event.verb in ("take", "get", "receive", "assume", "accept")
    return event.says({"down", "offline", "out", "look"}) or (is_light and from_system)
