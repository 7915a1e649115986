"""Who owns a system, where it runs, and who is on which team."""

from collections.abc import Iterator
from itertools import product

from graphmem_extractors._lexicon import grammar, kinds
from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._records import Referent
from graphmem_extractors._relations.scene import Scene
from graphmem_extractors._relations.statements import (
    HOSTS,
    PARTIES,
    PEOPLE,
    SYSTEMS,
    TEAMS,
    Argument,
    Event,
    Statement,
    is_product,
)
from graphmem_extractors._text.mood import is_past

_OWNABLE = SYSTEMS | HOSTS
_WHERE = ("on", "in", "at", "onto", "to", "from", "across", "inside", "within", "into", "under", "upon")


def pairs(subjects: list[Referent], predicate: str, objects: list[Referent], **how: bool) -> Iterator[Statement]:
    for subject, target in product(subjects, objects):
        if subject != target:
            yield Statement(subject, predicate, target, **how)


def implied_systems(event: Event) -> list[Referent]:
    """The systems that a clause is about: its subjects, or the running one if it has none."""
    named = event.subjects_of(SYSTEMS)
    clause = event.clause
    is_about_care = bool(clause.subjects) and all(p.noun in verbs.OWNING_WORDS | kinds.ASPECT_NOUNS | verbs.DEPLOYING for p in clause.subjects)
    if named or any(a.whole and a.named for a in event.subjects):
        return named
    partial = [a.entity for a in event.subjects if a.entity.type in SYSTEMS]
    return (partial or event.actors) if is_about_care or not clause.subjects else []


def ownership(event: Event) -> Iterator[Statement]:
    clause, verb = event.clause, event.verb
    if is_cover(event) or (is_past(clause) and verb not in ("become", "make", "name", "assign", "confirm", "retain", "keep")):
        return
    owning_word = bool(clause.words & verbs.OWNING_WORDS)
    owning_verb = verb in verbs.OWNING and not (verb in verbs.OWNING_ONLY_IN_PRESENT and clause.tense == "" and verb in ("build", "develop"))
    owners = event.subjects_of(PARTIES)
    if owners and not clause.passive and (owning_verb or (verb in ("have", "handle") and owners[0].type == "team")):
        things = event.objects_of(_OWNABLE, "") or _listed_after_colon(event)
        yield from pairs(owners, "owns", things or (event.objects_of(_OWNABLE, "for") if owning_word or verb == "care" else []))
    elif owners and owning_word:
        things = event.objects_of(_OWNABLE, "for", "", "in", "on", "over")
        yield from pairs(owners, "owns", things or (event.actors if not any(p.prep for p in clause.objects) else []))
    parties = [a.entity for a in event.objects if a.entity.type in PARTIES and a.whole and not a.prep]
    if owning_word and verb == "be" and len(parties) == 1 and not owners:  # "Responsible for X is Billing"
        yield from pairs(parties, "owns", [a.entity for a in event.subjects + event.objects if a.entity.type in SYSTEMS and a.prep == "for"])
    things = implied_systems(event) or event.subjects_of(HOSTS)
    # "In the custody of Billing", "is the responsibility of Billing"
    charged = [a for a in event.objects if a.entity.type in PARTIES and a.phrase.prep == "of" and a.whole]
    yield from pairs([a.entity for a in charged if a.prep != "from"], "owns", things, dated=verb == "become")
    if clause.passive and (owning_verb or verb == "provide"):
        yield from pairs(event.objects_of(PARTIES, "by"), "owns", things)
    if verb in verbs.RESTING_WITH or (clause.passive and verb in ("assign", "hold")):
        preps = ("in",) if verb == "vest" else ("to",) if verb in ("belong", "fall", "assign") else ()
        yield from pairs(event.objects_of(PARTIES, "with", "under", *preps), "owns", things)
        yield from pairs([a.entity for a in event.objects if _is_possessive(a) and a.prep != "instead"], "owns", things)
    if verb in ("be", "remain", "become", "stay", "include") and any(p.noun in verbs.OWNING_WORDS for p in clause.subjects):
        partial = [a.entity for a in event.subjects if a.entity.type in PARTIES]
        yield from pairs(partial, "owns", event.objects_of(SYSTEMS, ""))


def _listed_after_colon(event: Event) -> list[Referent]:
    return [a.entity for a in event.objects if a.entity.type in SYSTEMS and a.whole and a.phrase.link and a.phrase.first.link != "colon" and _after_colon(event, a.phrase.start)]


def _after_colon(event: Event, at: int) -> bool:
    return any(token.text in (":", "—", "–") for token in event.clause.tokens[max(event.clause.at, 0) : at])


def _is_possessive(argument: Argument) -> bool:
    """As in "is Billing's", "is Billing's headache", "is a Billing service"."""
    entity, last, noun = argument.entity, argument.phrase.head.word, argument.phrase.noun
    if entity.type not in PARTIES:
        return False
    is_team_thing = entity.type == "team" and not argument.whole and not argument.phrase.prep
    return last in ("'s", "'", "ours", "theirs", "own") or noun in verbs.OWNING_WORDS or (is_team_thing and noun not in verbs.PASSING_CONCERNS)


def is_cover(event: Event) -> bool:
    said = event.clause.words
    text = " ".join(token.word for token in event.clause.tokens[event.clause.begin : event.clause.end])
    covering = bool(said & grammar.COVER) or "on call" in text or "while" in said or "this week" in text
    return covering and not said & {"own", "ownership", "owner"}


def hosting(event: Event) -> Iterator[Statement]:
    clause, verb = event.clause, event.verb
    if is_past(clause) and verb not in verbs.LAUNCHING:
        return
    hosts = [host for host in event.objects_of(HOSTS, *_WHERE) if not is_product(host) or verb in ("run", "host")]
    hosts += event.objects_of(HOSTS, "by") if verb in verbs.HOSTING else []
    hosts += event.objects_of(HOSTS, "") if verb in ("share", "occupy") else []
    hosts += event.objects_of(HOSTS, "between")
    replaces = bool(clause.words & grammar.NOW) and not clause.words & grammar.ALSO
    if hosts and verb not in verbs.UNRELATED - {"be", "deploy", "remain", "start", "release"}:
        placed = event.objects_of(SYSTEMS, "") if verb in verbs.RUNNING | {"put", "keep", "place", "have"} and (not event.subjects_of(SYSTEMS) or verb == "deploy") else []
        if not placed and verb in verbs.USING and verb not in verbs.RUNNING:
            hosts = [a.entity for a in event.objects if a.entity in hosts and a.prep == "on" and not _hangs_on_entity(event, a.phrase.first.before)]
        if verb == "deploy" and not clause.passive and any(not phrase.prep for phrase in clause.objects):
            hosts = hosts if placed else []
        placed = placed or implied_systems(event) or (_running_parts(event) if verb in verbs.RUNNING else [])
        placed = placed or (event.objects_of(SYSTEMS, "") if verb == "be" else [])
        yield from pairs(placed, "runs_on", hosts, replaces=replaces and not event.in_page)
    if verb in verbs.HOSTING or (verb == "be" and "home" in clause.words):
        yield from pairs(event.objects_of(SYSTEMS, "", "to", "of") or _listed_after_colon(event), "runs_on", event.subjects_of(HOSTS))


def _running_parts(event: Event) -> list[Referent]:
    """"Its workers run on X", "Three replicas run on X"."""
    if any(a.whole and a.named for a in event.subjects):
        return []
    return [a.entity for a in event.subjects if a.entity.type in SYSTEMS] or event.actors


def _hangs_on_entity(event: Event, phrase: object) -> bool:
    return any(argument.phrase is phrase for argument in event.objects)


def membership(event: Event, scene: Scene) -> Iterator[Statement]:
    clause, verb = event.clause, event.verb
    if is_cover(event) or (is_past(clause) and verb not in ("become", "start")):
        return
    people, teams = event.subjects_of(PEOPLE), event.subjects_of(TEAMS)
    leading = verb in verbs.LEADING or bool(clause.words & {"lead", "head", "leader"})
    predicate = "leads" if leading else "member_of"
    replaces = bool(clause.words & {"now"}) and not clause.words & grammar.ALSO and not event.in_page
    if people and verb in verbs.LEADING and not clause.passive:
        yield from pairs(people, predicate, event.objects_of(TEAMS, ""), replaces=replaces)
    if people and (verb in verbs.BELONGING or verb in verbs.LEADING or verb == "become"):
        preps = ("on", "in", "within", "into", "at") + (("to",) if verb in ("belong", "report") else ("with", "for") if verb != "be" or not clause.words & verbs.OWNING_WORDS else ())
        described = [a.entity for a in event.objects if a.entity.type == "team" and not a.whole and _is_member_noun(a.phrase.noun, a.phrase.first.before)]
        yield from pairs(people, predicate, event.objects_of(TEAMS, *preps) + described, replaces=replaces)
    is_introduced = verb in verbs.LEADING or (verb in ("be", "make up") and any(_is_member_noun(p.noun, None) or p.noun == "team" or p.tokens[0].word in ("head", "lead", "chief") for p in clause.objects))
    if people and event.in_page and is_introduced and not event.objects:  # "Ana is the lead", just after the team
        yield from pairs(people, predicate, scene.just_mentioned(TEAMS))
    if teams and (verb in verbs.BELONGING or verb in verbs.LEADING or verb in ("staff", "hire", "welcome")):
        listed = [a.entity for a in event.objects if a.entity.type == "person" and a.prep in ("", "by", "of", "with", "are")]
        if verb != "report" and verb != "work":
            yield from pairs(listed[:1], predicate, teams)
            yield from pairs(listed[1:], "member_of", teams)


def _is_member_noun(noun: str, before: object) -> bool:
    nouns = {noun, getattr(before, "noun", "")}
    return any(kinds.TYPE_NOUNS.get(word) == "person" or word in ("member", "part") for word in nouns)
