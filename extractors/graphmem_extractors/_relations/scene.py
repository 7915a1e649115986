"""Who and what a passage is talking about, and so what each phrase refers to."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from graphmem_extractors._keys import name_key
from graphmem_extractors._lexicon import kinds
from graphmem_extractors._names.directory import Directory
from graphmem_extractors._names.spelling import TECHNOLOGY
from graphmem_extractors._names.structure_votes import heading_name
from graphmem_extractors._records import Mention, Passage, Referent
from graphmem_extractors._relations.statements import HOSTS, SYSTEMS, TEAMS, is_product
from graphmem_extractors._text.outline import Heading, Token
from graphmem_extractors._text.phrases import Phrase
from graphmem_extractors._text.register import Register, page_key, register_of
from graphmem_extractors._vocabulary import UNKNOWN_TYPE

_REMEMBERED = 24  # sightings; a pronoun does not reach further back


class _Sighting(NamedTuple):
    entity: Referent
    sentence: int
    as_subject: bool


class Scene:
    def __init__(self, passage: Passage, directory: Directory) -> None:
        self.directory = directory
        self._passage = passage
        self.mentions: dict[Mention, None] = {}
        self.namesakes: set[str] = set()  # keys that were mentioned before another sense was chosen
        self.spellings: set[str] = set()  # of the mentions
        self.about: Referent | None = None  # the entity that leads this table row or list item
        self.register = _register(passage, directory)
        self.in_page = self.register is not Register.NOTE
        self.speaker = self.mention(passage.speaker, "person") if passage.speaker else None
        self._page = self.lookup(passage.subject) if passage.subject else None
        self._topics: dict[int, Referent | None] = {}
        self._recent: list[_Sighting] = []  # newest first
        self._sentence = 0
        self.opens_paragraph = False
        self._focus: tuple[Referent, int] | None = None  # what "it" last meant, and in which sentence
        self._headed: list[Referent] = []  # the systems of a heading such as "Atlas and Beacon"
        self.group: list[Referent] = []  # the last list of systems
        self._described: dict[str, tuple[Referent, set[str]]] = {}  # by the noun, with the words before it
        self._latter: list[Referent] = []  # left over from "the former"
        self.openers: list[str] = []  # the names that open the paragraphs still to come

    @property
    def topic(self) -> Referent | None:
        return self.about or self.section_topic

    @property
    def section_topic(self) -> Referent | None:
        levels = [level for level in self._topics if level < 2 or self.register is not Register.GUIDE]
        headed = (self._topics[level] for level in sorted(levels, reverse=True))
        return next((topic for topic in headed if topic), self._page)

    def enter(self, heading: Heading) -> None:
        name = heading_name(heading)
        topic = self.lookup(name) if name else None
        topic = topic or self._named_with_note(heading, name)
        if topic and topic.type in (UNKNOWN_TYPE, TECHNOLOGY) and (heading.level or self._page):
            topic = None
        self._topics = {level: known for level, known in self._topics.items() if level < heading.level}
        self._topics[heading.level] = topic
        self._recent, self._focus = [], None
        listed = [entity for text in heading.names if (entity := self.directory.find(text)) and entity.type in SYSTEMS]
        self._headed = [self.note(entity) for entity in listed] if " and " in heading.text else []

    def _named_with_note(self, heading: Heading, name: str) -> Referent | None:
        """The topic of "Atlas overview" or "Runbook: fare-rules is slow"."""
        words = name.split()
        shorter = (" ".join(words[:-n]) for n in (1, 2) if len(words) > n and words[-1].lower() in kinds.PAGE_NOUNS)
        found = {entity for text in (*heading.names, *shorter) if (entity := self.lookup(text))}
        typed = [entity for entity in found if entity.type in SYSTEMS | HOSTS | TEAMS and not is_product(entity)]
        return typed[0] if len(typed) == 1 else None

    def lookup(self, spelling: str) -> Referent | None:
        """The known entity of this name, noted as a mention."""
        found = self.directory.find(spelling) or self._without_type_noun(spelling)
        if found:
            self.note(found, spelling, is_alias=found.key != name_key(spelling) and self.directory.is_alias(spelling))
        return found

    def _without_type_noun(self, spelling: str) -> Referent | None:
        name, _, noun = spelling.rpartition(" ")
        return self.directory.find(name) if name and noun.lower() in kinds.TYPE_NOUNS else None

    def mention(self, spelling: str, kind: str = UNKNOWN_TYPE) -> Referent:
        """As `lookup`, but an unknown name becomes an entity."""
        return self.lookup(spelling) or self.note(Referent(name_key(spelling), spelling, kind), spelling)

    def note(self, entity: Referent, spelling: str = "", *, is_alias: bool = False) -> Referent:
        if entity.type != TECHNOLOGY or entity.name.lower() not in kinds.TOOLS:
            self.mentions[Mention(entity, spelling or entity.name, is_alias)] = None
        self.spellings.add(spelling)
        return entity

    def as_sense(self, entity: Referent, kind: str) -> Referent | None:
        sense = self.directory.sense(entity, kind)
        if sense and sense != entity:
            self.namesakes.add(entity.key)
            self.note(sense)
        return sense

    def name_token(self, token: Token) -> Referent | None:
        """The entity that a candidate name stands for."""
        spelling = self._trimmed(token)
        if self.directory.find(spelling) is None:
            longer = self.directory.longer(spelling) if token.shape == "initial" else []
            people = [entity for entity in longer if entity.type == "person"]
            return self.note(people[0], spelling) if len(people) == 1 else None
        found = self.lookup(spelling)
        # Outside backticks, an identifier of no known type is most likely a system, unless it could be English.
        is_identifier = token.shape == "identifier" and not ("-" in spelling and spelling.islower())
        if found and found.type == UNKNOWN_TYPE and is_identifier and self.register is not Register.GUIDE:
            return found._replace(type="service")
        return found

    def _trimmed(self, token: Token) -> str:
        """The "Atlas" of "Restart Atlas" or "Atlas API", where that is the name that is known."""
        if " " not in token.text:
            return token.text
        whole = self.directory.find(token.text)
        kind = whole.type if whole else UNKNOWN_TYPE
        tail = token.text.partition(" ")[2]
        opens = token.shape == "initial" or (token.text.split()[0].isupper() and self._type_of(tail) == "person")
        if opens and kind == UNKNOWN_TYPE and self._type_of(tail) != UNKNOWN_TYPE:
            return tail
        stem, _, noun = token.text.rpartition(" ")
        is_padded = noun.lower() in ("api", "service", "system", "platform") and kind in (UNKNOWN_TYPE, "service")
        is_topic = whole is not None and whole == self.topic
        return stem if is_padded and not is_topic and self._type_of(stem) in ("service", "external") else token.text

    def _type_of(self, spelling: str) -> str:
        found = self.directory.find(spelling)
        return found.type if found else UNKNOWN_TYPE

    def begin_sentence(self, about: str, *, opens_paragraph: bool) -> None:
        self._sentence += 1
        self.opens_paragraph = opens_paragraph
        self.about = self.lookup(about) if about else None

    def remember(self, entities: Iterable[Referent], *, as_subjects: bool = False) -> None:
        listed = list(dict.fromkeys(entities))
        seen = [_Sighting(entity, self._sentence, as_subjects) for entity in listed]
        self._recent = (seen + self._recent)[:_REMEMBERED]
        systems = [entity for entity in listed if entity.type in SYSTEMS]
        if len(systems) > 1:
            self.group = systems

    def keep_in_focus(self, entity: Referent) -> None:
        """Writers keep "it" for one thing from sentence to sentence, whatever else is a subject meanwhile."""
        self._focus = entity, self._sentence

    def in_focus(self) -> Referent | None:
        return self._focus[0] if self._focus and self._sentence - self._focus[1] <= 1 else None

    def fitting(self, fits: Callable[[Referent], bool]) -> list[Referent]:
        """Every such entity in the section so far, likeliest first."""
        return [e for e in dict.fromkeys(self._salient(as_subject=False)) if fits(e) and not is_product(e)]

    def describe(self, entity: Referent, description: Phrase) -> None:
        self._described[description.noun] = entity, {token.word for token in description.tokens}

    def described_as(self, noun: str, modifiers: list[str]) -> Referent | None:
        """What "the screen" means after "X is a big screen"."""
        entity, said = self._described.get(noun, (None, set()))
        return entity if set(modifiers) <= said else None

    def running(self, types: frozenset[str]) -> Referent | None:
        """The subject under discussion, or the topic, if it has one of these types."""
        subjects = {self.about, self.topic, self._page, *(seen.entity for seen in self._recent if seen.as_subject)}
        typed = {entity for entity in subjects if entity and entity.type in types}
        return self.latest(typed.__contains__, as_subject=True) if typed else None

    def _salient(self, *, as_subject: bool) -> list[Referent]:
        """What a pronoun could mean, likeliest first: recent subjects, then the topic, then the rest by age."""

        def rank(seen: _Sighting) -> float:
            age = self._sentence - seen.sentence
            if (
                seen.as_subject
                and seen.entity.type in ("datastore", "topic")
                and seen.entity != self.in_focus()
                and self.in_focus()
            ):
                return age + 2
            if seen.as_subject:
                return age if age < 2 else age + 0.5
            return 0.5 if age == 0 and not as_subject else age + 2

        # Of an earlier sentence's subjects, the first was its main one.
        current = [seen for seen in self._recent if seen.sentence == self._sentence or not seen.as_subject]
        ranked = [(rank(seen), seen.entity) for seen in (*current, *reversed(self._recent))]
        standing = ((0.7, self.about), (1.5, self.topic), (9, self._page))  # ranks on the same scale, in sentences
        ranked += [(place, entity) for place, entity in standing if entity]
        if self.register is Register.GUIDE:
            ranked = [pair for pair in ranked if pair[0] <= 1 or pair[1] in (self._page, self._topics.get(0))]
        return [entity for _, entity in sorted(ranked, key=lambda pair: pair[0])]

    def latest(self, fits: Callable[[Referent], bool], *, as_subject: bool) -> Referent | None:
        return next((e for e in self._salient(as_subject=as_subject) if fits(e) and not is_product(e)), None)

    def several(self, count: int, kind: str | None = None) -> list[Referent]:
        """What "both" or "the three services" means."""
        if len(self._headed) == count:
            return self._headed
        subjects = [seen.entity for seen in self._recent if seen.as_subject]
        group = self.group if len(self.group) == count else []
        in_sentence = {seen.entity for seen in self._recent if seen.sentence == self._sentence}
        is_fresh = {seen.entity for seen in self._recent[:count]} == set(group) or set(group) <= in_sentence
        leading = group if is_fresh or kind or len(set(subjects)) < count else []
        types = {kind} if kind else SYSTEMS
        for pool in (leading, subjects, group, self._salient(as_subject=False)):
            found = [entity for entity in dict.fromkeys(pool) if entity.type in types]
            if len(found) >= count:
                return found[:count]
        return self.featured(count)

    def featured(self, count: int | None) -> list[Referent]:
        """The systems that have a paragraph or a section each, if there are just as many as are meant."""
        found = dict.fromkeys(self.directory.find(name) for name in self.openers)
        systems = [entity for entity in found if entity and entity.type in SYSTEMS]
        if (len(systems) == count or (not count and len(systems) > 1)) and self.register is Register.DESCRIPTION:
            return [self.note(entity) for entity in systems]
        return self.elsewhere_on_page("systems", SYSTEMS, count)

    def only(self, kind: str) -> Referent | None:
        """The one entity of this type that the section has named so far."""
        found = {entity for entity in self._salient(as_subject=True) if entity.type == kind and not is_product(entity)}
        return found.pop() if len(found) == 1 else None

    def elsewhere_on_page(
        self, aspect: Literal["systems", "teams"], types: frozenset[str], count: int | None
    ) -> list[Referent]:
        """The entities that other chunks of this page named, if there are just as many as are meant."""
        listed = self.directory.listed_under(page_key(self._passage, aspect)) if self.in_page else []
        fitting = [entity for entity in listed if entity.type in types]
        return [self.note(entity) for entity in fitting] if count in (len(fitting), None) else []

    def writers(self) -> list[Referent]:
        """The team that "we" are: the one that the page is about, or the only one that it names."""
        if self.topic and self.topic.type == "team":
            return [self.topic]
        return self.elsewhere_on_page("teams", TEAMS, 1)

    def led_by(self, person: Referent) -> list[Referent]:
        return [self.note(team) for team in self.directory.longer(f"{person.name}'s") if team.type == "team"]

    def first_named(self, kind: str) -> Referent | None:
        """A note about something new begins with it."""
        return next((seen.entity for seen in reversed(self._recent) if seen.entity.type == kind), None)

    def just_mentioned(self, types: frozenset[str]) -> list[Referent]:
        """The latest entity of these types in this sentence or the two before, or else the topic."""
        near = [seen.entity for seen in self._recent if self._sentence - seen.sentence <= 2]
        return [entity for entity in (*near, self.topic) if entity and entity.type in types][:1]

    def one_of_two(self, *, first: bool) -> list[Referent]:
        if not first and self._latter:
            return [self._latter.pop()]
        seen = [each for each in reversed(self._recent) if each.entity.type in SYSTEMS]
        named = _last_two([each.entity for each in seen])
        leading = {each.sentence: each.entity for each in reversed(seen) if each.as_subject}  # one for each sentence
        subjects = _last_two([leading[sentence] for sentence in sorted(leading)])
        pair = self.group if named and set(named) == set(self.group) else subjects or named
        self._latter = pair[1:] if first else []
        return pair[:1] if first else pair[-1:]

    def by_head_word(self, phrase: Phrase) -> Referent | None:
        """As in "The Vault", soon after "the Records Vault"."""
        if len(phrase.tokens) != 2 or phrase.determiner != "the" or phrase.head.shape != "proper":
            return None
        ending = f" {phrase.head.text}"
        found = self.latest(lambda entity: entity.name.endswith(ending), as_subject=True)
        longer = [entity for entity in self.directory.longer(phrase.head.text) if entity.name.endswith(ending)]
        if not found and len(longer) == 1 and self.register is not Register.GUIDE:
            found = longer[0]
        return self.note(found, phrase.head.text) if found else None


def _last_two(entities: list[Referent]) -> list[Referent]:
    latest = list(dict.fromkeys(reversed(entities)))[:2]
    return latest[::-1] if len(latest) == 2 else []


def _register(passage: Passage, directory: Directory) -> Register:
    """A page with an owner or a host describes a system. Any other is a guide if some part of it is one."""
    own = register_of(passage)
    if not passage.title or passage.subject:
        return own
    marked = (each for each in (Register.DESCRIPTION, Register.GUIDE) if directory.name(page_key(passage, each)))
    return next(marked, own)
