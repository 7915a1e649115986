"""What sentences say about names."""

import re

from graphmem_extractors._lexicon import grammar, kinds
from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._names.aliases import aliases, nicknames
from graphmem_extractors._names.ballot import Ballot
from graphmem_extractors._names.bearing import bare_hint, faint_hints, launched_name
from graphmem_extractors._names.descriptions import aside_type, described_type, descriptions, epithets, named_in
from graphmem_extractors._names.facets import INTERNAL, Facet
from graphmem_extractors._names.roles import role_hints
from graphmem_extractors._names.spelling import type_hints
from graphmem_extractors._text.clause_finding import find_clauses
from graphmem_extractors._text.clauses import Clause
from graphmem_extractors._text.fields import role_of
from graphmem_extractors._text.mood import Mood, mood_of
from graphmem_extractors._text.outline import Part, Sentence, Token
from graphmem_extractors._text.phrases import Phrase
from graphmem_extractors._text.plain_names import may_be_name
from graphmem_extractors._text.tokens import is_identifier

# "checkout depends on payments." and "The billing service calls…" name things, though nothing looks like a name.
_SHORT_STATEMENT = 6  # tokens
_SHORT_NOTE = 100  # characters
_NO_TOKEN = Token("", 0)


class ProseVoter:
    def __init__(self, ballot: Ballot) -> None:
        self._ballot = ballot
        self._subject = ""  # the last name that was a subject, which "it" probably means
        self._any_subject = ""  # the same, owners included, which "the team" probably means
        self._first_object = ""  # what a note is about if it opens with no name: "We put X live. It reads…"
        self._last_name = self._earlier_name = ""  # the last name of all, and the last before this sentence

    def leave_section(self) -> None:
        self._subject = self._any_subject = self._last_name = ""

    def vote(self, sentence: Sentence) -> None:
        ballot = self._ballot
        text = ballot.passage.text[sentence.start : sentence.end]
        self._earlier_name = self._last_name
        for part in sentence.parts:
            self._vote_on_shapes(part.tokens)
            if sentence.parsed and not text.endswith("?"):
                self._vote_on_part(part)
        for nickname, name in nicknames(text, sentence.start, sentence.parts):
            ballot.add_epithet(name, nickname)
        for alias, name in aliases(text, sentence.start, sentence.parts, sentence.about or ballot.topic):
            ballot.add_alias(alias, name)

    def _vote_on_shapes(self, tokens: list[Token]) -> None:
        for before, token, after in zip([_NO_TOKEN, *tokens], tokens, [*tokens[1:], _NO_TOKEN], strict=False):
            if _is_plainly_named(before, token, after, in_guide=self._ballot.in_guide):
                self._ballot.add(token.text, Facet.NAMED)
            if token.shape and before.word in grammar.HONORIFICS:
                self._ballot.add(token.text, Facet.DESCRIBED, "person")

    def _vote_on_part(self, part: Part) -> None:
        ballot = self._ballot
        if part.after and (kind := aside_type(part, ballot.type_nouns)):
            ballot.add(part.after, Facet.DESCRIBED, kind)
        for clause in find_clauses(part.tokens):
            self._vote_on_descriptions(clause)
            self._vote_on_anaphors(clause)
            earlier = self._subject
            self._note_subject(clause)
            is_plain = clause.verb in verbs.PLAIN_VERBS and clause.tense in ("VBZ", "VBP")
            if mood_of(clause) is not Mood.UNREAL and (is_plain or not ballot.in_guide):
                self._vote_on_leader(clause)
                self._vote_on_roles(clause, earlier)
                self._vote_on_bearing(clause)
            if ballot.at_section_start and not part.aside:
                self._vote_on_opening(clause)
            ballot.at_section_start = False
            if clause.subjects and (name := named_in(clause.subjects[0])):
                self._any_subject = name.text
            elif not (self._any_subject or self._first_object or (clause.verb == "be" and clause.at >= 0)):
                objects = (p for p in clause.objects if p.prep in ("", "for", "to") and len(p.tokens) == 1)
                self._first_object = next((phrase.text for phrase in objects if phrase.head.shape), "")

    def _vote_on_descriptions(self, clause: Clause) -> None:
        ballot = self._ballot
        for name, kind in descriptions(clause, ballot.type_nouns):
            ballot.add_name(name, Facet.DESCRIBED, kind)
        for name, phrase in () if ballot.in_guide else epithets(clause):
            ballot.add_epithet(name, phrase.tokens)
        for phrase in (*clause.subjects, *clause.objects):
            if phrase.head.word == "team" and role_of(phrase.text) != "owner":
                ballot.add(_compound(phrase), Facet.NAMED)

    def _vote_on_anaphors(self, clause: Clause) -> None:
        """ "That queue" says what the last name was, and "she" that the last subject was a person."""
        ballot = self._ballot
        for phrase in () if ballot.in_guide else sorted(clause.phrases, key=lambda phrase: phrase.start):
            kind = ballot.type_nouns.get(phrase.head.word)
            if phrase.determiner == "that" and kind in ("datastore", "topic", "host") and not named_in(phrase):
                ballot.add(self._earlier_name, Facet.ACTS, kind)
                ballot.add_epithet(self._earlier_name, phrase.tokens[1:] if len(phrase.tokens) > 2 else [])
            elif phrase.head.word in ("he", "she") and " " in self._any_subject and not ballot.passage.title:
                ballot.add(self._any_subject, Facet.ACTS, "person")
            elif phrase.head.shape:
                self._last_name = phrase.head.text

    def _note_subject(self, clause: Clause) -> None:
        is_owner = clause.verb in (verbs.OWNING | verbs.TAKING) - {"run"} and not clause.passive
        if clause.subjects and not clause.antecedent and not is_owner and (name := named_in(clause.subjects[0])):
            self._subject = name.text if clause.tense != "VBP" else ""  # a plural is never "it"
        elif clause.antecedent and clause.antecedent.head.shape == "identifier":
            self._subject = self._subject or clause.antecedent.head.text
        elif not clause.subjects and not clause.parent and not clause.antecedent and clause.tense == "VBZ":
            is_note = not self._ballot.passage.title and clause.verb in verbs.USING.keys() | verbs.RUNNING
            if is_identifier(self._subject) or is_note:
                self._ballot.add_name(self._subject, Facet.ACTS, "service")
        if not self._ballot.passage.title and not self._ballot.passage.speaker and (launched := launched_name(clause)):
            self._subject = launched.head.text
            self._ballot.add_name(self._subject, Facet.FAINT, "service")
        elif clause.at < 0 and clause.phrases and clause.phrases[-1].head.shape == "identifier":
            self._subject = self._subject or clause.phrases[-1].head.text  # "New today: IceWatch."

    def _vote_on_leader(self, clause: Clause) -> None:
        earlier = self._any_subject
        if clause.verb in verbs.LEADING and clause.subjects and clause.objects and not clause.passive:
            led, leader = clause.objects[0].text.lower(), named_in(clause.subjects[0])
            earlier = self._ballot.topic if led == "this team" else earlier
            if (
                leader
                and earlier
                and (led in ("the team", "this team") or (led == "it" and clause.verb in ("lead", "head")))
            ):
                self._ballot.add_leader(leader.text, earlier)
                self._ballot.add(earlier, Facet.ACTS, "team")
                self._ballot.add_name(leader.text, Facet.ACTS, "person")
        if clause.verb in ("lead", "head", "head up", "manage") and clause.subjects and clause.objects:
            person, team = [named_in(clause.subjects[0]), named_in(clause.objects[0])][:: -1 if clause.passive else 1]
            if person and team:
                self._ballot.add_leader(person.text, team.text)

    def _vote_on_roles(self, clause: Clause, earlier: str) -> None:
        ballot = self._ballot
        for phrase, kind in role_hints(clause, in_manual=bool(ballot.passage.headings)):
            if phrase.head.word == "it" and kind in ("service", INTERNAL) and not ballot.in_guide:
                subject = self._meant_by_it(phrase, clause)
                ballot.add(subject or (ballot.topic if ballot.topic.istitle() else ""), Facet.ACTS, kind)
            elif phrase.head.word == "it" and kind in ("datastore", "topic") and phrase.prep:
                ballot.add(earlier if not ballot.passage.title and earlier != self._subject else "", Facet.ACTS, kind)
            elif spelling := self._name_in_role(phrase, clause, kind):
                ballot.add_name(spelling, Facet.ACTS, kind)
            elif self._is_bare(phrase):
                ballot.add(phrase.text, Facet.ACTS, kind)

    def _meant_by_it(self, phrase: Phrase, clause: Clause) -> str:
        passage, is_subject = self._ballot.passage, phrase in clause.subjects
        if passage.title or passage.speaker:
            return self._subject if is_subject else ""
        doers = clause.subjects or (clause.parent.subjects if clause.parent else [])
        is_doer = not is_subject and any(doer.head.text == self._subject for doer in doers)
        return ("" if is_doer else self._subject) or self._first_object

    def _vote_on_bearing(self, clause: Clause) -> None:
        ballot = self._ballot
        if not ballot.in_guide and not ballot.passage.speaker:
            for name, kind in faint_hints(clause, in_manual=bool(ballot.passage.headings)):
                ballot.add(name, Facet.FAINT, kind)
            for phrase in clause.subjects if clause.tense == "VBZ" else ():
                is_opener = len(phrase.tokens) == 1 and phrase.head.shape == "initial" and not phrase.text.endswith("s")
                if (
                    is_opener
                    and may_be_name(phrase.text.lower())
                    and (ballot.passage.headings or not ballot.passage.title)
                ):
                    ballot.add(phrase.text, Facet.NAMED)  # a common noun would have an article
            for phrase in filter(self._is_bare, clause.subjects + clause.objects):
                if hint := bare_hint(phrase, clause):
                    ballot.add(phrase.text, Facet.BARE)
                    ballot.add(phrase.text, Facet.FAINT, hint)

    def _is_bare(self, phrase: Phrase) -> bool:
        passage, head = self._ballot.passage, phrase.head
        is_ours = not self._ballot.in_guide and not passage.speaker and bool(passage.headings or not passage.title)
        return (
            is_ours
            and len(phrase.tokens) == 1
            and head.tag in ("NN", "NNP")
            and not head.shape
            and may_be_name(head.text)
        )

    def _name_in_role(self, phrase: Phrase, clause: Clause, kind: str) -> str:
        name = named_in(phrase)
        if name is None:
            return _bare_name(phrase, clause) or self._described_name(phrase, clause)
        if name is not phrase.head:
            if phrase.determiner in ("a", "an"):  # "a time-series database"
                return ""
            return "" if kind == "service" and kinds.TYPE_NOUNS.get(phrase.noun) == "team" else name.text
        is_common_noun = name.shape == "initial" and kind == "person" and self._ballot.is_word(name.text.lower())
        return "" if is_common_noun or phrase.determiner in ("a", "an") else name.text

    def _described_name(self, phrase: Phrase, clause: Clause) -> str:
        passage = self._ballot.passage
        is_plain = clause.verb in verbs.SURE_USING or clause.verb in ("own", "run")
        is_short_note = not passage.title and len(passage.text) <= _SHORT_NOTE
        return _compound(phrase) if is_plain and is_short_note and phrase.noun in kinds.NAMING_NOUNS else ""

    def _vote_on_opening(self, clause: Clause) -> None:
        """Under a heading that is a name, "The launcher." or "Our login service takes…" describes it."""
        ballot = self._ballot
        first = clause.subjects[0] if clause.subjects else None
        is_topic = first is None or first.head.word == "it" or first.head.text == ballot.topic
        if is_topic and clause.tense == "VBZ" and clause.verb != "be" and ballot.passage.headings:
            ballot.add(ballot.topic, Facet.ACTS, "service")
        elif (
            first is not None
            and first.head.text == ballot.topic
            and clause.tense == "VBZ"
            and len(ballot.passage.headings) > 1
        ):
            ballot.add(ballot.topic, Facet.FAINT, "service")  # one of several that the page describes
        if first is None or first.start or not (clause.at < 0 or first.determiner in ("our", "this")):
            return
        if first.determiner in ("the", "our"):
            ballot.add_epithet(ballot.topic, first.tokens)
        if first.determiner and not first.head.shape and (kind := described_type(first.tokens, ballot.type_nouns)):
            ballot.add(ballot.topic, Facet.DESCRIBED, kind)
            ballot.add(ballot.topic if " " not in ballot.topic and clause.at < 0 else "", Facet.NAMED)


def _is_plainly_named(before: Token, token: Token, after: Token, *, in_guide: bool) -> bool:
    if token.shape == "initial":
        return " " in token.text and token.dep != "ROOT"
    if token.shape == "code":
        is_argument = token.dep.startswith("nsubj") or token.dep in ("pobj", "dobj", "appos", "conj")
        return is_identifier(token.text) or (is_argument and not in_guide)
    if token.shape != "identifier":
        return token.shape == "proper"
    if not re.fullmatch(r"[a-z]+(?:-[a-z]+)+", token.text) or any(type_hints(token.text).values()):
        return True
    # "late-delivery refunds", "a dry-run" and "is best-effort" are hyphenated, but no names.
    is_modified = before.tag in ("DT", "JJ", "PRP$") and before.word != "both"
    return not (is_modified or after.tag.startswith(("NN", "JJ")) or before.lemma == "be")


def _compound(phrase: Phrase) -> str:
    """The "billing team" of "the billing team"."""
    said = phrase.tokens[1:]
    is_compound = all(token.tag.startswith(("NN", "VBG")) and not token.shape for token in said)
    return " ".join(t.text for t in said) if phrase.determiner == "the" and 1 < len(said) <= 3 and is_compound else ""


def _bare_name(phrase: Phrase, clause: Clause) -> str:
    """A plain word that only its place in a statement marks as a name."""
    head = phrase.head
    if len(phrase.tokens) > 1 or not head.tag.startswith("NN") or not head.text.isalnum():
        return ""
    if head.word in kinds.GENERIC_NOUNS or head.word in grammar.FUNCTION_WORDS or head.lemma in kinds.HUMAN_NOUNS:
        return ""
    if head.text[0].isupper():
        return head.text if clause.verb in ("own", "maintain", "look after") else ""
    is_plain = clause.verb in (verbs.SURE_USING - {"use", "read", "write", "talk"}) | {"own", "run"}
    return head.text if is_plain and clause.tag in ("VBZ", "VBN") and len(clause.tokens) <= _SHORT_STATEMENT else ""
