"""Which types of entity each relation usually joins, and which relation two types imply."""

from graphmem._read.planner._terms import Sense
from graphmem_extractors._vocabulary import SYSTEM_TYPES

Types = frozenset[str]  # empty: it could be anything

ANY: Types = frozenset()
HOST, TEAM, PERSON = frozenset({"host"}), frozenset({"team"}), frozenset({"person"})
STORES = frozenset({"datastore", "topic"})
SERVICE = frozenset({"service"})
PLACE, ORGANISATION = frozenset({"place"}), frozenset({"organisation"})

# The usual types of each predicate's subject and object.
ENDS: dict[str, tuple[Types, Types]] = {
    "depends_on": (SYSTEM_TYPES, SYSTEM_TYPES),
    "writes_to": (SERVICE, STORES),
    "owns": (TEAM | PERSON, SYSTEM_TYPES | HOST),
    "runs_on": (SYSTEM_TYPES, HOST),
    "member_of": (PERSON, TEAM),
    "works_for": (PERSON, ORGANISATION),
    "lives_in": (PERSON, PLACE),
    "located_in": (ORGANISATION | PLACE | HOST | TEAM, PLACE),
    "prefers": (PERSON, ANY),
    "dislikes": (PERSON, ANY),
    "runbook_for": (frozenset({"runbook"}), ANY),
}
OWNER, OWNED = Sense("owns", False), Sense("owns")
HOSTS, HOSTED = Sense("runs_on"), Sense("runs_on", False)
TEAMS, MEMBERS = Sense("member_of"), Sense("member_of", False)

# What "X's databases" or "the team for X" leaves unsaid: from, to, and the steps between. Earlier rows are likelier.
BRIDGES: tuple[tuple[Types, Types, tuple[Sense, ...]], ...] = (
    (SYSTEM_TYPES | HOST, TEAM | PERSON, (OWNER,)),
    (SYSTEM_TYPES, PERSON, (OWNER, MEMBERS)),
    (SYSTEM_TYPES, HOST, (HOSTS,)),
    (SERVICE, STORES | {"external"}, (Sense("depends_on"),)),
    (STORES | {"external"}, SERVICE, (Sense("depends_on", False),)),
    (HOST, SYSTEM_TYPES, (HOSTED,)),
    (HOST, TEAM, (HOSTED, OWNER)),
    (TEAM | PERSON, SYSTEM_TYPES | HOST, (OWNED,)),
    (TEAM, HOST, (OWNED, HOSTS)),
    (TEAM, PERSON, (MEMBERS,)),
    (PERSON, TEAM, (TEAMS,)),
    (PERSON, ORGANISATION, (Sense("works_for"),)),
    (ORGANISATION, PERSON, (Sense("works_for", False),)),
    (ORGANISATION | HOST, PLACE, (Sense("located_in"),)),
    (frozenset({"alert"}), frozenset({"runbook"}), (Sense("runbook_for", False),)),
)
