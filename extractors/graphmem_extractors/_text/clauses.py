"""A clause: a verb with its subjects and the phrases that follow it."""

from dataclasses import dataclass, field
from functools import cached_property

from graphmem_extractors._lexicon.grammar import SUBORDINATORS
from graphmem_extractors._text.outline import Token
from graphmem_extractors._text.phrases import Phrase

RELATIVES = ("which", "who", "whom", "that", "where")
AUXILIARIES = ("be", "have", "do", "get")
_FINITE = ("VBZ", "VBP", "VBD", "MD")


@dataclass(eq=False)
class Clause:
    tokens: list[Token] = field(repr=False)  # of the whole part
    at: int  # the verb; -1 in a fragment that has none
    verb: str = "be"
    helpers: list[Token] = field(default_factory=list)  # auxiliaries and adverbs before the verb
    subjects: list[Phrase] = field(default_factory=list)
    qualifiers: list[Phrase] = field(default_factory=list)  # between the subject and the verb
    objects: list[Phrase] = field(default_factory=list)
    parent: "Clause | None" = field(default=None, repr=False)  # the clause that it continues or hangs on
    antecedent: Phrase | None = None  # what a relative clause or a participle describes
    begin: int = 0
    end: int = 0

    @property
    def tag(self) -> str:
        return self.tokens[self.at].tag if self.at >= 0 else "VBZ"

    @property
    def tense(self) -> str:
        """The tag of its finite verb, or nothing."""
        return next((t.tag for t in self.helpers if t.tag in _FINITE), self.tag if self.tag in _FINITE else "")

    @property
    def passive(self) -> bool:
        auxiliaries = [token.lemma for token in self.helpers if token.lemma in AUXILIARIES]
        if auxiliaries:
            return self.tag in ("VBN", "VBD") and auxiliaries[-1] in ("be", "get")
        by_follows = any(token.word == "by" for token in self.tokens[self.at + 1 : self.at + 3])
        has_object = bool(self.objects) and not self.objects[0].prep and self.objects[0].start > self.at
        return (self.tag == "VBN" and not has_object) or (self.tag == "VBD" and by_follows)

    @property
    def is_subordinate(self) -> bool:
        start = self.subjects[0].start if self.subjects else 0
        return start > 0 and self.tokens[start - 1].word in SUBORDINATORS

    @property
    def phrases(self) -> list[Phrase]:
        return [*self.subjects, *self.qualifiers, *self.objects]

    @cached_property
    def words(self) -> set[str]:
        stretch = self.tokens[self.begin : self.end]
        return {token.word for token in stretch} | {token.lemma for token in stretch}
