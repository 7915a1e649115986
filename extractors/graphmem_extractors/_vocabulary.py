"""The predicates and entity types that both readers, the fold, the planner and the docs share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from graphmem_extractors._people import GROUPS

UNKNOWN_TYPE = "thing"
PHRASE_TYPE = "phrase"  # capitalised words that tie texts together for search, and are no entity
_SYSTEMS = ("service", "datastore", "topic", "external")
SYSTEM_TYPES = frozenset(_SYSTEMS)
ENTITY_TYPES = SYSTEM_TYPES | {"host", "team", "person", "organisation", "place", "incident", "alert", "runbook"}


@dataclass(frozen=True)
class Predicate:
    name: str
    parent: str | None = None  # the broader predicate that this one counts as
    one: Literal["subject", "object"] | None = None  # the side that has one value at a time
    phrases: tuple[str, ...] = ()  # how it is written between its subject and its object
    subject_types: tuple[str, ...] = ()  # the usual one first; empty for any
    object_types: tuple[str, ...] = ()
    meaning: str = ""

    @property
    def configured_phrases(self) -> tuple[str, ...]:
        """Those that a user added: a built-in predicate's first is its own."""
        return self.phrases[1:] if self.meaning else self.phrases

    @property
    def wording(self) -> str:
        return self.phrases[0] if self.phrases else self.name.replace("_", " ")


def _entry(
    name: str,
    wording: str,
    subjects: tuple[str, ...],
    objects: tuple[str, ...],
    meaning: str,
    parent: str | None = None,
    one: Literal["subject", "object"] | None = None,
) -> Predicate:
    return Predicate(name, parent, one, (wording,), subjects, objects, meaning)


_PARTS, _PERSON, _USE = (*_SYSTEMS, "host"), ("person",), "depends_on"
_PARTIES = ("team", "person", "organisation")
_STORES = ("datastore", "service", "topic", "external")
_TOPICS = ("topic", "service", "datastore", "external")

OF_ORGANISATIONS = (
    _entry(_USE, "depends on", _PARTS, _PARTS, "A needs or uses B, and no narrower kind is said"),
    _entry("calls", "calls", _PARTS, _PARTS, "A sends requests to, proxies to, notifies or triggers B", _USE),
    _entry("reads_from", "reads from", _PARTS, _STORES, "A reads datastore B", _USE),
    _entry("writes_to", "writes to", _PARTS, _STORES, "A stores data in B", _USE),
    _entry("publishes_to", "publishes to", _PARTS, _TOPICS, "A puts messages on topic B", _USE),
    _entry("consumes_from", "consumes from", _PARTS, _TOPICS, "A takes messages from topic B", _USE),
    _entry("sends_to", "sends to", _SYSTEMS, _SYSTEMS, "Data flows from A to B, in a diagram of data flow"),
    _entry("runs_on", "runs on", _PARTS, ("host", "service", "external"), "A is hosted on or deployed to B"),
    _entry("owns", "owns", _PARTIES, _PARTS, "A owns, maintains or answers for B", one="subject"),
    _entry("member_of", "is a member of", _PERSON, ("team",), "Person A belongs to team B"),
    _entry("leads", "leads", _PERSON, ("team",), "Person A leads team B", "member_of"),
    _entry("part_of", "is part of", (*_PARTS, "team"), (*_PARTS, "team"), "A is a component or a sub-team of B"),
    _entry("caused", "caused", (), ("incident",), "A caused incident B"),
    _entry("fixed", "fixed", (), ("incident",), "A fixed incident B"),
    _entry("runbook_for", "is the runbook for", ("runbook",), ("alert",), "Runbook A is for alert B"),
    _entry("works_for", "works for", _PERSON, ("organisation", "external"), "A is employed by B"),
    _entry("lives_in", "lives in", _PERSON, ("place",), "A's home is in B", one="object"),
    _entry("located_in", "is located in", (), ("place",), "A site, a machine or an organisation is in B"),
    _entry("prefers", "prefers", _PERSON, (), "A likes or prefers B"),
    _entry("dislikes", "dislikes", _PERSON, (), "A dislikes or avoids B"),
    _entry("allergic_to", "is allergic to", _PERSON, (), "A is allergic to B"),
    _entry("manages", "manages", _PERSON, (), "A is the manager of B"),
)
# They name no types, since callers state facts about other things in some of the same words.
BUILT_IN = (
    *OF_ORGANISATIONS,
    *(
        _entry(name, name.replace("_", " "), (), (), f"B is {value}", one="object" if name == "has_age" else None)
        for group in GROUPS.values()
        for name, value in group.items()
        if all(name != each.name for each in OF_ORGANISATIONS)
    ),
)

# What a failure travels back along: a host takes down what runs on it, and that takes down its dependants.
OUTAGE = ("depends_on", "runs_on")


@dataclass(frozen=True)
class Vocabulary:
    """The built-in predicates, plus what a user's configuration adds."""

    predicates: Mapping[str, Predicate] = field(default_factory=lambda: {p.name: p for p in BUILT_IN})
    type_words: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # a user's type -> nouns that signal it
    known_names: Mapping[str, str] = field(default_factory=dict)  # spelling -> type

    def get(self, name: str) -> Predicate:
        """Predicates are open strings: an undeclared one is many-valued and has no parent."""
        return self.predicates.get(name) or Predicate(name)

    def root(self, name: str) -> str:
        return self._lineage(name)[-1]

    def with_narrower(self, name: str) -> tuple[str, ...]:
        return (name, *(other for other in self.predicates if name in self._lineage(other)[1:]))

    def _lineage(self, name: str) -> list[str]:
        """A predicate, and each broader one in turn."""
        lineage = [name]
        while (parent := self.get(lineage[-1]).parent) and parent not in lineage:
            lineage.append(parent)
        return lineage
