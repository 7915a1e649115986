"""Who is on which team, and who joins or leaves."""

from collections.abc import Iterator

from graphmem_extractors._lexicon import grammar, kinds
from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._relations.scene import Scene
from graphmem_extractors._relations.statements import (
    ANYTHING,
    GOAL,
    PEOPLE,
    SOURCE,
    SYSTEMS,
    TEAMS,
    Event,
    Statement,
    entities,
    pairs,
)
from graphmem_extractors._text.mood import Mood
from graphmem_extractors._text.phrases import Phrase


def membership(event: Event, scene: Scene) -> Iterator[Statement]:
    if event.is_cover or (event.past and event.verb not in verbs.LASTING):
        return
    verb, people = event.verb, event.subjects_of(PEOPLE)
    predicate = "leads" if verb in verbs.LEADING or event.says({"lead", "head", "leader"}) else "member_of"
    described = (a for a in event.objects if not a.whole and (_is_role(a.phrase) or _is_role(a.phrase.first.before)))
    teams = event.objects_of(TEAMS, *_prepositions(event)) + entities(described if verb in _MEMBER_VERBS else (), TEAMS)
    is_introduced = verb in verbs.LEADING or (verb in ("be", "make up") and any(map(_is_role, event.clause.objects)))
    if event.in_page and is_introduced and not event.objects:  # "Ana is the lead", just after the team
        teams = scene.just_mentioned(TEAMS)
    if event.is_fragment and not teams and scene.about in people and (team := scene.section_topic):
        teams = [team] if team.type == "team" else []  # a list of people under their team's heading
    if not teams and verb in ("report", "work"):  # "reports to Ana", who leads one team
        bosses = event.objects_of(PEOPLE, "to", "under")
        teams = [team for boss in bosses for team in scene.led_by(boss)]
    if event.mood is Mood.ENDED and any(phrase.noun in verbs.EMPLOYERS for phrase in event.clause.objects):
        teams = teams or [ANYTHING]  # "is no longer with the company"
    yield from pairs(people, predicate, teams, replaces=event.is_new_state)
    if teams and verb == "be" and not event.in_page:  # "is with Billing, after two years in Search"
        yield from pairs(people, "member_of", event.objects_of(TEAMS, "from"), ended=True)
    if verb in (_MEMBER_VERBS | {"staff", "hire", "welcome", "mean"}) - {"report", "work"}:
        listed = entities((a for a in event.objects if a.prep in ("", "by", "of", "with")), PEOPLE)
        yield from pairs(listed[:1], predicate, event.subjects_of(TEAMS))
        yield from pairs(listed[1:], "member_of", event.subjects_of(TEAMS))


_MEMBER_VERBS = verbs.BELONGING | verbs.LEADING | {"become"}


def _prepositions(event: Event) -> tuple[str, ...]:
    """What may stand between this verb and the person's own team."""
    if event.verb not in _MEMBER_VERBS:
        return ("in", "within") if event.is_routine and event.verb not in verbs.HUMAN_VERBS else ()
    inside = ("on", "in", "within", "into", "at")
    if event.verb in ("belong", "report"):
        return (*inside, "to")
    if event.is_fragment or (event.verb in verbs.LEADING | {"make up"} and not event.passive):
        return (*inside, "", "for")
    return inside if event.says(verbs.OWNING_WORDS) else (*inside, "with", "for")


def _is_role(phrase: Phrase | None) -> bool:
    if phrase is None:
        return False
    is_job = kinds.TYPE_NOUNS.get(phrase.noun) == "person" or phrase.tokens[0].word in ("head", "lead", "chief")
    return is_job or phrase.noun in ("member", "part", "team", "half", "third", "rest", "addition")


def staff_change(event: Event) -> Iterator[Statement]:
    verb = event.verb
    if verb == "be":
        yield from _first_or_last_day(event)
    people = event.subjects_of(PEOPLE) or event.objects_of(PEOPLE, "")
    if not people or event.is_cover or event.objects_of(SYSTEMS, ""):
        return
    left = event.objects_of(TEAMS, *SOURCE)
    if verb in verbs.JOINING or (verb in verbs.TAKING and event.subjects_of(TEAMS)):
        joined = event.objects_of(TEAMS, "", "to", "in", "on", "with", "into")[:1] or event.subjects_of(TEAMS)
    elif verb in ("swap", "trade"):
        left, joined = event.objects_of(TEAMS, ""), event.objects_of(TEAMS, "for")
    elif verb in verbs.MOVING - {"give", "hand", "pass", "point"} or verb == "come":
        joined = event.objects_of(TEAMS, *GOAL)
        if any(p.noun in verbs.EMPLOYERS and p.determiner == "another" for p in event.clause.objects):
            left = [ANYTHING]
    elif verb in verbs.LEAVING:
        left, joined = left + event.objects_of(TEAMS, ""), event.objects_of(TEAMS, "for")
        if not left and _leaves_employer(event):
            for predicate in ("member_of", "works_for"):
                yield from pairs(event.subjects_of(PEOPLE), predicate, [ANYTHING], ended=True)
    else:
        return
    yield from pairs(people, "member_of", left, ended=True)
    yield from pairs(people, "member_of", joined, replaces=not event.in_page and not event.says(grammar.ALSO))


def _first_or_last_day(event: Event) -> Iterator[Statement]:
    said = " ".join(token.word for token in event.clause.tokens)
    person = entities(event.subjects + event.objects, PEOPLE)[:1]
    teams = event.objects_of(TEAMS, "on", "in", "with")
    if "last day" in said:
        yield from pairs(person, "member_of", teams or [ANYTHING], ended=True)
    elif "first day" in said:
        yield from pairs(person, "member_of", teams, replaces=True)


def _leaves_employer(event: Event) -> bool:
    """As in "left the company" or "has resigned", but not "left a comment" or "left for Paris"."""
    following = [phrase for phrase in event.clause.objects if phrase.start > event.clause.at]
    direct = [phrase for phrase in following if not phrase.prep]
    if not direct:
        return event.verb != "leave" or not (
            event.says({"early", "already"}) or any(p.prep in ("for", "at") for p in following)
        )
    is_place = any(argument.entity.type in ("place", "host") for argument in event.objects)
    return not is_place and (direct[0].noun in verbs.EMPLOYERS or bool(direct[0].head.shape))
