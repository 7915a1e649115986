"""From clauses to events: each phrase resolved, and each missing subject supplied."""

from dataclasses import replace

from graphmem_extractors._lexicon import grammar, kinds
from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._records import Referent
from graphmem_extractors._relations.likeness import with_assumed_types
from graphmem_extractors._relations.naming import named_arguments
from graphmem_extractors._relations.pronouns import described_entities, referred_to
from graphmem_extractors._relations.scene import Scene
from graphmem_extractors._relations.statements import HOSTS, PARTIES, SERVICES, SYSTEMS, Argument, Event, entities
from graphmem_extractors._text.clauses import Clause
from graphmem_extractors._text.mood import Mood, is_behaviour, mood_of
from graphmem_extractors._text.outline import Token
from graphmem_extractors._text.phrases import Phrase
from graphmem_extractors._text.register import Register
from graphmem_extractors._vocabulary import UNKNOWN_TYPE

_SAME_THING = verbs.OWNING_WORDS | kinds.WHOLES | {"hand"}  # "ownership of X" and "all of X" are about X itself


class EventReader:
    """Reads the clauses of one part of a sentence. `follows` is the entity before it, if it is in brackets."""

    def __init__(self, scene: Scene, follows: Referent | None) -> None:
        self._scene = scene
        self._follows = follows
        self._events: dict[Clause, Event] = {}
        self._named: dict[Phrase, list[Argument]] = {}
        self._it: Referent | None = None
        self.resolved: dict[Phrase, list[Argument]] = {}

    def read(self, clauses: list[Clause]) -> list[Event]:
        for clause in clauses:
            self._events[clause] = event = self._event(clause)
            self._remember(event)
        nearby = [argument.entity for found in self.resolved.values() for argument in found]
        return [replace(event, nearby=nearby) for event in self._events.values()]

    def _event(self, clause: Clause) -> Event:
        named = [a.entity for phrase in clause.objects for a in self._by_name(phrase) if a.whole]
        subjects = self._subjects(clause, besides=named)
        own = [argument.entity for argument in subjects]
        objects = [found for phrase in clause.objects for found in self._resolve(phrase, clause, own)]
        if clause.antecedent and clause.subjects:
            objects += self._gap(clause, clause.antecedent)
        if "there" in clause.words and clause.verb in verbs.RUNNING | verbs.MOVING and not entities(objects, HOSTS):
            there, prep = Phrase([Token("there", 0)], clause.at + 1), "on" if clause.verb in verbs.RUNNING else "to"
            objects += [Argument(host, there, prep, named=False) for host in self._scene.just_mentioned(HOSTS)]
        if self._events and _is_echo(clause):
            return replace(next(reversed(self._events.values())), subjects=subjects + objects)
        last = next(reversed(self._events.values()), None)
        if (
            last
            and last.mood in (Mood.DENIED, Mood.ENDED)
            and clause.verb in ("be", "do")
            and subjects
            and clause.at + 2 >= len(clause.tokens)
            and not clause.objects
        ):
            return replace(last, subjects=subjects, mood=mood_of(clause))  # "A no longer hosts X, B does."
        subjects, objects = with_assumed_types(clause, subjects, objects)
        mood = self._mood(clause, subjects)
        return Event(clause, mood, subjects, objects, self._scene.in_page, actors=self._actors(clause))

    def _mood(self, clause: Clause, subjects: list[Argument]) -> Mood:
        topic = self._scene.topic if self._scene.register is Register.DESCRIPTION else None
        is_own_page = topic is not None and topic.type == "service" and any(each.entity == topic for each in subjects)
        is_work = clause.verb in verbs.USING or clause.verb in verbs.SENDING - verbs.MOVING or clause.verb == "retry"
        return Mood.FACT if is_own_page and is_work and is_behaviour(clause) else mood_of(clause)

    def _remember(self, event: Event) -> None:
        scene, clause = self._scene, event.clause
        is_aside = clause.is_subordinate and len(self._events) > 1  # "…until X has answered"
        is_main = bool(clause.subjects) and not clause.antecedent and not is_aside
        scene.remember(argument.entity for argument in event.subjects if argument.named and not argument.whole)
        scene.remember((argument.entity for argument in event.subjects if argument.whole), as_subjects=is_main)
        scene.remember(argument.entity for argument in event.objects if argument.prep != "instead")
        introduces = event.is_fragment or any(phrase.determiner in ("the", "our") for phrase in clause.subjects)
        if event.verb == "be" and introduces and not event.subjects:  # "Our only cache is X" turns the talk to X
            scene.remember(event.objects_of(SYSTEMS, "", *(["in"] if event.is_fragment else [])), as_subjects=True)
        # "Drivers use X", at the head of a paragraph
        if (
            scene.opens_paragraph
            and len(self._events) == 1
            and clause.subjects
            and not event.subjects
            and not (scene.topic and scene.topic.type == "service")
        ):
            scene.remember(event.objects_of(SERVICES, "", "to", "into", "in")[:1], as_subjects=True)
        if not event.in_page and event.verb in verbs.ANNOUNCING:
            scene.remember(event.objects_of(SYSTEMS, "")[:1], as_subjects=True)
        for entity, description in described_entities(event):
            scene.describe(entity, description)
        if event.passive and not entities(event.subjects, SYSTEMS):
            scene.remember(event.objects_of(SERVICES, "by"), as_subjects=True)

    def _subjects(self, clause: Clause, besides: list[Referent]) -> list[Argument]:
        if clause.subjects:
            return self._written_subjects(clause, besides)
        if clause.antecedent and (
            (found := self._described(clause.antecedent, clause)) or clause.tense or _is_about_things(clause)
        ):
            return found
        if clause.parent in self._events and not _is_echo(clause):
            parent = self._events[clause.parent]
            asked = [a for a in parent.objects if a.phrase.end == clause.begin and a.entity.type == "service"]
            return asked if asked and not clause.tense else parent.subjects  # in "asks X to read Y", X reads
        if self._follows:
            return [Argument(self._follows, Phrase([Token(self._follows.name, 0, "proper")], 0), "")]
        return []

    def _written_subjects(self, clause: Clause, besides: list[Referent]) -> list[Argument]:
        found = [argument for phrase in clause.subjects for argument in self._resolve(phrase, clause, besides)]
        if any(argument.named for argument in found):  # "Our two databases, A and B,"
            found = [argument for argument in found if argument.named or argument.phrase.head.tag != "NNS"]
        # "Ownership of X", "Requests from X", "The pricing engine, X,"
        qualifiers = [argument for phrase in clause.qualifiers for argument in self._resolve(phrase, clause, [])]
        return found or [a._replace(whole=a.whole and _is_same(a.phrase)) for a in qualifiers if a.prep != "to"]

    def _described(self, phrase: Phrase, clause: Clause) -> list[Argument]:
        """The antecedent's entities: in "X, a cache that…" and "X is a job that…" they are X's."""
        found = self._resolve(phrase, clause, [])
        if clause.tokens[clause.begin].word == "who" and (phrase.prep == "of" or not entities(found, PARTIES)):
            return [a for known in self.resolved.values() for a in known if a.entity.type == "person"][-1:] or found
        said_of = self._events[clause.parent].subjects if clause.parent in self._events else []
        if (
            entities(found, HOSTS)
            and phrase.prep
            and not clause.tense
            and clause.verb in verbs.OWNING
            and entities(said_of, SYSTEMS)
        ):
            return said_of  # "X is a job on H, owned by T"
        if found and found[0].named:
            found = self._by_name(phrase) if phrase.prep == "of" and phrase.head.shape else found
            listed = [a for other, known in self.resolved.items() if other.first is phrase.first for a in known]
            return listed if clause.tense == "VBP" or "both" in clause.words else found
        if phrase.link in ("comma", "colon") and phrase.before and phrase.determiner:
            return self.resolved.get(phrase.before, [])
        parent = self._events.get(clause.parent) if clause.parent else None
        if parent and parent.verb == "be" and phrase in parent.clause.objects[:1] + parent.clause.subjects:
            return parent.subjects
        return found

    def _gap(self, clause: Clause, antecedent: Phrase) -> list[Argument]:
        """In "X, which Y reads from", X is the object."""
        said = [token.word for token in clause.tokens[antecedent.end : clause.subjects[0].start]]
        said += [token.word for token in clause.tokens[clause.at + 1 : clause.at + 2] if not clause.objects]
        prep = next((word for word in said if word in grammar.PREPOSITIONS), "in" if "where" in said else "")
        return [argument._replace(prep=prep) for argument in self._described(antecedent, clause)]

    def _actors(self, clause: Clause) -> list[Referent]:
        for phrase in clause.subjects:
            is_unknown_name = phrase.head.shape in ("proper", "identifier") and not self.resolved[phrase]
            is_human = phrase.noun in kinds.HUMAN_NOUNS and clause.verb not in verbs.SIGNING_IN | {"find"}
            if is_unknown_name or is_human or phrase.tokens[0].word in grammar.NOBODY:
                return []
        for earlier in reversed(self._events.values()):
            if services := earlier.subjects_of(SERVICES):
                return services
        if (
            running := self._scene.running(SERVICES)
            or self._scene.running(SYSTEMS - {"external"})
            or self._scene.running(SYSTEMS)
        ):
            return [running]
        return [] if clause.subjects or self._scene.in_page else self._scene.just_mentioned(SYSTEMS)

    def _resolve(self, phrase: Phrase, clause: Clause, besides: list[Referent]) -> list[Argument]:
        if phrase not in self.resolved:
            if _is_gloss(phrase):
                return self.resolved.setdefault(phrase, [])
            found = self._by_name(phrase)
            if all(not argument.whole and argument.entity.type == UNKNOWN_TYPE for argument in found):
                found = referred_to(phrase, clause, self._scene, besides, self._it) or found
            if found and phrase.head.word == "it":
                self._it = found[0].entity
                self._scene.keep_in_focus(self._it)
            if phrase not in clause.subjects:
                found = [_through_of(argument) for argument in found]
            self.resolved[phrase] = [self._in_sense(argument, clause) for argument in found]
        return self.resolved[phrase]

    def _by_name(self, phrase: Phrase) -> list[Argument]:
        if phrase not in self._named:
            self._named[phrase] = named_arguments(phrase, self._scene)
        return self._named[phrase]

    def _in_sense(self, argument: Argument, clause: Clause) -> Argument:
        """Choose between namesakes: the team Billing and the service, the person Jordan and the country."""
        entity, is_subject = argument.entity, argument.phrase in clause.subjects
        is_owner = clause.verb in verbs.SURELY_OWNING and (argument.prep == "by" if clause.passive else is_subject)
        is_joined = clause.verb in ("join", "lead") and not is_subject and clause.tag != "VBZ"
        if entity.type in SYSTEMS and argument.named and (is_owner or is_joined):
            return argument._replace(entity=self._scene.as_sense(entity, "team") or entity)
        if entity.type == "person" and argument.prep == "in":
            return argument._replace(entity=self._scene.as_sense(entity, "place") or entity)
        return argument


def _is_about_things(clause: Clause) -> bool:
    """As in "the assets held by T", where the participle is not said of the sentence's subject."""
    return (
        clause.antecedent is not None
        and clause.antecedent.head.tag == "NNS"
        and clause.antecedent.end == clause.at
        and clause.verb in verbs.OWNING
    )


def _is_echo(clause: Clause) -> bool:
    """As in "as is X" or "and so does X", which repeat the clause before with a new subject."""
    return clause.at > 0 and clause.verb in ("be", "do") and clause.tokens[clause.at - 1].word in ("as", "so")


def _is_gloss(phrase: Phrase) -> bool:
    """In "X, a time-series database", the description names nothing more."""
    follows_name = phrase.link == "comma" and phrase.before is not None and bool(phrase.before.head.shape)
    is_role = kinds.TYPE_NOUNS.get(phrase.noun) in ("person", "team")  # "Ana, a Billing engineer" does
    is_common = not phrase.head.shape or phrase.head.text.lower() in kinds.ENGINES
    return follows_name and phrase.determiner in ("a", "an", "our") and is_common and not is_role


def _through_of(argument: Argument) -> Argument:
    """In "from a copy of X", X takes the place of "a copy"."""
    phrase, first = argument.phrase, argument.phrase.first
    if first.link == "prep" and first.before and first.before.prep == "after" and argument.entity.type == "team":
        return argument._replace(prep="from")  # "after three years in Billing"
    if first.prep != "of" or first.link != "prep" or first.before is None:
        return argument
    outer = first.before
    is_apposition = phrase.link == "comma" or (
        first is not phrase and not first.head.shape
    )  # "a pair of hosts, A and B"
    whole = argument.whole and (outer.noun in _SAME_THING or is_apposition)
    return argument._replace(prep="" if outer.prep == "of" else outer.prep, whole=whole)


def _is_same(qualifier: Phrase) -> bool:
    before = qualifier.first.before
    is_apposition = qualifier.link in ("comma", "colon") and not qualifier.prep
    return is_apposition or (before is not None and before.noun in _SAME_THING)
