"""The votes that one passage casts about the names in it."""

import re
from collections import Counter
from collections.abc import Callable

from graphmem_extractors._keys import name_key
from graphmem_extractors._lexicon import grammar, kinds
from graphmem_extractors._lexicon.relations import OWNING, PLAIN_VERBS, ROLE_PREDICATES, ROLES, SURE_USING, TAKING
from graphmem_extractors._names.descriptions import aliases, aside_type, described_type, descriptions, epithet, epithets, named_in
from graphmem_extractors._names.facets import IMPLIED_TYPES, INTERNAL, PARTY, SPLIT_TYPES, SYSTEM, UNCOMMON, Facet
from graphmem_extractors._names.roles import role_hints
from graphmem_extractors._names.spelling import abbreviates, short_forms, type_hints
from graphmem_extractors._records import Passage, Vote
from graphmem_extractors._text.blocks import Span
from graphmem_extractors._text.clauses import Clause, find_clauses
from graphmem_extractors._text.mood import Mood, mood_of
from graphmem_extractors._text.outline import Entry, Heading, Item, Sentence, Token
from graphmem_extractors._text.phrases import Phrase
from graphmem_extractors._text.register import GUIDE_SIGNS, Register, guide_signs, page_key, register_of
from graphmem_extractors._text.tokens import LONGEST_NAME, is_identifier, split_parts, tokenise
from graphmem_extractors._vocabulary import Vocabulary

_SHORT_NOTE = 100  # characters
_SHORT_STATEMENT = 6  # tokens; "checkout depends on payments." names two things, though neither looks like a name


def cast_votes(
    passage: Passage, items: list[Item], is_word: Callable[[str], bool], vocabulary: Vocabulary
) -> tuple[Vote, ...]:
    ballot = _Ballot(passage, is_word, vocabulary)
    for item in items:
        if isinstance(item, Heading):
            ballot.add_heading(item)
        elif isinstance(item, Entry):
            ballot.add_entry(item)
        else:
            ballot.add_sentence(item)
    return ballot.votes()


class _Ballot:
    def __init__(self, passage: Passage, is_word: Callable[[str], bool], vocabulary: Vocabulary) -> None:
        self._passage = passage
        self._is_word = is_word
        self._is_guide = register_of(passage) is Register.GUIDE
        self._page_signs = {Register.GUIDE: guide_signs(passage)}
        own_nouns = {noun.lower(): kind for kind, nouns in vocabulary.type_words.items() for noun in nouns}
        self._own_nouns = own_nouns
        self._type_nouns = kinds.TYPE_NOUNS | own_nouns
        self._cast: dict[str, set[tuple[str, str]]] = {}  # a passage counts once, however often it repeats itself
        self._topic = passage.subject or ""
        self._subject = ""  # the last name that was a subject, which "it" probably means
        self._opens_section = False
        self._aliases: dict[str, str] = {}
        if passage.subject:
            self._vote(passage.subject, Facet.DECLARED)
        if passage.speaker:
            self._vote(passage.speaker, Facet.NAMED)
            self._vote(passage.speaker, Facet.DESCRIBED, "person")

    def _vote(self, spelling: str, facet: Facet, value: str = "") -> None:
        if spelling and len(spelling) <= LONGEST_NAME and (value or facet is not Facet.ACTS):
            self._cast.setdefault(spelling, set()).add((facet, value))

    def add_heading(self, heading: Heading) -> None:
        parts = split_parts(tokenise(Span(heading.text, 0)))
        name = heading_name(heading)
        for spelling in heading.names:
            if is_identifier(spelling) and spelling == name and heading.level:
                self._vote(spelling, Facet.DECLARED)
        if name and heading.level == 0 and not self._passage.headings and name[0].isupper() and name in self._passage.text:
            self._vote(name, Facet.NAMED)
        if name and name.lower().removesuffix("s") not in ROLES and not (self._passage.subject and heading.level < 2):
            self._topic, self._subject = name, ""
            self._opens_section = (name.istitle() or is_identifier(name)) and (heading.level < 2 or not self._is_guide)
        is_title = heading.level == 1 and len(self._passage.headings) == 1 and not self._is_guide
        if is_title and heading.names == [name] and " " not in name and self._passage.text.count(name) > 1:
            self._vote(name, Facet.ACTS, SYSTEM)
        self._add_aliases(heading.text, 0, Sentence(0, 0, parts))
        for part in parts:
            if part.after and (kind := aside_type(part, self._type_nouns)):
                self._vote(part.after, Facet.DESCRIBED, kind)

    def add_entry(self, entry: Entry) -> None:
        holder, role = entry.holder or self._topic, entry.role
        if role == "listed":
            self._add_listing(holder, entry.values[0])
        elif role == "kind":
            opening = re.split(r"[,(;]| (?:for|of|that|with|on) ", entry.values[0])[0]
            kind = described_type(tokenise(Span(opening, 0)), self._type_nouns)
            if kind and not (kind == "host" and opening.endswith("ers")):  # "game servers" are programs
                self._vote(holder, Facet.DESCRIBED, kind)
            self._add_epithet(holder, tokenise(Span(opening.lower(), 0)))
        elif role == "alias":
            for value in entry.values:
                self._add_alias(value, holder)
        elif role == "channel":
            channel = re.sub(r"^(?:team|ask|help)-|-(?:team|help)$", "", entry.values[0].lstrip("#@"))
            if entry.holder and abbreviates(channel, holder):
                self._cast.setdefault(holder, set()).add((Facet.SHORT, name_key(channel)))
        elif role == "alert":
            self._add_values([value for value in entry.values if is_identifier(value)], "alert")
        elif role == "team":
            self._add_values(entry.values, "team")
        elif role in ("edge", "flow"):
            self._add_values([holder, *entry.values], SYSTEM)
            self._vote(holder, Facet.ACTS, "service")
        elif role in ROLE_PREDICATES:
            predicate, inverse = ROLE_PREDICATES[role]
            holder_type, value_type = IMPLIED_TYPES[predicate][:: -1 if inverse else 1]
            self._add_values(entry.values, value_type)
            if role == "owner" and not entry.holder and self._passage.title and len(self._passage.headings) < 2:
                self._page_signs[Register.DESCRIPTION] = GUIDE_SIGNS
            for person in entry.values if role == "lead" else ():
                self._add_leader(person, holder)
            if entry.holder or len(holder.split()) == 1 or holder.istitle():
                self._vote(holder, Facet.ACTS, holder_type)
                self._vote(holder if entry.holder or role != "owner" or entry.start > 200 else "", Facet.NAMED)

    def _add_leader(self, person: str, team: str) -> None:
        """So that "Ana's team" can be understood."""
        for name in {person, person.split()[0]}:
            self._vote(team, Facet.SHORT, name_key(f"{name}'s"))

    def _add_listing(self, name: str, kind: str) -> None:
        if kind == "name" or (" " in name and name.split()[-1].islower() and kind == "system"):
            return
        self._vote(name, Facet.DECLARED)
        # A column headed "Service" often lists a database or two as well.
        self._vote(name, Facet.ACTS if kind in ("system", "service") else Facet.DESCRIBED, kind)

    def _add_values(self, values: list[str], kind: str) -> None:
        for value in values:
            is_prose = " " in value and value.split()[-1].islower() and value.split()[-1] not in self._type_nouns
            if not is_prose:
                self._vote(value, Facet.NAMED)
                self._vote(value, Facet.DESCRIBED if kind in ("host", "person", "alert") else Facet.ACTS, kind)

    def add_sentence(self, sentence: Sentence) -> None:
        for part in sentence.parts:
            for at, token in enumerate(part.tokens):
                if _is_plainly_named(part.tokens, at, in_guide=self._is_guide):
                    self._vote(token.text, Facet.NAMED)
                if token.shape and at and part.tokens[at - 1].word in grammar.HONORIFICS:
                    self._vote(token.text, Facet.DESCRIBED, "person")
            if not sentence.parsed or self._passage.text[sentence.end - 1] == "?":
                continue
            if part.after and (kind := aside_type(part, self._type_nouns)):
                self._vote(part.after, Facet.DESCRIBED, kind)
            for clause in find_clauses(part.tokens):
                self._add_clause(clause)
                if self._opens_section and not part.aside:
                    self._add_opening(clause)
                self._opens_section = False
        self._add_aliases(self._passage.text[sentence.start : sentence.end], sentence.start, sentence)

    def _add_opening(self, clause: Clause) -> None:
        """Under a heading that is a name, "The launcher." or "Our login service takes…" describes it."""
        first = clause.subjects[0] if clause.subjects else None
        is_topic = first is None or first.head.word == "it" or first.head.text == self._topic
        if is_topic and clause.tense == "VBZ" and clause.verb != "be" and self._passage.headings and self._topic not in self._passage.headings[1:-1]:
            self._vote(self._topic, Facet.ACTS, "service")
        if first and not first.start and (clause.at < 0 or first.determiner == "our" or first.determiner == "this"):
            if first.determiner in ("the", "our"):
                self._add_epithet(self._topic, first.tokens)
            if first.determiner and not first.head.shape and (kind := described_type(first.tokens, self._type_nouns)):
                self._vote(self._topic, Facet.DESCRIBED, kind)

    def _add_epithet(self, name: str, tokens: list[Token]) -> None:
        if (said := epithet(tokens)) and name_key(said) != name_key(name):
            self._vote(name, Facet.SHORT, name_key(said))
            if said.endswith(("er", "or")) and said.split()[-1] not in self._type_nouns and not type_hints(name)["person"]:
                self._vote(name, Facet.ACTS, "service" if self._passage.headings else "")

    def _add_clause(self, clause: Clause) -> None:
        for name, phrase in () if self._is_guide else epithets(clause):
            self._add_epithet(name, phrase.tokens)
        for name, kind in descriptions(clause, self._type_nouns):
            self._vote(name, Facet.DESCRIBED, kind)
            if not name.islower() or kind != "incident":
                self._vote(name, Facet.NAMED)
        for phrase in (*clause.subjects, *clause.objects):
            self._add_lower_case_team(phrase)
        is_owner = clause.verb in OWNING | TAKING - {"run"} and not clause.passive and clause.verb != "run"
        if clause.subjects and not clause.antecedent and not is_owner and (subject := named_in(clause.subjects[0])):
            self._subject = subject.text
        if mood_of(clause) is Mood.UNREAL or (self._is_guide and (clause.verb not in PLAIN_VERBS or clause.tense not in ("VBZ", "VBP"))):
            return
        if clause.verb in ("lead", "head", "head up") and clause.subjects and clause.objects:
            ends = [named_in(phrase) for phrase in (clause.subjects[0], clause.objects[0])][:: -1 if clause.passive else 1]
            if ends[0] and ends[1]:
                self._add_leader(ends[0].text, ends[1].text)
        for phrase, kind in role_hints(clause, in_manual=bool(self._passage.headings)):
            name = named_in(phrase) or _bare_name(phrase, clause) or self._described_name(phrase, clause)
            if phrase.head.word == "it" and kind in ("service", INTERNAL) and not self._is_guide:
                subject = self._subject if phrase in clause.subjects else ""
                self._vote(subject or (self._topic if self._topic.istitle() else ""), Facet.ACTS, kind)
            if name and not (phrase.determiner in ("a", "an") and name is phrase.head) and (name is phrase.head or kind != "service" or phrase.noun not in ("team", "squad")):
                self._vote(name.text, Facet.ACTS, kind)
                if name.shape != "initial" or kind != "person" or " " in name.text or not self._is_word(name.text.lower()):
                    self._vote(name.text, Facet.NAMED)

    def _described_name(self, phrase: Phrase, clause: Clause) -> Token | None:
        """In a short note, "the billing service" is as good as a name."""
        said = phrase.tokens[1:]
        if self._passage.title or len(self._passage.text) > _SHORT_NOTE or phrase.determiner != "the":
            return None
        is_plain = clause.verb in SURE_USING or clause.verb in ("own", "run")
        if is_plain and 1 < len(said) <= 3 and phrase.noun in ("service", "database", "api", "queue", "cache", "topic"):
            if all(token.tag.startswith(("NN", "VBG")) and not token.shape for token in said):
                return Token(" ".join(token.text for token in said), said[0].start)
        return None

    def _add_lower_case_team(self, phrase: Phrase) -> None:
        said = [token for token in phrase.tokens if token.tag != "DT"]
        if phrase.head.word == "team" and phrase.determiner == "the" and 1 < len(said) <= 3:
            if all(token.tag.startswith("NN") and not token.shape for token in said):
                self._vote(" ".join(token.text for token in said), Facet.NAMED)

    def _add_aliases(self, text: str, start: int, sentence: Sentence) -> None:
        for alias, name in aliases(text, start, sentence.parts, sentence.about or self._topic):
            self._add_alias(alias, name)

    def _add_alias(self, alias: str, name: str) -> None:
        if name and name_key(alias) != name_key(name):
            self._vote(alias, Facet.ALIAS, name_key(name))
            self._vote(name, Facet.NAMED)
            self._aliases[alias] = name

    def votes(self) -> tuple[Vote, ...]:
        for alias, name in self._aliases.items():
            typing = {vote for vote in self._cast.get(alias, ()) if vote[0] in (Facet.ACTS, Facet.DESCRIBED)}
            self._cast.setdefault(name, set()).update(typing)
        votes = Counter[tuple[str, str, str]]()
        for register, signs in self._page_signs.items():
            if signs:
                votes[page_key(self._passage, register), Facet.PAGE, ""] = signs
        for spelling, cast in self._cast.items():
            if not (key := name_key(spelling)):
                continue
            votes[key, Facet.SPELLING, spelling] = 1
            for facet, value in cast | self._inferred(spelling, cast):
                votes[(value, facet, key) if facet == Facet.SHORT else (key, facet, value)] = 1
                if (value in SPLIT_TYPES and facet != Facet.SHORT) or (value == PARTY and not is_identifier(spelling)):
                    if value != PARTY or type_hints(spelling)["person"] == 0:
                        votes[f"{key}#{'team' if value == PARTY else value}", Facet.SPELLING, spelling] = 1
        return tuple(Vote(key, str(facet), value, weight) for (key, facet, value), weight in sorted(votes.items()))

    def _inferred(self, spelling: str, cast: set[tuple[str, str]]) -> set[tuple[str, str]]:
        """The votes that follow from a name's spelling together with what the passage said of it."""
        said = {value for facet, value in cast if facet in (Facet.ACTS, Facet.DESCRIBED)}
        hints, words = type_hints(spelling), spelling.lower().split()
        inferred: set[tuple[str, str]] = set()
        if len(words) > 1 and (own := self._own_nouns.get(words[-1]) or self._own_nouns.get(words[0])):
            inferred.add((Facet.DESCRIBED, own))
        strange = [word for word in words if not self._is_word(word) and word not in kinds.TOOLS]
        uncommon = 1 < len(words) < 4 and spelling.istitle() and not any(hints.values()) and not set(words) & self._type_nouns.keys()
        uncommon = uncommon and (len(strange) > 1 or bool(strange and said & {PARTY, "person"}))
        if uncommon:
            inferred.add((Facet.ACTS, UNCOMMON))
        if hints["person"] or "person" in said or (uncommon and "team" not in said):
            kind = "person"
        elif said & {"team", PARTY}:
            kind = "team"
        elif said - {"place", "organisation"} or hints["service"] or hints["datastore"] or spelling in self._aliases.values():
            kind = SYSTEM if said & {INTERNAL, SYSTEM} else "service"
        else:
            return inferred
        is_named = any(facet in (Facet.NAMED, Facet.DECLARED) for facet, _ in cast)
        return inferred | {(Facet.SHORT, form) for form in short_forms(spelling, kind) if is_named}


def heading_name(heading: Heading) -> str:
    """The heading without a label before it or a note after it, if what is left is short enough to be a name."""
    text = re.sub(r"(?i)^(?:service|system|component|application|team|host|database|topic)\s*:\s*", "", heading.text)
    text = re.split(r"\s*\(|\s+[-–—|]\s|:\s|,\s", text)[0].strip("` ")
    text = re.sub(r"^(?i:the) ", "", text)
    return text if 0 < len(text.split()) <= 4 else ""


def _is_plainly_named(tokens: list[Token], at: int, *, in_guide: bool) -> bool:
    token = tokens[at]
    if token.shape == "initial":
        return " " in token.text and token.dep != "ROOT"
    if token.shape != "identifier":
        is_argument = token.dep.startswith("nsubj") or token.dep in ("pobj", "dobj", "appos", "conj")
        return token.shape == "proper" or (token.shape == "code" and (is_identifier(token.text) or (is_argument and not in_guide)))
    if not re.fullmatch(r"[a-z]+(?:-[a-z]+)+", token.text) or any(type_hints(token.text).values()):
        return True
    # "late-delivery refunds", "a dry-run" and "is best-effort" are hyphenated, but no names.
    before, following = tokens[at - 1] if at else Token("", 0), tokens[at + 1] if at + 1 < len(tokens) else Token("", 0)
    modifies = following.tag.startswith(("NN", "JJ")) or before.tag in ("DT", "JJ", "PRP$") and before.word != "both"
    return not modifies and before.lemma != "be"


def _bare_name(phrase: Phrase, clause: Clause) -> Token | None:
    """A plain word that only its place in a short statement marks as a name."""
    head = phrase.head
    if len(phrase.tokens) > 1 or not head.tag.startswith("NN") or head.word in kinds.GENERIC_NOUNS:
        return None
    if head.word in grammar.FUNCTION_WORDS or head.lemma in kinds.HUMAN_NOUNS or not head.text.isalnum():
        return None
    plain_verb = clause.verb in SURE_USING - {"use", "read", "write", "talk"} or clause.verb in ("own", "run")
    if head.text[0].isupper():
        return head if clause.verb in ("own", "maintain", "look after") else None
    return head if plain_verb and clause.tag in ("VBZ", "VBN") and len(clause.tokens) <= _SHORT_STATEMENT else None
