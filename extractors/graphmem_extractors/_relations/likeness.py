"""Types for untyped names, from the company that they keep in a clause."""

from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._relations.statements import SYSTEMS, Argument
from graphmem_extractors._text.clauses import Clause
from graphmem_extractors._vocabulary import UNKNOWN_TYPE

_EXCHANGED = ("from", "to", "onto", "off", "instead")


def with_assumed_types(
    clause: Clause, subjects: list[Argument], objects: list[Argument]
) -> tuple[list[Argument], list[Argument]]:
    """A name listed with a host is a host, one that reads from a datastore is a service, and so on."""
    subjects = [_typed(subject, _assumed_subject(clause, objects)) for subject in subjects]
    return subjects, [_typed(argument, _assumed(argument, clause, subjects, objects)) for argument in objects]


def _typed(argument: Argument, kind: str | None) -> Argument:
    return argument._replace(entity=argument.entity._replace(type=kind)) if kind and _is_open(argument) else argument


def _assumed_subject(clause: Clause, objects: list[Argument]) -> str | None:
    uses = clause.verb in verbs.USING and clause.tense == "VBZ" and not clause.passive
    if clause.verb in verbs.BELONGING | verbs.JOINING | verbs.LEAVING and any(
        a.entity.type == "team" and a.prep in ("in", "on", "") and a.whole for a in objects
    ):
        return "person"
    if clause.verb in ("replace", "supersede") and not clause.passive:
        return next((a.entity.type for a in objects if a.whole and not a.prep and not _is_open(a)), None)
    if any(a.entity.type == "host" and a.prep in ("on", "onto", "off") and a.whole for a in objects):
        return "service" if clause.verb in verbs.RUNNING | verbs.MOVING | {"be"} else None
    return "service" if uses and any(a.entity.type in SYSTEMS and a.whole for a in objects) else None


def _is_open(argument: Argument) -> bool:
    return argument.entity.type in (UNKNOWN_TYPE, "place") and argument.whole and argument.phrase.head.shape != "code"


def _assumed(argument: Argument, clause: Clause, subjects: list[Argument], objects: list[Argument]) -> str | None:
    about_system = any(subject.entity.type in SYSTEMS and subject.whole for subject in subjects)
    if about_system and clause.verb in ("run", "host", "deploy") and argument.prep in ("on", "in"):
        return "host"
    is_charge = clause.verb in verbs.SURELY_OWNING | {"hand", "take on"} and " " not in argument.entity.name
    if not argument.prep and is_charge and any(each.entity.type == "team" for each in subjects + objects):
        return "service"
    if not argument.prep and clause.verb in verbs.SURELY_MOVING and any(o.entity.type == "host" for o in objects):
        return "service"
    is_switch = (
        clause.verb in verbs.SURELY_MOVING - {"move", "shift"}
        and argument.prep in _EXCHANGED
        and argument.entity.type != "place"
    )
    peers = [other for other in objects if other.phrase.first is argument.phrase.first and other.prep == argument.prep]
    if clause.verb in verbs.REPLACING:
        peers += [other for other in objects + subjects * clause.passive if other.prep in ("", "with", "by", "for")]
    elif clause.verb in verbs.MOVING and argument.prep in _EXCHANGED:
        peers += [other for other in objects if other.prep in _EXCHANGED]
    kinds = {other.entity.type for other in peers if other.whole and not _is_open(other)}
    if argument.entity.type == "place":
        return "host" if kinds == {"host"} else None
    if is_switch and not kinds and any(each.entity.type == "service" for each in subjects + objects):
        return "external"  # hosts and teams are soon known, but a new supplier may be named only here
    return min(kinds) if len(kinds) == 1 or (kinds and kinds <= SYSTEMS) else None
