"""From a clause's phrases to the entities that they stand for."""

from dataclasses import replace

from graphmem_extractors._lexicon import grammar, kinds
from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._names.spelling import TECHNOLOGY
from graphmem_extractors._records import Referent
from graphmem_extractors._relations.likeness import with_assumed_types
from graphmem_extractors._relations.scene import Scene
from graphmem_extractors._relations.statements import PARTIES, SERVICES, SYSTEMS, Argument, Event, is_product
from graphmem_extractors._text.clauses import Clause
from graphmem_extractors._text.mood import mood_of
from graphmem_extractors._text.outline import Token
from graphmem_extractors._text.phrases import Phrase
from graphmem_extractors._vocabulary import UNKNOWN_TYPE

_LONGEST_PLAIN_NAME = 3  # words; each length tried is a row in the ledger
_SAME_THING = verbs.OWNING_WORDS | {"all", "both", "rest", "whole", "instance", "deployment", "running", "operation", "pair"}


class EventReader:
    """Resolves the clauses of one part of a sentence, in order."""

    def __init__(self, scene: Scene, *, in_page: bool, follows: Referent | None = None) -> None:
        self._scene = scene
        self._in_page = in_page
        self._follows = follows  # the entity before the bracket that this part is in
        self._events: dict[Clause, Event] = {}
        self.resolved: dict[Phrase, list[Argument]] = {}

    def read(self, clause: Clause) -> Event:
        subjects = self._subjects(clause)
        own = [argument.entity for argument in subjects]
        named = [a.entity for p in clause.objects for a in self._by_name(p) if a.whole]
        if any(not argument.named and argument.entity in named for argument in subjects):
            for phrase in clause.subjects:
                del self.resolved[phrase]
            subjects = self._subjects(clause, besides=named)
            own = [argument.entity for argument in subjects]
        objects = [found for phrase in clause.objects for found in self._resolve(phrase, clause, own)]
        if clause.antecedent and clause.subjects:
            objects += self._gap(clause, clause.antecedent)
        subjects, objects = with_assumed_types(clause, subjects, objects)
        event = Event(clause, mood_of(clause), subjects, objects, self._in_page)
        if self._events and is_echo(clause):
            event = replace(next(reversed(self._events.values())), subjects=subjects + objects)
        event.actors = self._actors(event)
        self._events[clause] = event
        self._scene.remember((a.entity for a in subjects if a.whole), as_subjects=not clause.antecedent and bool(clause.subjects))
        self._scene.remember(a.entity for a in objects if a.prep != "instead")
        introduces = clause.at < 0 or any(phrase.determiner in ("the", "our") for phrase in clause.subjects)
        if clause.verb == "be" and introduces and not subjects:  # "Our only cache is X" makes X the topic
            self._scene.remember(event.objects_of(SYSTEMS, "", *(("in",) if clause.at < 0 else ())), as_subjects=True)
        if clause.passive and not any(a.entity.type in SYSTEMS for a in subjects):
            self._scene.remember(event.objects_of(SERVICES, "by"), as_subjects=True)
        return event

    def _subjects(self, clause: Clause, besides: list[Referent] | None = None) -> list[Argument]:
        if clause.subjects:
            found = [a for p in clause.subjects for a in self._resolve(p, clause, besides or [], as_subject=True)]
            if any(argument.named for argument in found):  # "Our two databases, A and B,"
                found = [argument for argument in found if argument.named or argument.phrase.head.tag != "NNS"]
            qualifiers = [a for p in clause.qualifiers for a in self._resolve(p, clause, [])]
            # "Ownership of X", "Requests from X", "The pricing engine, X,"
            return found or [a._replace(whole=a.whole and _is_same(a.phrase)) for a in qualifiers if a.prep != "to"]
        if clause.antecedent:
            found = self._described(clause.antecedent, clause)
            if found or clause.tense:
                return found
        if clause.parent in self._events and not is_echo(clause):
            parent = self._events[clause.parent]
            controller = [a for a in parent.objects if a.phrase.end == clause.begin and a.entity.type == "service"]
            return controller if controller and not clause.tense else parent.subjects
        if self._follows:
            return [Argument(self._follows, Phrase([Token(self._follows.name, 0, "proper")], 0), "")]
        return []

    def _described(self, phrase: Phrase, clause: Clause) -> list[Argument]:
        """The antecedent's entities: in "X, a cache that…" and "X is a job that…" they are X's."""
        found = self._resolve(phrase, clause, [])
        if clause.begin and clause.tokens[clause.begin].word == "who" and not any(a.entity.type in PARTIES for a in found[:1] if not phrase.prep == "of"):
            people = [a for known in self.resolved.values() for a in known if a.entity.type == "person"]
            return people[-1:] or found
        if found and found[0].named:
            listed = [a for p, known in self.resolved.items() if p.first is phrase.first for a in known]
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

    def _actors(self, event: Event) -> list[Referent]:
        clause = event.clause
        if any(phrase.noun in kinds.HUMAN_NOUNS or phrase.tokens[0].word in grammar.NOBODY for phrase in clause.subjects):
            return []
        if any(phrase.head.shape in ("proper", "identifier") and not self.resolved[phrase] for phrase in clause.subjects):
            return []
        earlier = [e.subjects_of(SERVICES) for e in reversed(self._events.values())]
        fallback = self._scene.running(SERVICES) or self._scene.running(SYSTEMS)
        loose = self._scene.just_mentioned(SERVICES) if not clause.subjects and not self._in_page else []
        return next((found for found in earlier if found), [fallback] if fallback else loose)

    def _resolve(
        self, phrase: Phrase, clause: Clause, besides: list[Referent], *, as_subject: bool = False
    ) -> list[Argument]:
        if phrase not in self.resolved:
            found = self._by_name(phrase) or self._by_reference(phrase, clause, besides, as_subject)
            owner = _owner_of(phrase)
            if owner and not as_subject:
                prep = owner.prep if owner.prep != "of" else ""
                found = [a._replace(prep=prep, whole=a.whole and (owner.noun in _SAME_THING or phrase.link == "comma" or not phrase.first.head.shape)) for a in found]
            self.resolved[phrase] = [self._in_sense(argument, clause, as_subject) for argument in found]
        return self.resolved[phrase]

    def _in_sense(self, argument: Argument, clause: Clause, as_subject: bool) -> Argument:
        """Choose between namesakes: the team Billing and the service, the person Jordan and the country."""
        entity = argument.entity
        owner = argument.prep == "by" if clause.passive else as_subject
        if entity.type in SYSTEMS and argument.named and (
            (clause.verb in verbs.SURELY_OWNING and owner) or clause.verb in ("join", "lead") and not as_subject and clause.tag != "VBZ"
        ):
            return argument._replace(entity=self._scene.as_sense(entity, "team") or entity)
        if entity.type == "person" and argument.prep == "in":
            return argument._replace(entity=self._scene.as_sense(entity, "place") or entity)
        return argument

    def _by_name(self, phrase: Phrase) -> list[Argument]:
        tokens = [token for token in phrase.tokens if token.tag not in ("DT", "PDT", "PRP$")]
        cut = max((n for n, token in enumerate(tokens) if token.tag == "POS"), default=-1)
        if cut > 0 and kinds.TYPE_NOUNS.get(phrase.noun) == "team":
            teams = self._scene.directory.longer(f"{tokens[cut - 1].text}'s")
            if len(teams) == 1:
                return [Argument(self._scene.mention(teams[0].name), phrase, phrase.prep)]
        entity = self._joined(phrase) or self._scene.by_head_word(phrase) or self._whole(tokens[cut + 1 :], phrase)
        if entity and entity.type != TECHNOLOGY:
            return [Argument(entity, phrase, phrase.prep)]
        inner = (self._scene.name_token(token) for token in tokens[: max(cut, 0)][::-1] + tokens[::-1] if token.shape)
        entity = next((found for found in inner if found and found.type != TECHNOLOGY and not is_product(found)), None)
        entity = entity or (self._whole(tokens[:cut], phrase) if cut > 0 else None)
        return [Argument(entity, phrase, phrase.prep, whole=False)] if entity else []

    def _joined(self, phrase: Phrase) -> Referent | None:
        """A name with "and" in it, which reading took for two."""
        before = phrase.before
        if not before or phrase.link != "and" or not phrase.tokens[0].text[0].isupper() or not before.head.text[0].isupper():
            return None
        found = self._scene.lookup(f"{before.head.text} and {phrase.tokens[0].text}")
        if found and before in self.resolved:
            self.resolved[before][:] = []
        return found

    def _whole(self, tokens: list[Token], phrase: Phrase) -> Referent | None:
        """The entity that these words name, perhaps with a noun for its type after them."""
        kind = None
        while tokens:
            if entity := self._ending(tokens, phrase, typed=kind is not None):
                if kind is None or not is_product(entity) or len(tokens) == 1:
                    return self._of_kind(entity, kind)
            last = tokens[-1].lemma or tokens[-1].text.lower()
            noun_kind = kinds.TYPE_NOUNS.get(last) or kinds.ENGINES.get(last)
            if noun_kind == "person" or tokens[-1].tag == "POS" or not (noun_kind or last in kinds.ASPECT_NOUNS):
                return None
            kind, tokens = noun_kind if noun_kind and last not in kinds.PARTS else kind or "", tokens[:-1]
            if kind in SYSTEMS and tokens and (entity := self._by_stem(tokens, kind)):
                return entity
        return None

    def _ending(self, tokens: list[Token], phrase: Phrase, *, typed: bool) -> Referent | None:
        for length in range(min(len(tokens), _LONGEST_PLAIN_NAME), 1, -1):
            run = tokens[-length:]
            if all(token.tag.startswith(("NN", "VBG", "JJ", "CD")) for token in run):
                spelling = " ".join(token.text for token in run)
                if self._scene.directory.exact(spelling):
                    return self._scene.lookup(spelling)
        last = tokens[-1]
        if last.shape:
            found = self._scene.name_token(last)
            return None if found and is_product(found) and any(token.shape for token in tokens[:-1]) else found
        return self._plain_word(last, phrase, typed=typed) if len(tokens) == 1 or typed else None

    def _plain_word(self, token: Token, phrase: Phrase, *, typed: bool) -> Referent | None:
        if not token.tag.startswith(("NN", "VBG", "JJ")) or token.word in grammar.FUNCTION_WORDS:
            return None
        if token.word in kinds.GENERIC_NOUNS or not token.text[0].isalpha():
            return None
        directory = self._scene.directory
        name, found = directory.name(token.word), directory.find(token.text)
        if name is None:
            return None
        if found is None:
            teams = [entity for entity in directory.longer(token.text) if entity.type == "team"]
            is_bare = not phrase.determiner or phrase.head.word == "team"
            return self._scene.mention(teams[0].name) if len(teams) == 1 and is_bare else None
        if found.type in (UNKNOWN_TYPE, TECHNOLOGY) or (found.type == "person" and phrase.determiner):
            return None
        is_bare = not phrase.determiner and (not self._in_page or name.spelling.islower() or token.text[0].isupper() or found.type == "team")
        if typed or name.alias_of or is_bare or (name.spelling.islower() and phrase.determiner == "the"):
            return self._scene.lookup(token.text)
        return None

    def _by_stem(self, tokens: list[Token], kind: str) -> Referent | None:
        """`ledger-db` for "the ledger database"."""
        stem = tokens[-1].text
        exact = self._scene.directory.exact(stem)
        if (exact and exact.type == kind) or not tokens[-1].tag.startswith(("NN", "VBG")):
            return None
        fitting = [entity for entity in self._scene.directory.longer(stem) if entity.type == kind]
        return self._scene.mention(fitting[0].name) if len(fitting) == 1 else None

    def _of_kind(self, entity: Referent, kind: str | None) -> Referent | None:
        if kind == "team" and entity.type != "organisation":
            return self._scene.as_sense(entity, "team")
        if kind and (entity.type in PARTIES or (kind in ("datastore", "topic") and entity.type == "service")):
            return None
        return entity

    def _by_reference(self, phrase: Phrase, clause: Clause, besides: list[Referent], as_subject: bool) -> list[Argument]:
        word, wanted = phrase.head.word, _wanted(clause, phrase, as_subject)
        if len(phrase.tokens) == 1 and (word in grammar.PRONOUNS or word in ("ours", "theirs")):
            if word in ("this", "that", "it") and as_subject and _is_empty_subject(clause):
                return []
            same = [a.entity for p, known in self.resolved.items() if p.head.word == word == "it" for a in known]
            same = [entity for entity in same[-1:] if entity.type in wanted and entity not in besides and as_subject]
            as_subject = as_subject or phrase.prep == "by"
            found, whole = same or self._scene.pronoun(word, wanted, besides, as_subject=as_subject), True
        elif word in ("former", "latter") and phrase.determiner == "the":
            found, whole = self._scene.one_of_two(first=word == "former"), True
        elif phrase.determiner in ("its", "their", "his", "her", "my") and as_subject:
            found, whole = self._scene.pronoun(phrase.determiner, SYSTEMS, besides, as_subject=True), False
        else:
            found, whole = self._scene.description(phrase, besides, as_subject=as_subject), True
        return [Argument(entity, phrase, phrase.prep, whole, named=False) for entity in found]


def is_echo(clause: Clause) -> bool:
    """As in "as is X" or "and so does X", which repeat the clause before with a new subject."""
    return clause.at > 0 and clause.verb in ("be", "do") and clause.tokens[clause.at - 1].word in ("as", "so")


def _owner_of(phrase: Phrase) -> Phrase | None:
    """The "copy" of "a copy of X and Y"."""
    first = phrase.first
    return first.before if first.prep == "of" and first.link == "prep" else None


def _is_same(phrase: Phrase) -> bool:
    first = phrase.first
    return phrase.link in ("comma", "colon") and not phrase.prep or bool(first.before and first.before.noun in _SAME_THING)


def _is_empty_subject(clause: Clause) -> bool:
    """As in "it turns out" or "that means"."""
    return clause.verb in ("turn", "seem", "mean", "appear", "look", "happen")


def _wanted(clause: Clause, phrase: Phrase, as_subject: bool) -> frozenset[str]:
    """The types that suit a pronoun's place."""
    verb = clause.verb
    if not as_subject:
        if phrase.prep == "by" and verb not in verbs.OWNING:
            return SERVICES
        return PARTIES if phrase.prep in ("by", "with") and verb in verbs.OWNING | verbs.RESTING_WITH else SYSTEMS | ({"host"} if phrase.prep and verb not in verbs.USING else set())
    if clause.passive:
        return SYSTEMS | {"team"} if verb in verbs.LEADING else SYSTEMS
    owning = verb in verbs.SURELY_OWNING or clause.words & {"responsible", "accountable"}
    if owning or (phrase.head.word != "it" and verb in verbs.OWNING | verbs.TAKING | verbs.LEAVING | verbs.JOINING and not clause.words & {"on", "in", "from"}):
        return PARTIES
    if verb in ("host", "carry", "house"):
        return frozenset({"host"})
    if verb in verbs.USING and verb not in ("hold", "keep", "store"):
        return SERVICES
    return SYSTEMS | ({"host"} if verb in verbs.HOSTING and not clause.words & {"on", "in"} else set())
