"""The tagged words and phrases that a question is read as."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, NamedTuple

from graphmem._core.graph import Period
from graphmem._read.planner._query import Kind
from graphmem_extractors._records import Referent

# Relations that are no single predicate. The angle brackets keep them apart from a user's own.
IMPACT = "<impact>"  # what fails with it
EXPOSURE = "<exposure>"  # what it fails with
WARN = "<warn>"  # who owns what fails with it
PEERS = "<peers>"  # who shares a team with it

# The values of a verb that stands in for unknown words. The second is for those that say "rests on" in some way.
GUESSES = frozenset({"guessed", "leaning"})


class Tag(Enum):
    NAME = auto()  # an entity, or with no `entities` something that only looks like one
    WORD = auto()  # a word that the planner does not know
    ASK = auto()  # who, which, where
    HEAD = auto()  # a noun for a kind of entity: databases, team, everything
    ROLE = auto()  # a noun for one end of a relation: owner, dependents
    VERB = auto()
    PREPOSITION = auto()
    FAILURE = auto()  # goes down, outage, restart
    POSSESSIVE = auto()
    PRONOUN = auto()
    SPEAKER = auto()  # I, we
    ARTICLE = auto()
    AUXILIARY = auto()
    RELATIVE = auto()
    AND = auto()
    IF = auto()
    COMMA = auto()
    STOP = auto()
    DEPTH = auto()  # directly, ultimately
    TIME = auto()  # now, previously
    SEQUENCE = auto()  # before, after
    SUCCESSION = auto()  # preceded, successor
    DATE = auto()
    HOW = auto()
    CONNECTION = auto()
    SAME = auto()
    BOTH = auto()
    EXCEPT = auto()
    NOT = auto()
    FOREIGN = auto()  # asks for something that no graph of entities holds
    FILLER = auto()


class Sense(NamedTuple):
    """One meaning of a relation word. It is `forward` when the word's subject is the fact's subject."""

    predicate: str
    forward: bool = True

    def flipped(self) -> "Sense":
        return Sense(self.predicate, not self.forward)


@dataclass(frozen=True, slots=True)
class Term:
    tag: Tag
    text: str = ""
    value: str = ""  # which member of its tag it is, such as "direct" for a DEPTH
    senses: tuple[Sense, ...] = ()
    kind: Kind | None = None
    tense: Literal["past", "present", ""] = ""
    entities: tuple[Referent, ...] = ()
    period: Period | None = None


Terms = Sequence[Term]
NOMINALS = (Tag.ASK, Tag.HEAD, Tag.ROLE)


def has(terms: Terms, *tags: Tag) -> bool:
    return any(term.tag in tags for term in terms)


def only(terms: Terms, *tags: Tag) -> list[Term]:
    return [term for term in terms if term.tag in tags]


def without(terms: Terms, *tags: Tag) -> list[Term]:
    return [term for term in terms if term.tag not in tags]


def index_of(terms: Terms, *tags: Tag, start: int = 0) -> int:
    """Where the first term with one of `tags` is, or the length when there is none."""
    return next((i for i in range(start, len(terms)) if terms[i].tag in tags), len(terms))


def tag_at(terms: Terms, index: int) -> Tag:
    """Beyond either end there is a full stop."""
    return terms[index].tag if 0 <= index < len(terms) else Tag.STOP


def means(term: Term, *predicates: str) -> bool:
    return any(sense.predicate in predicates for sense in term.senses)


class UnreadableError(Exception):
    """The clause is not one that the graph answers. The message completes "The graph cannot answer this: ..."."""


def not_recorded(term: Term) -> UnreadableError:
    return UnreadableError(f"it is about “{term.text}”, which no fact records")
