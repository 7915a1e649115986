"""The names of a sentence in their order, with what the clause rules have already said of them.

A rule needs a known verb and a sound parse, and new text often lacks one or the other. But a writer who puts a host
in a plain sentence about a system is nearly always saying where it runs, and so on for each pair of types.
"""

from collections.abc import Mapping
from typing import NamedTuple

from graphmem_extractors._lexicon import grammar, kinds, pairing
from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._records import LinkedClaim, Referent
from graphmem_extractors._relations.statements import PARTIES, Argument, Event, is_product
from graphmem_extractors._text.mood import Mood
from graphmem_extractors._text.phrases import Phrase

_LOOKING_BACK = 4  # words before a name, enough for "instead of going to"


class Seen(NamedTuple):
    argument: Argument
    event: Event

    @property
    def entity(self) -> Referent:
        return self.argument.entity

    @property
    def phrase(self) -> Phrase:
        return self.argument.phrase

    @property
    def prep(self) -> str:
        return self.argument.prep

    @property
    def is_subject(self) -> bool:
        return self.phrase in self.event.clause.subjects

    @property
    def is_current(self) -> bool:
        """A page tells in the past tense of what is over. A note tells that way of what has just come about."""
        event = self.event
        return event.mood in (Mood.FACT, Mood.FUTURE) and not (event.in_page and event.past) and not event.is_cover

    @property
    def is_old(self) -> bool:
        """Whether it is named as what came before a change."""
        start = self.phrase.first.start
        before = {token.word for token in self.event.clause.tokens[max(start - _LOOKING_BACK, 0) : start]}
        gives_up = (
            self.is_subject and self.entity.type in PARTIES and self.event.verb in verbs.GIVING_UP | verbs.LEAVING
        )
        return self.prep in ("off", "instead") or gives_up or bool(before & grammar.SUCCEEDING)

    @property
    def is_holder(self) -> bool:
        """As in "Billing's", "Billing's tool for refunds" and "a Billing product"."""
        if (
            self.entity.type != "team"
            or self.argument.whole
            or (self.phrase.head.tag == "NNS" and not (self.is_subject and self.event.verb == "be"))
        ):
            return False
        noun = self.phrase.noun
        return (
            self.phrase.head.tag == "POS" or noun == "product" or kinds.TYPE_NOUNS.get(noun) == "service"
        ) and not self.is_old


class Leftovers:
    def __init__(self, events: list[Event], resolved: Mapping[Phrase, list[Argument]], claims: list[LinkedClaim]):
        seen = {
            (phrase, argument.entity): Seen(argument, event)
            for event in reversed(events)
            for phrase in event.clause.phrases
            for argument in resolved.get(phrase, [])
            if _counts(argument)
        }
        self.seen = sorted(seen.values(), key=lambda each: each.phrase.start)
        self.claims = claims
        self._words = {word for event in events for word in event.clause.words} if seen else set()
        if any(each.is_holder for each in self.seen):
            self._words.add("own")
        if any(each.prep == "instead" for each in self.seen):  # "A, not B" denies only B
            self._words.discard("not")

    def says(self, words: frozenset[str]) -> bool:
        return not self._words.isdisjoint(words)

    def of(self, types: frozenset[str]) -> list[Seen]:
        return [each for each in self.seen if each.entity.type in types and each.event.mood is not Mood.UNREAL]

    def claimed(self, entity: Referent) -> set[str]:
        """The predicates that the rules have given it."""
        return {claim.predicate for claim in self.claims if entity.key in (claim.subject, claim.object)}

    def nearest(self, seen: Seen, types: frozenset[str]) -> list[Seen]:
        """The last list of such entities before this one, or else the first after it."""
        fitting = [other for other in self.of(types) if other.entity != seen.entity]
        closest = [other for other in fitting if other.phrase.start < seen.phrase.start][-1:] or fitting[:1]
        return [other for other in fitting if other.phrase.first is closest[0].phrase.first]


def _counts(argument: Argument) -> bool:
    phrase = argument.phrase
    is_label = not argument.whole and not phrase.head.shape and phrase.determiner in ("a", "an")  # "a `blue` snapshot"
    is_aside = argument.prep in pairing.APART or (is_label and argument.entity.type != "team")
    return not is_aside and not is_product(argument.entity)
