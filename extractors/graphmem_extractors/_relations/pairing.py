"""Hosts, owners and members for the names that the clause rules left over."""

from collections.abc import Iterator

from graphmem_extractors._lexicon import grammar
from graphmem_extractors._lexicon import pairing as cues
from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._relations.leftovers import Leftovers, Seen
from graphmem_extractors._relations.needs import ended_need, need, need_in_failure
from graphmem_extractors._relations.statements import PARTIES, PEOPLE, SYSTEMS, TEAMS, Event, Statement, pairs


def paired(left: Leftovers) -> Iterator[tuple[Event, Statement]]:
    is_plain = not left.says(cues.DOUBT)  # what a denial covers is too hard to tell without the rules
    for seen in left.seen:
        rules = (_host, _owner, _tender, _team, _colleague, need) if is_plain and seen.is_current else ()
        for rule in (*rules, ended_need, need_in_failure):
            yield from ((seen.event, statement) for statement in rule(seen, left))


def _host(seen: Seen, left: Leftovers) -> Iterator[Statement]:
    event, host = seen.event, seen.entity
    if host.type != "host" or not seen.argument.named or left.claimed(host) or event.verb in verbs.NO_BOND:
        return
    is_placed = bool(seen.prep) or (event.verb == "be" and event.says(cues.WHEREABOUTS))
    if not is_placed and (event.is_fragment or not event.in_page):
        return
    systems = [each.entity for each in left.nearest(seen, SYSTEMS) if each.argument.whole or each.is_subject]
    systems = (
        systems or event.subjects_of(SYSTEMS) or (event.actors if is_placed and not event.has_named_subject else [])
    )
    if event.in_page:
        yield from pairs(systems, "runs_on", [] if seen.is_old else [host])
    elif left.says(cues.MOVE):
        is_left = seen.is_old or seen.prep == "from"
        is_only = not is_left and not left.says(grammar.ALSO)
        yield from pairs(systems, "runs_on", [host], ended=is_left, replaces=is_only, dated=True)


def _owner(seen: Seen, left: Leftovers) -> Iterator[Statement]:
    """A system in a sentence that speaks of ownership and names one party that is not the old owner."""
    in_page, system = seen.event.in_page, seen.entity
    if system.type not in SYSTEMS or not (left.says(cues.OWNING) or (not in_page and left.says(cues.HANDOVER))):
        return
    is_part = not seen.argument.whole and seen.phrase.prep != "of"  # "the X dashboard"
    is_used = not seen.is_subject and seen.event.verb in verbs.SURE_USING
    if is_part or is_used or seen.phrase.head.word in grammar.PRONOUNS or seen.prep in ("on", "from"):
        return
    is_settled = any(claim.predicate in ("owns", "*") for claim in left.claims)
    is_object = any(claim.object == system.key and not claim.ended for claim in left.claims)
    if is_object or (is_settled and seen.is_subject and left.claimed(system)):
        return
    parties = [each for each in left.of(PARTIES) if each.is_current and not each.is_old and each.prep != "from"]
    parties = [each for each in parties if each.prep == "to"] or parties
    owners = {each.entity for each in parties if each.entity.type == "team"} or {each.entity for each in parties}
    yield from pairs(list(owners) if len(owners) == 1 else [], "owns", [system], dated=not in_page)


def _tender(seen: Seen, left: Leftovers) -> Iterator[Statement]:
    """As in "Maintenance is by T" and "T's tool for refunds.", which are about the system under discussion."""
    event = seen.event
    if event.in_page and seen.entity.type == "team" and not seen.is_old:
        is_alone = all(each.entity == seen.entity for each in left.seen) and not left.claims
        is_caption = seen.is_holder and not seen.phrase.start and (event.is_fragment or not event.clause.tense)
        if is_caption or (is_alone and left.says(cues.UPKEEP)):
            yield from pairs([seen.entity], "owns", event.actors)


def _team(seen: Seen, left: Leftovers) -> Iterator[Statement]:
    in_page, team = seen.event.in_page, seen.entity
    if team.type != "team" or not seen.argument.named or seen.is_subject or left.claimed(team) or left.of(SYSTEMS):
        return
    if not (left.says(cues.STAFFING) or (in_page and seen.prep in ("in", "within", "with", ""))):
        return
    people = [each.entity for each in left.nearest(seen, PEOPLE)]
    if seen.is_old or seen.prep == "from":
        yield from pairs([] if in_page else people, "member_of", [team], ended=True, dated=True)
        return
    posts = (claim for claim in left.claims if claim.predicate in ("member_of", "leads"))
    settled = {claim.subject for claim in posts if claim.object == "*" or not claim.ended}
    people = [person for person in people if person.key not in settled]
    yield from pairs(people, "member_of", [team], replaces=not in_page, dated=not in_page)


def _colleague(seen: Seen, left: Leftovers) -> Iterator[Statement]:
    """As in "Ana leads T, assisted by Ben"."""
    is_person = seen.entity.type == "person" and seen.argument.whole and seen.argument.named
    if seen.event.in_page and is_person and seen.prep in ("with", "by") and not left.claimed(seen.entity):
        teams = {each.entity for each in left.of(TEAMS) if left.claimed(each.entity) & {"leads", "member_of"}}
        yield from pairs([seen.entity], "member_of", list(teams) if len(teams) == 1 else [])
