"""Scores every path that the schema allows against a question."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphmem._planning.choices import MOST_STEPS, Choice, on_offer
from graphmem._planning.encoding import ASKS, ROLES, WHENS, WORD_MARKS, Part, Token, encode, misfits
from graphmem._running.baton import in_native_code
from graphmem._text.terms import STOP_WORDS
from graphmem_extractors._encoder import WordEmbeddings, open_session
from graphmem_extractors._vocabulary import OUTAGE, Vocabulary

_SLOTS = MOST_STEPS + 1  # the last is for whichever step comes last
_RIVALS = 24  # the best paths, among which those that mean the same pool their chances
_FINALISTS = 3

Array = NDArray[np.float32]


class ScoredStep(NamedTuple):
    choice: Choice
    is_reversed: bool
    repeats: bool
    type: str | None
    when: str


@dataclass(frozen=True)
class Scores:
    choices: list[Choice]
    types: list[str]
    asks: dict[str, float]
    marks: Array  # by token, the chance of each of WORD_MARKS
    roles: Array  # by name, from 1
    lengths: Array
    whens: Array
    points: Array
    follows: Array

    def marked(self, mark: str, least: float) -> list[int]:
        return np.flatnonzero(self.marks[:, WORD_MARKS.index(mark)] >= least).tolist()

    def role(self, name: int, role: str) -> float:
        return float(self.roles[name, ROLES.index(role)])

    def listed_type(self) -> tuple[str | None, float]:
        shares = _shares(self.points[MOST_STEPS, len(self.choices) :, 4]) if self.types else np.zeros(1)
        return self.types[int(shares.argmax())] if self.types else None, float(shares.max())

    def best_paths(self, name: int, start_type: str, vocabulary: Vocabulary) -> list[tuple[list[ScoredStep], float]]:
        """From a name, or with 0 from every entity of a type; the likeliest first, each with its chance."""
        points = self.points[name * _SLOTS : (name + 1) * _SLOTS]
        steps = points[:, : len(self.choices), :2].reshape(_SLOTS, -1)
        first, following = misfits(self.choices, start_type)
        following = following + self.follows[: len(following), : len(following)]
        reached, totals = first + steps[0], []
        for slot in range(MOST_STEPS):
            reached = reached[..., None] + following + steps[slot] if slot else reached
            totals.append((reached + steps[MOST_STEPS] + self.lengths[name, slot]).ravel())
        shares = _shares(np.concatenate(totals))
        alike: dict[object, list[tuple[float, list[int]]]] = defaultdict(list)
        for index in np.argpartition(-shares, min(_RIVALS, len(shares) - 1))[:_RIVALS].tolist():
            path = _path_at(index, steps.shape[1])
            meaning = tuple((_family(self.choices[step // 2], vocabulary), step % 2) for step in path)
            alike[meaning].append((float(shares[index]), path))
        pooled = sorted(((sum(share for share, _ in paths), max(paths)[1]) for paths in alike.values()), reverse=True)
        return [
            ([self._step(name, slot, path) for slot in range(len(path))], chance)
            for chance, path in pooled[:_FINALISTS]
        ]

    def _step(self, name: int, slot: int, path: list[int]) -> ScoredStep:
        own = self.points[name * _SLOTS + slot] + (slot == len(path) - 1) * self.points[name * _SLOTS + MOST_STEPS]
        choice, way = divmod(path[slot], 2)
        kinds = own[len(self.choices) :, 4]
        kind = self.types[int(kinds.argmax())] if self.types and kinds.max() > 0 else None
        when = WHENS[int(self.whens[name * _SLOTS + slot].argmax())]
        return ScoredStep(self.choices[choice], bool(way), bool(own[choice, 2 + way] > 0), kind, when)


def _family(choice: Choice, vocabulary: Vocabulary) -> str:
    name = choice.predicates[0]
    return OUTAGE[0] if vocabulary.root(name) == OUTAGE[0] else name


def _path_at(index: int, steps: int) -> list[int]:
    length = 1
    while index >= steps**length:
        index, length = index - steps**length, length + 1
    return [int(step) for step in np.unravel_index(index, (steps,) * length)]


def _shares(scores: Array) -> Array:
    raised = np.exp(scores - scores.max(-1, keepdims=True))
    shares: Array = raised / raised.sum(-1, keepdims=True)
    return shares


class Scorer:
    def __init__(self, model: Path, embeddings: WordEmbeddings, threads: int) -> None:
        self._session, self._embeddings = open_session(model, threads), embeddings
        self._unit_vectors = lru_cache(2**12)(self._unit_vectors_of)
        self._stacked = lru_cache(2**5)(self._stacked_of)

    def score(self, tokens: Sequence[Token], choices: list[Choice], vocabulary: Vocabulary) -> Scores:
        words = [token.text for token in tokens if token.part is Part.WORD and token.text.lower() not in STOP_WORDS]
        asked = np.concatenate([self._unit_vectors(word) for word in words or ["?"]])

        wordings = tuple(choice.wording for choice in choices)
        vectors, starts, sizes = self._stacked(wordings)
        known = dict(zip(wordings, (np.add.reduceat((vectors @ asked.T).max(1), starts) / sizes).tolist(), strict=True))

        def likeness(text: str) -> float:
            return float(known.get(text) or (self._unit_vectors(text) @ asked.T).max(1).mean())

        offered, types = on_offer(choices, {token.type for token in tokens} - {""}, vocabulary, likeness)
        rows, firsts, names = encode(tokens, offered, types, self._embeddings.pieces_of)
        typed = self._embeddings.rows(rows[:, 1].tolist()) * (rows[:, 1:2] > 0)
        inputs = {"embedded": self._embeddings.rows(rows[:, 0].tolist()), "typed": typed, "rows": rows}
        with in_native_code():
            asks, marks, roles, *rest, _ = self._session.run(None, {**inputs, "names": np.array(names)})
        chances = dict(zip(ASKS, _shares(asks).tolist(), strict=True))
        return Scores(offered, types, chances, _shares(marks[firsts]), _shares(roles), *rest)

    def _stacked_of(self, texts: tuple[str, ...]) -> tuple[Array, NDArray[np.int64], NDArray[np.int64]]:
        """The vectors of all texts as one matrix, where each text's begin, and how many it has."""
        each = [self._unit_vectors(text) for text in texts]
        sizes = np.array([len(vectors) for vectors in each])
        return np.concatenate(each), sizes.cumsum() - sizes, sizes

    def _unit_vectors_of(self, text: str) -> Array:
        content = " ".join(word for word in text.split() if word not in STOP_WORDS) or text
        vectors = self._embeddings.rows(self._embeddings.pieces_of(content) or [0])
        units: Array = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return units
