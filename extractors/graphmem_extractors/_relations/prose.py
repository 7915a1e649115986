"""The claims of one sentence: each rule on each clause, then mood and dates."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from graphmem_extractors._lexicon import grammar
from graphmem_extractors._records import LinkedClaim, Passage
from graphmem_extractors._relations.caution import cautious
from graphmem_extractors._relations.changes import changes
from graphmem_extractors._relations.custom import custom
from graphmem_extractors._relations.dependencies import dependencies
from graphmem_extractors._relations.events import EventReader
from graphmem_extractors._relations.holdings import hosting, membership, ownership, pairs
from graphmem_extractors._relations.incidents import causes
from graphmem_extractors._relations.nominalised import nominalised
from graphmem_extractors._relations.nominals import bracketed, neighbours, role_nouns
from graphmem_extractors._relations.people import personal
from graphmem_extractors._relations.scene import Scene
from graphmem_extractors._relations.statements import ANYTHING, SYSTEMS, Event, Statement
from graphmem_extractors._relations.timing import Calendar
from graphmem_extractors._text.clauses import find_clauses
from graphmem_extractors._text.mood import Mood, is_past
from graphmem_extractors._text.outline import Part, Sentence
from graphmem_extractors._text.register import Register
from graphmem_extractors._vocabulary import Vocabulary

# Confidence by how the subject was found: by name, through a pronoun or description, or not said at all.
_NAMED, _REFERRED, _IMPLIED = 0.9, 0.8, 0.65
_LONGEST_QUOTE = 1_000  # characters of evidence; a "sentence" beyond this is a log


@dataclass
class SentenceReader:
    passage: Passage
    sentence: Sentence
    scene: Scene
    at: datetime
    vocabulary: Vocabulary

    @cached_property
    def text(self) -> str:
        return self.passage.text[self.sentence.start : self.sentence.end][:_LONGEST_QUOTE]

    @cached_property
    def calendar(self) -> Calendar:
        return Calendar(self.text, self.sentence.start, self.at)

    def claims(self) -> list[LinkedClaim]:
        claims: list[LinkedClaim] = []
        real = True
        for part in self.sentence.parts:
            found, part_is_real = self._read_part(part)
            claims += found if real or not part.aside else []
            real = real if part.aside else part_is_real
        return [] if re.search(r"\?\W*$", self.text[-5:]) else claims

    def _read_part(self, part: Part) -> tuple[list[LinkedClaim], bool]:
        follows = self.scene.directory.find(part.after) if part.after else None
        reader = EventReader(self.scene, in_page=bool(self.passage.title), follows=follows)
        events = [reader.read(clause) for clause in find_clauses(part.tokens)]
        for event in events:
            event.nearby = [argument.entity for found in reader.resolved.values() for argument in found]
        events += [found for event in events for found in nominalised(event, reader.resolved)]
        if self.scene.register is Register.GUIDE:
            events = [cautious(event) for event in events]
        claims = [claim for event in events for claim in self._event_claims(event)]
        real = [event for event in events if event.mood is Mood.FACT]
        phrases = {p for event in real for p in (*event.clause.subjects, *event.clause.qualifiers, *event.clause.objects)}
        resolved = {phrase: found for phrase, found in reader.resolved.items() if phrase in phrases}
        beside = list(bracketed(follows, part, resolved)) if follows else []
        if not any(claim.ended or claim.replaces or claim.predicate == "owns" for claim in claims) or self.passage.title:
            beside += neighbours(resolved, self.scene)
        if self.scene.register is Register.GUIDE:
            beside = []
        return claims + [self._claim(statement, _REFERRED) for statement in beside], bool(real)

    def _event_claims(self, event: Event) -> Iterator[LinkedClaim]:
        if event.mood is Mood.UNREAL:
            return
        named = any(subject.named for subject in event.subjects)
        confidence = _NAMED if named else _REFERRED if event.subjects else _IMPLIED
        for statement in self._in_mood(event):
            is_change = statement.dated or statement.ended or event.mood is Mood.FUTURE or _is_news(event)
            period = self.calendar.period(event.clause, is_change=is_change)
            if period is None and event.mood is Mood.FUTURE and "immediately" not in self.text:
                continue
            begin, until = period or (None, None)
            claim = self._claim(statement, confidence)
            yield claim._replace(valid_from=until or begin) if claim.ended else claim._replace(valid_from=begin, valid_to=until)

    def _in_mood(self, event: Event) -> Iterator[Statement]:
        if event.mood in (Mood.FACT, Mood.FUTURE):
            found = list(custom(event, self.vocabulary)) or changes(event) or list(self._states(event))
            yield from found
            yield from self._displaced(event, found)
        elif event.mood is Mood.ENDED or (not event.in_page and event.verb in grammar.PLAINLY_DENIED):
            found = list(custom(event, self.vocabulary)) or list(self._states(event))
            yield from (statement._replace(ended=True, replaces=False) for statement in found)
            if any(phrase.tokens[0].word in grammar.NOBODY for phrase in event.clause.subjects):
                predicate = {"own": "owns", "use": "depends_on", "depend": "depends_on"}.get(event.verb)
                things = event.objects_of(SYSTEMS, "", "on") if "else" not in event.clause.words else []
                yield from pairs([ANYTHING] if predicate else [], predicate or "", things, ended=True)

    def _states(self, event: Event) -> Iterator[Statement]:
        yield from dependencies(event)
        yield from ownership(event)
        yield from hosting(event)
        yield from membership(event, self.scene)
        yield from role_nouns(event, self.scene)
        yield from personal(event, self.scene)
        yield from causes(event, self.scene, self.passage)

    def _displaced(self, event: Event, found: list[Statement]) -> Iterator[Statement]:
        """"X now reads A instead of B" also ends what it says of B."""
        for old in (argument for argument in event.objects if argument.prep == "instead" and not event.in_page):
            for statement in found:
                if statement.subject.type == old.entity.type and statement.predicate == "owns":
                    yield statement._replace(subject=old.entity, ended=True)
                elif statement.object.type == old.entity.type or {statement.object.type, old.entity.type} <= SYSTEMS:
                    predicate = self.vocabulary.root(statement.predicate)
                    yield Statement(statement.subject, predicate, old.entity, ended=True)

    def _claim(self, statement: Statement, confidence: float) -> LinkedClaim:
        subject, predicate, target, ended, replaces, _ = statement
        return LinkedClaim(
            subject.key, predicate, target.key, self.text, self.sentence.start, confidence, ended=ended, replaces=replaces
        )


def _is_news(event: Event) -> bool:
    """Whether a date near this clause is the day that it became true, not a timetable."""
    return not event.in_page and (is_past(event.clause) or event.clause.tag == "VBN" or "now" in event.clause.words)
