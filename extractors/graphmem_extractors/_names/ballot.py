"""Collects what one passage says about each spelling, and turns it into votes."""

from collections.abc import Callable, Iterator

from graphmem_extractors._keys import name_key
from graphmem_extractors._lexicon import kinds
from graphmem_extractors._names.descriptions import epithet
from graphmem_extractors._names.facets import PARTY, SPLIT_TYPES, UNCOMMON, Facet
from graphmem_extractors._names.spelling import short_forms, type_hints
from graphmem_extractors._records import Passage, Vote
from graphmem_extractors._text.outline import Token
from graphmem_extractors._text.register import Register, guide_signs, page_key, register_of
from graphmem_extractors._text.tokens import LONGEST_NAME, is_identifier
from graphmem_extractors._vocabulary import Vocabulary

Evidence = set[tuple[Facet, str]]


class Ballot:
    """A passage counts once for each thing that it says, however often it repeats itself."""

    def __init__(self, passage: Passage, is_word: Callable[[str], bool], vocabulary: Vocabulary) -> None:
        self.passage = passage
        self.is_word = is_word
        self.in_guide = register_of(passage) is Register.GUIDE
        self.page_signs = {Register.GUIDE: guide_signs(passage)}
        self.topic = passage.subject or ""  # the spelling of what the current section is about
        self.at_section_start = False
        self._own_nouns = {noun.lower(): kind for kind, nouns in vocabulary.type_words.items() for noun in nouns}
        self.type_nouns = kinds.TYPE_NOUNS | self._own_nouns
        self._evidence: dict[str, Evidence] = {}
        self._aliases: dict[str, str] = {}

    def add(self, spelling: str, facet: Facet, value: str = "") -> None:
        if spelling and len(spelling) <= LONGEST_NAME:
            self._evidence.setdefault(spelling, set()).add((facet, value))

    def add_name(self, spelling: str, facet: Facet, kind: str) -> None:
        self.add(spelling, Facet.NAMED)
        self.add(spelling, facet, kind)

    def add_alias(self, alias: str, name: str) -> None:
        if name and name_key(alias) != name_key(name):
            self.add(alias, Facet.ALIAS, name_key(name))
            self.add(name, Facet.NAMED)
            self._aliases[alias] = name

    def add_epithet(self, name: str, description: list[Token]) -> None:
        """So that "the patcher" can be understood after "Atlas is the patcher"."""
        if (said := epithet(description)) and name_key(said) != name_key(name):
            self.add(name, Facet.SHORT, name_key(said))
            is_doer = said.endswith(("er", "or")) and said.split()[-1] not in self.type_nouns
            if is_doer:
                self.add(name, Facet.SHORT, name_key(said.split()[-1]))
            if said.count(" ") == 2:
                self.add(name, Facet.SHORT, "".join(word[0] for word in said.split()))
            if is_doer and self.passage.headings and not type_hints(name)["person"]:
                self.add(name, Facet.ACTS, "service")

    def add_leader(self, person: str, team: str) -> None:
        """So that "Ana's team" can be understood."""
        for name in (person, person.partition(" ")[0]):
            self.add(team, Facet.SHORT, name_key(f"{name}'s"))

    def votes(self) -> tuple[Vote, ...]:
        for alias, name in (self._head_words() | self._initials() | self._aliases).items():
            for facet, kind in list(self._evidence.get(alias, ())):
                if facet in (Facet.ACTS, Facet.DESCRIBED, Facet.FAINT):
                    self.add(name, facet, kind)
        votes = {vote for spelling, evidence in self._evidence.items() for vote in self._votes(spelling, evidence)}
        for register, signs in self.page_signs.items():
            if signs:
                votes.add(Vote(page_key(self.passage, register), Facet.PAGE.value, "", signs))
        return tuple(sorted(vote for vote in votes if vote.key))

    def _head_words(self) -> dict[str, str]:
        """What is said of "the Vault" is said of the "Records Vault" in the same passage."""
        endings = {spelling.rpartition(" ")[2]: spelling for spelling in self._evidence if " " in spelling}
        return {word: name for word, name in endings.items() if word.lower() in self.type_nouns and word[0].isupper()}

    def _initials(self) -> dict[str, str]:
        long = (spelling for spelling in self._evidence if spelling.count(" ") > 1 and spelling.istitle())
        return {"".join(word[0] for word in spelling.split()): spelling for spelling in long}

    def _votes(self, spelling: str, evidence: Evidence) -> Iterator[Vote]:
        key = name_key(spelling)
        yield Vote(key, Facet.SPELLING.value, spelling, 1)
        for facet, value in evidence | self._inferred(spelling, evidence):
            if facet is Facet.SHORT:
                yield Vote(value, facet.value, key, 1)
                continue
            yield Vote(key, facet.value, value, 1)
            may_be_team = value == PARTY and not is_identifier(spelling) and not type_hints(spelling)["person"]
            if may_be_team or (value in SPLIT_TYPES and facet is not Facet.ALIAS):
                yield Vote(f"{key}#{'team' if may_be_team else value}", Facet.SPELLING.value, spelling, 1)

    def _inferred(self, spelling: str, evidence: Evidence) -> Evidence:
        """What follows from a name's spelling together with what the passage said of it."""
        said = {value for facet, value in evidence if facet in (Facet.ACTS, Facet.DESCRIBED)}
        words = spelling.lower().replace("-", " ").split()
        inferred: Evidence = set()
        if len(words) > 1 and (own := self._own_nouns.get(words[-1]) or self._own_nouns.get(words[0])):
            inferred.add((Facet.DESCRIBED, own))
        if uncommon := self._is_uncommon(spelling, said):
            inferred.add((Facet.ACTS, UNCOMMON))
        if said & {"team", PARTY} and self.passage.headings and not self.in_guide:
            inferred.add((Facet.SHORT, page_key(self.passage, "teams")))
        is_named = any(facet in (Facet.NAMED, Facet.DECLARED) for facet, _ in evidence)
        if is_named and (kind := self._rough_type(spelling, said, uncommon=uncommon)):
            inferred |= {(Facet.SHORT, form) for form in short_forms(spelling, kind)}
        return inferred

    def _is_uncommon(self, spelling: str, said: set[str]) -> bool:
        words = spelling.lower().split()
        if not (1 < len(words) < 4 and spelling.istitle()) or any(word in self.type_nouns for word in words):
            return False
        if words[0] in kinds.MAKERS | kinds.CLOUDS or any(type_hints(spelling).values()):
            return False
        strange = [not self.is_word(word) and word not in kinds.TOOLS for word in words]
        return strange[-1] or (any(strange) and bool(said & {PARTY, "person"}))

    def _rough_type(self, spelling: str, said: set[str], *, uncommon: bool) -> str | None:
        """Enough of a type to tell how the name would be shortened."""
        hints = type_hints(spelling)
        if hints["person"] or "person" in said or (uncommon and "team" not in said):
            return "person"
        if said & {"team", PARTY}:
            return "team"
        is_long = spelling.count(" ") > 1 and spelling.istitle() and bool(self.passage.headings) and not self.in_guide
        is_system = said - {"place", "organisation"} or hints["service"] or hints["datastore"] or is_long
        return "service" if is_system or spelling in self._aliases.values() else None
