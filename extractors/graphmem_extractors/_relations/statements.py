"""The records that the relation rules read and write."""

from dataclasses import dataclass, field
from typing import NamedTuple

from graphmem_extractors._lexicon import kinds
from graphmem_extractors._records import Referent
from graphmem_extractors._text.clauses import Clause
from graphmem_extractors._text.mood import Mood
from graphmem_extractors._text.phrases import Phrase
from graphmem_extractors._vocabulary import SYSTEM_TYPES, UNKNOWN_TYPE

ANYTHING = Referent("*", "*", UNKNOWN_TYPE)

SYSTEMS = SYSTEM_TYPES
RESOURCES = frozenset({"datastore", "topic", "external"})  # systems that are used, and rarely use others
PARTIES = frozenset({"team", "person", "organisation"})
SERVICES = frozenset({"service"})
HOSTS = frozenset({"host"})
TEAMS = frozenset({"team"})
PEOPLE = frozenset({"person"})


class Statement(NamedTuple):
    subject: Referent
    predicate: str
    object: Referent
    ended: bool = False
    replaces: bool = False
    dated: bool = False  # tells of a change, so a date in its sentence is the date of that change


class Argument(NamedTuple):
    """An entity in its place in a clause."""

    entity: Referent
    phrase: Phrase
    prep: str
    whole: bool = True  # the entity itself, not "X's logs" or "a copy of X"
    named: bool = True  # by its name, not by a pronoun or a description


@dataclass
class Event:
    """A clause with its phrases resolved to entities."""

    clause: Clause
    mood: Mood
    subjects: list[Argument]
    objects: list[Argument]
    in_page: bool  # in a document, which describes; otherwise in a note, which reports
    nearby: list[Referent] = field(default_factory=list)  # every entity in its part of the sentence
    actors: list[Referent] = field(default_factory=list)  # whom it is about when its subject is no entity

    @property
    def verb(self) -> str:
        return self.clause.verb

    def subjects_of(self, types: frozenset[str]) -> list[Referent]:
        return [argument.entity for argument in self.subjects if argument.entity.type in types and argument.whole]

    def objects_of(self, types: frozenset[str], *preps: str) -> list[Referent]:
        """The whole entities of these types that follow one of these prepositions; "" is a direct object."""
        return [a.entity for a in self.objects if a.entity.type in types and a.prep in preps and a.whole]


def is_product(entity: Referent) -> bool:
    """Whether it is a bare "Postgres" or "AWS" and not some particular system."""
    name = entity.name.lower()
    return name in kinds.ENGINES or name in kinds.CLOUDS


def is_vendor(entity: Referent) -> bool:
    return entity.name.lower() in kinds.VENDORS or is_product(entity)


def dependency_predicate(verb_class: str, prep: str, target: Referent) -> str:
    """The narrowest predicate that the verb, the preposition and the target's type agree on."""
    inward = verb_class in ("reads_from", "consumes_from") or (prep in ("from", "off") and verb_class != "writes_to")
    outward = verb_class in ("writes_to", "publishes_to") or (prep in ("to", "into", "onto") and verb_class == "")
    if target.type == "topic":
        return "consumes_from" if inward else "publishes_to" if outward else "depends_on"
    if target.type == "datastore":
        return "reads_from" if inward else "writes_to" if outward else "depends_on"
    return "calls" if inward or outward or verb_class == "calls" else "depends_on"
