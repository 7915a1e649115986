"""From a labelled question to one training example, changed a little each time that it is seen."""

import random
import re
from collections.abc import Sequence
from typing import NamedTuple

from questions import NAME, Domain, Question, Step
from recombining import recombined

from graphmem._planning.choices import Choice, all_choices, on_offer
from graphmem._planning.encoding import ASKS, ROLES, WORD_MARKS, Part, Token
from graphmem._planning.words import split_words
from graphmem_extractors._vocabulary import OUTAGE, SYSTEM_TYPES, UNKNOWN_TYPE, Vocabulary

IGNORED = -100
_VOCABULARY = Vocabulary()
_RECOMBINED = 0.3
_DATES = ("in March", "on 2026-04-02", "as of 3 June", "last year")


class Route(NamedTuple):
    name: int  # from 1; 0 is for "every entity"
    start_type: str
    steps: list[tuple[int, Step]]  # each with its number among the steps on offer


class Example(NamedTuple):
    tokens: list[Token]
    choices: list[Choice]
    types: list[str]
    asks: int
    marks: list[int]
    roles: list[int]
    routes: list[Route]
    listed: str | None


class Varier:
    def __init__(self, domains: Sequence[Domain], names: Sequence[str], chance: random.Random) -> None:
        self._domains, self._names, self._chance = [each for each in domains if not each.is_built_in], names, chance
        self._plain = [name for name in names if re.fullmatch("[a-z ]+", name)]

    def _sometimes(self, share: float) -> bool:
        return self._chance.random() < share

    def example(self, question: Question, domain: Domain) -> Example:
        question = recombined(question, domain, self._chance) if self._sometimes(_RECOMBINED) else question
        used = {step.predicate for steps in question.routes.values() for step in steps}
        has_filter = question.listed or any(step.type for steps in question.routes.values() for step in steps)
        # With a predicate gone that it needs, a question has no plan.
        gone = (
            {self._chance.choice(sorted(used))} if used and not domain.is_built_in and self._sometimes(0.1) else set()
        )
        is_untyped = not has_filter and self._sometimes(0.08)
        shapes = {
            (UNKNOWN_TYPE, p, UNKNOWN_TYPE) if is_untyped else (s, p, o): self._chance.randint(1, 9)
            for s, p, o in self._schema(domain, used)
            if p not in gone
        }
        tokens, marks, roles, numbers = self._tokens(question, domain, is_untyped)
        choices, types = on_offer(all_choices(shapes, _VOCABULARY), (), _VOCABULARY, lambda _: self._chance.random())
        offered = {choice.predicates: number for number, choice in enumerate(choices)}
        offered |= {("needs",): offered[OUTAGE]} if domain.is_built_in and OUTAGE in offered else {}
        asks = ("lacking" if question.routes else "all") if question.listed else question.asks
        if gone or not all((predicate,) in offered for predicate in used):
            return Example(tokens, choices, types, ASKS.index("none"), [IGNORED] * len(marks), [], [], None)
        names = [token.type for token in tokens if token.type]
        routes = [
            Route(
                numbers[name],
                names[numbers[name] - 1] if name >= 0 else question.listed or UNKNOWN_TYPE,
                [(2 * offered[step.predicate,] + (step.direction == "<"), step) for step in steps],
            )
            for name, steps in question.routes.items()
            if name in numbers
        ]
        return Example(
            tokens, choices, types, ASKS.index(asks), marks, roles if asks != "none" else [], routes, question.listed
        )

    def _schema(self, domain: Domain, used: set[str]) -> list[tuple[str, str, str]]:
        share = 0.75 if domain.is_built_in else 0.1
        absent = {p for p in sorted({p for _, p, _ in domain.schema} - used) if self._sometimes(share)}
        if domain.is_built_in:
            is_personal = used and not any(_VOCABULARY.root(p) in (*OUTAGE, "needs", "owns") for p in used)
            absent = (absent | {"needs"}) - (set() if is_personal and self._sometimes(0.4) else {"depends_on"})
        others = self._chance.choice(self._domains).schema[:4] if self._sometimes(0.12) else []
        own = {p for _, p, _ in domain.schema}
        schema = [
            *(row for row in domain.schema if row[1] not in absent),
            *(row for row in others if row[1] not in own),
        ]
        return schema or domain.schema

    def _tokens(
        self, question: Question, domain: Domain, is_untyped: bool
    ) -> tuple[list[Token], list[int], list[int], dict[int, int]]:
        """With each token's mark, each name's role, and the new number of each of the question's names."""
        text = question.text.rstrip("?") if self._sometimes(0.1) else question.text
        if question.asks == "entities" and "@" not in text and self._sometimes(0.03):
            text = f"{text.rstrip('?.')} {self._chance.choice(_DATES)}?"
        unknown = self._chance.choice(sorted(question.roles)) if question.roles and self._sometimes(0.07) else None
        tokens, marks, roles, numbers = [], [], [], {-1: 0}
        name, mark = 0, 0
        for piece in re.split(r"(\[\w+\]|[{}])", text):
            if piece in ("{", "}"):
                mark = WORD_MARKS.index("left out") * (piece == "{")
            elif not NAME.fullmatch(piece):
                for token in split_words(piece):
                    if token.part is Part.WORD and len(token.text) > 3 and self._sometimes(0.012):
                        token = Token(token.text, Part.PLAIN_NAME, self._chance.choice(domain.schema)[2])
                        roles.append(ROLES.index("unused"))
                    tokens.append(token)
                    marks.append(mark)
            else:
                if name == unknown or (name not in question.roles and self._sometimes(0.3)):
                    words = split_words(self._chance.choice(self._names))
                    tokens += words
                    marks += [WORD_MARKS.index("unknown name") if name == unknown else mark] * len(words)
                else:
                    added = self._name(UNKNOWN_TYPE if is_untyped else piece[1:-1])
                    tokens += added
                    marks += [mark] * len(added)
                    roles.append(ROLES.index(question.roles.get(name, "unused")))
                    numbers[name] = len(roles)
                name += 1
        return tokens, marks, roles if unknown is None else [], numbers if unknown is None else {}

    def _name(self, kind: str) -> list[Token]:
        if kind in SYSTEM_TYPES and self._sometimes(0.15):  # as a reader may have typed it
            kind = self._chance.choice([UNKNOWN_TYPE, *sorted(SYSTEM_TYPES)])
        article = [Token("the")] if kind != "person" and self._sometimes(0.08) else []
        if self._sometimes(0.2):
            return [*article, Token(self._chance.choice(self._plain), Part.PLAIN_NAME, kind)]
        return [*article, Token("", Part.NAME, kind)]
