"""The records that the relation rules read and write."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from graphmem_extractors._lexicon import grammar, kinds
from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._records import Referent
from graphmem_extractors._text.clauses import Clause
from graphmem_extractors._text.mood import Mood, is_past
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

SOURCE = ("from", "off")
GOAL = ("to", "onto", "into", "under")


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

    @property
    def passive(self) -> bool:
        return self.clause.passive

    @property
    def past(self) -> bool:
        return is_past(self.clause)

    @property
    def is_fragment(self) -> bool:
        return self.clause.at < 0

    @property
    def is_routine(self) -> bool:
        """Whether a page says this in the simple present, so that "moves" or "drops" is daily work and no news."""
        return self.in_page and self.clause.tense in ("VBZ", "VBP") and self.clause.tag != "VBN"

    @property
    def is_cover(self) -> bool:
        """Whether it is about standing in for a while, which changes neither owners nor teams."""
        text = " ".join(token.word for token in self.clause.tokens[self.clause.begin : self.clause.end])
        before = {token.word for token in self.clause.tokens[: self.clause.begin]}
        covering = (
            self.says(grammar.COVER)
            or "a favo" in text
            or "cover" in before
            or "on call" in text
            or ("this week" in text and self.clause.tag not in ("VBD", "VBN"))
        )
        return covering and not self.says({"own", "ownership", "owner"})

    @property
    def is_new_state(self) -> bool:
        """Whether a note tells how things stand from now on, so that they stood otherwise before."""
        is_dated = (
            self.says(grammar.NOW) or self.mood is Mood.FUTURE or (self.clause.tag == "VBG" and bool(self.clause.tense))
        )
        return (
            is_dated
            and not self.says(grammar.ALSO - {"both"} if len(self.subjects) > 1 else grammar.ALSO)
            and not self.in_page
        )

    @property
    def has_other_object(self) -> bool:
        """Whether the verb acts on something that is neither an entity nor a link to one."""
        direct = next((phrase for phrase in self.clause.objects if phrase.start == self.clause.at + 1), None)
        if direct is None or direct.prep or self.verb == "be" or direct.noun in _LINKS:
            return False
        return not any(argument.phrase is direct for argument in self.objects)

    @property
    def has_named_subject(self) -> bool:
        return any(argument.whole and argument.named for argument in self.subjects)

    def says(self, words: Iterable[str]) -> bool:
        return not self.clause.words.isdisjoint(words)

    def subjects_of(self, types: frozenset[str]) -> list[Referent]:
        return entities((argument for argument in self.subjects if argument.whole), types)

    def objects_of(self, types: frozenset[str], *preps: str) -> list[Referent]:
        """The whole entities of these types that follow one of these prepositions; "" is a direct object."""
        return entities((argument for argument in self.objects if argument.prep in preps and argument.whole), types)

    def implied_systems(self) -> list[Referent]:
        """The systems that it is about: its subjects, those of "X's pods" or "ownership", or the running one."""
        named = self.subjects_of(SYSTEMS)
        if named or self.has_named_subject:
            return named
        is_aspect = all(phrase.noun in _ASPECTS for phrase in self.clause.subjects)
        return (entities(self.subjects, SYSTEMS) or self.actors) if is_aspect else []

    def moved_systems(self) -> list[Referent]:
        """What a verb of motion moves: its objects, or else its subjects."""
        direct = [a for a in self.objects if not a.prep and (a.whole or a.phrase.noun in verbs.DEPLOYING)]
        return entities(direct, SYSTEMS) or self.implied_systems()

    def listed_after_colon(self) -> list[Referent]:
        """The systems in "looks after the shared stuff: A and B"."""
        tokens = self.clause.tokens
        colon = next((at for at in range(self.clause.at + 1, len(tokens)) if tokens[at].text in ":—–"), len(tokens))
        return entities((a for a in self.objects if a.whole and a.phrase.link and a.phrase.start > colon), SYSTEMS)


_LINKS = verbs.LINK_NOUNS | verbs.CONTRACTS | {"client", "code", "check", "support", "reliance", "tie", "cord"}
_ASPECTS = verbs.OWNING_WORDS | kinds.ASPECT_NOUNS | verbs.DEPLOYING


def entities(arguments: Iterable[Argument], types: frozenset[str]) -> list[Referent]:
    return [argument.entity for argument in arguments if argument.entity.type in types]


def pairs(subjects: list[Referent], predicate: str, objects: list[Referent], **how: bool) -> Iterator[Statement]:
    for subject, target in product(subjects, objects):
        if subject.key != target.key:
            yield Statement(subject, predicate, target, **how)


def is_product(entity: Referent) -> bool:
    """Whether it is a bare "Postgres" or "AWS" and not some particular system."""
    name = entity.name.lower()
    return name in kinds.ENGINES or name in kinds.CLOUDS


def is_vendor(entity: Referent) -> bool:
    return entity.name.lower() in kinds.VENDORS or is_product(entity)


def dependency_predicate(verb_class: str, prep: str, target: Referent) -> str:
    """The narrowest predicate that the verb, the preposition and the target's type agree on."""
    inward = verb_class in ("reads_from", "consumes_from") or prep in SOURCE
    outward = verb_class in ("writes_to", "publishes_to") or (prep in GOAL and verb_class == "")
    if target.type == "topic":
        return "consumes_from" if inward else "publishes_to" if outward else "depends_on"
    if target.type == "datastore":
        return "reads_from" if inward else "writes_to" if outward else "depends_on"
    return "calls" if inward or outward or verb_class == "calls" else "depends_on"
