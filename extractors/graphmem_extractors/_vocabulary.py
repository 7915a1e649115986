"""The predicates and entity types that extraction, the fold and the planner share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

UNKNOWN_TYPE = "thing"
SYSTEM_TYPES = frozenset({"service", "datastore", "topic", "external"})
ENTITY_TYPES = SYSTEM_TYPES | {"host", "team", "person", "organisation", "place", "incident", "alert", "runbook"}


@dataclass(frozen=True)
class Predicate:
    name: str
    parent: str | None = None  # the broader predicate that this one counts as
    one: Literal["subject", "object"] | None = None  # the side that has one value at a time
    phrases: tuple[str, ...] = ()  # how a user's own predicate is written, such as "backs up"
    subject_types: tuple[str, ...] = ()
    object_types: tuple[str, ...] = ()


BUILT_IN = (
    Predicate("depends_on"),
    Predicate("calls", parent="depends_on"),
    Predicate("reads_from", parent="depends_on"),
    Predicate("writes_to", parent="depends_on"),
    Predicate("publishes_to", parent="depends_on"),
    Predicate("consumes_from", parent="depends_on"),
    Predicate("sends_to"),
    Predicate("owns", one="subject"),
    Predicate("runs_on"),
    Predicate("member_of"),
    Predicate("leads", parent="member_of"),
    Predicate("caused"),
    Predicate("fixed"),
    Predicate("runbook_for"),
    Predicate("works_for"),
    Predicate("lives_in", one="object"),
    Predicate("located_in"),
    Predicate("prefers"),
    Predicate("dislikes"),
    Predicate("allergic_to"),
    Predicate("manages"),
)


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
