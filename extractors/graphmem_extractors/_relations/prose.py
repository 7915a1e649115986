"""The claims of one sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from graphmem_extractors._lexicon.grammar import ALSO, MOVED
from graphmem_extractors._lexicon.relations import OWNING
from graphmem_extractors._records import LinkedClaim, Passage
from graphmem_extractors._relations.caution import cautious, is_guidance
from graphmem_extractors._relations.events import EventReader
from graphmem_extractors._relations.leftovers import Leftovers
from graphmem_extractors._relations.naming import with_known_names
from graphmem_extractors._relations.nominalised import nominalised
from graphmem_extractors._relations.nominals import bracketed, neighbours
from graphmem_extractors._relations.pairing import paired
from graphmem_extractors._relations.rules import statements
from graphmem_extractors._relations.scene import Scene
from graphmem_extractors._relations.statements import Event, Statement
from graphmem_extractors._relations.timing import Calendar
from graphmem_extractors._text.clause_finding import find_clauses
from graphmem_extractors._text.mood import Mood
from graphmem_extractors._text.outline import Part, Sentence
from graphmem_extractors._text.register import Register
from graphmem_extractors._vocabulary import Vocabulary

# Confidence by how the subject was found: by name, through a pronoun or description, or not said at all.
_NAMED, _REFERRED, _IMPLIED = 0.9, 0.8, 0.65
_GUESSED = 0.5  # from the types of two names alone
_NEARBY = 200  # characters, or about the sentence before
LONGEST_QUOTE = 1_000  # characters of evidence; a "sentence" beyond this is a log


@dataclass
class SentenceReader:
    passage: Passage
    sentence: Sentence
    scene: Scene
    at: datetime
    vocabulary: Vocabulary

    @cached_property
    def text(self) -> str:
        start = self.sentence.start
        return self.passage.text[start : min(self.sentence.end, start + LONGEST_QUOTE)]

    @cached_property
    def calendar(self) -> Calendar:
        return Calendar(self.text, self.sentence.start, self.at)

    @cached_property
    def _tells_of_move(self) -> bool:
        """Whether this note is about a move, so that the host that it names is the only one."""
        before = self.passage.text[max(self.sentence.start - _NEARBY, 0) : self.sentence.start] + self.text
        said = set(re.findall("[a-z]+", before.lower()))
        return not self.scene.in_page and bool(said & MOVED) and not said & (ALSO - {"both", "well"})

    def claims(self) -> list[LinkedClaim]:
        claims: list[LinkedClaim] = []
        is_real = True  # a bracket is no more real than what it stands in
        for part in self.sentence.parts if self.sentence.parsed else ():
            found, part_is_real = self._read_part(part)
            if not part.aside:
                is_real = part_is_real
            if is_real or not part.aside:
                claims += found
        return claims

    def claim(self, statement: Statement, confidence: float = _REFERRED) -> LinkedClaim:
        subject, predicate, target, ended, replaces, _ = statement
        return LinkedClaim(
            subject.key, predicate, target.key, self.text, self.sentence.start, confidence, None, None, ended, replaces
        )

    def _read_part(self, part: Part) -> tuple[list[LinkedClaim], bool]:
        follows = self.scene.lookup(part.after) if part.after else None
        reader = EventReader(self.scene, follows)
        events = reader.read(find_clauses(with_known_names(part.tokens, self.scene)))
        events = [each for event in events for each in _with_contrast(event)]
        events += [found for event in events for found in nominalised(event, reader.resolved)]
        if self.scene.register is Register.GUIDE or (self.scene.in_page and is_guidance(self.text, events)):
            return [claim for event in events for claim in self._event_claims(cautious(event))], True
        claims = self._without_background(events)
        real = {phrase for event in events if event.mood is Mood.FACT for phrase in event.clause.phrases}
        resolved = {phrase: found for phrase, found in reader.resolved.items() if phrase in real}
        beside = list(bracketed(follows, part, resolved)) if follows else []
        # In news of a change, "Billing's cache" and "X on blue-1" describe how things were.
        if self.scene.in_page or not any(c.ended or c.replaces or c.predicate == "owns" for c in claims):
            beside += neighbours(resolved, self.scene)
        claims += [self.claim(statement) for statement in beside]
        guesses = paired(Leftovers(events, reader.resolved, claims))
        return claims + [claim for guess in guesses for claim in self._dated(*guess, _GUESSED)], bool(real)

    def _without_background(self, events: list[Event]) -> list[LinkedClaim]:
        """In "Ana, who owns X, has handed it over", the relative clause tells how things were until now."""
        found = [
            (claim, event.clause.antecedent is not None) for event in events for claim in self._event_claims(event)
        ]
        main = [claim for claim, is_relative in found if not is_relative and not self.scene.in_page]
        changed = {(self.vocabulary.root(c.predicate), c.object) for c in main if c.ended or c.predicate == "owns"}
        moved = {claim[:2] for claim in main if claim.replaces}

        def is_overtaken(claim: LinkedClaim) -> bool:
            return (self.vocabulary.root(claim.predicate), claim.object) in changed or claim[:2] in moved

        return [claim for claim, is_relative in found if not (is_relative and is_overtaken(claim))]

    def _event_claims(self, event: Event) -> Iterator[LinkedClaim]:
        confidence = _NAMED if event.has_named_subject else _REFERRED if event.subjects else _IMPLIED
        for statement in statements(event, self.scene, self.passage, self.vocabulary):
            yield from self._dated(event, statement, confidence)

    def _dated(self, event: Event, statement: Statement, confidence: float) -> Iterator[LinkedClaim]:
        """The statement as a claim, unless it is about a future that has no date."""
        is_news = not event.in_page and (event.past or event.clause.tag == "VBN" or event.says({"now"}))
        is_future = event.mood is Mood.FUTURE
        is_change = statement.dated or statement.ended or is_future or is_news
        period = self.calendar.period(event.clause, is_change=is_change)
        is_rule = event.in_page and not statement.dated and event.says({"shall"})  # a policy, not a forecast
        # "X went live today. Billing will look after it."
        is_sequel = event.verb in OWNING and any(not argument.named for argument in event.objects) and not event.in_page
        if period is None and is_future and not (is_rule or is_sequel) and "immediate" not in self.text:
            return
        begin, until = period or (None, None)
        if statement.ended:
            begin, until = until or begin, None
        is_return = statement.predicate == "runs_on" and not statement.ended and self._tells_of_move
        claim = self.claim(statement._replace(replaces=statement.replaces or is_return), confidence)
        yield claim._replace(valid_from=begin, valid_to=until)


def _with_contrast(event: Event) -> list[Event]:
    """In "does not run on A but on B" and "does not call A, only B", what is said of B is so."""
    tokens = event.clause.tokens
    turns = (
        at
        for at in range(event.clause.at + 1, event.clause.end)
        if tokens[at].word == "but" or (tokens[at].word in ("only", "just") and tokens[at - 1].word == ",")
    )
    turn = next(turns, 0) if event.mood in (Mood.DENIED, Mood.ENDED) else 0
    denied = [argument for argument in event.objects if argument.phrase.start < turn]
    if not denied:
        return [event]
    after = (argument for argument in event.objects if turn < argument.phrase.start <= turn + 2)
    asserted = [
        argument._replace(prep=denied[0].prep) if argument.prep in ("only", "") else argument for argument in after
    ]
    return [replace(event, objects=denied), replace(event, objects=asserted, mood=Mood.FACT)]
