"""Signals from what notes bear on, and from which note has replaced which."""

import re
from datetime import datetime

from graphmem._index.topics import Topics, vector_of
from graphmem._ledger.search_reads import among_people
from graphmem._models.extractors import is_readable, topic_of
from graphmem._read.search._candidates import Candidates
from graphmem._read.search._pool import Pool
from graphmem._read.search._query import Query
from graphmem._read.search._relevance import best_keywords
from graphmem._read.search._weights import Signals, Strengths, best_first
from graphmem._read.supersession import successors_of
from graphmem._read.view import View
from graphmem_extractors._people import is_machine

_PROPOSED = 30
_FOLLOWED = 12  # the best notes, whose successors become candidates
_LONGEST_CHAIN = 8
_SAME_TOPIC = 0.6  # a successor with less than this share of a note's bearing changed another part of it
_MARGIN = 0.002
_ASKS_WHAT_IT_SAID = re.compile(r"(?i)\b(?:did you|you (?:said|told|gave|wrote|found|\w{3,}ed)|your|assistant|tool)\b")


class Notes:
    """It does nothing, and runs no model, in a namespace that has no notes."""

    def __init__(self, query: Query, view: View, at: datetime) -> None:
        self._query, self._view, self._at = query, view, at
        self._topics = view.namespace.topics
        has_any = self._topics.use(view.session, lambda topics: bool(topics.notes)) and is_readable(query.text)
        self._vector = vector_of(topic_of(query.paraphrase, view.settings.models)) if has_any else None
        self._successors: dict[int, int] = {}
        self.bearing: dict[int, float] = {}
        self.outliving: set[int] = set()

    def proposed(self) -> list[int]:
        if (vector := self._vector) is None:
            return []
        return [n for _, n in self._topics.use(self._view.session, lambda topics: topics.nearest(vector, _PROPOSED))]

    def signals(self, candidates: Candidates) -> Signals:
        """Each is a difference from a text that is no note, so that notes and pages stay comparable."""
        if (vector := self._vector) is None:
            return {}

        def measured(topics: Topics) -> dict[int, tuple[float, float]]:
            return {n: (topics.cosine(n, vector), topics.notes[n].topic.lasts) for n in candidates if n in topics.notes}

        found = self._topics.use(self._view.session, measured)
        self.bearing = {number: cosine for number, (cosine, _) in found.items()}
        # The topic model learnt from chats with an assistant, and ranks people's talk with each other no better.
        for number in among_people(each.row for each in candidates.values()):
            found.pop(number, None)
        best = best_keywords(candidates)
        machines = [number for number, each in candidates.items() if is_machine(each.row.speaker)]
        return {
            "bearing": {n: self.bearing[n] - candidates[n].similarity for n in found},
            "note_keywords": {number: candidates[number].keywords / best for number in found},
            "passing": {number: lasts - 1 for number, (_, lasts) in found.items()},
            "assistant": {} if _ASKS_WHAT_IT_SAID.search(self._query.text) else dict.fromkeys(machines, -1.0),
        }

    def add_successors(self, pool: Pool, scores: Strengths) -> None:
        """What is true now often shares no word with the question, while what it replaced does."""
        numbers = best_first({n: score for n, score in scores.items() if not pool.candidates[n].row.title}, _FOLLOWED)
        for _ in range(_LONGEST_CHAIN):
            found = successors_of(numbers, self._view, self._at) if numbers else {}
            self._successors |= found
            numbers = [number for number in found.values() if number not in self._successors]
        pool.add(self._successors.values())

    def inherited(self, scores: Strengths, candidates: Candidates) -> Strengths:
        """What each successor needs to come before what it replaced."""
        lifted = dict(scores)
        olds = [old for old, new in self._successors.items() if old in scores and new in scores]
        for old in sorted(olds, key=lambda number: candidates[number].row.last_seen_at):
            new = self._successors[old]
            if self.bearing.get(new, 1.0) < _SAME_TOPIC * self.bearing.get(old, 0.0) and self._still_tells(old):
                self.outliving.add(old)
            else:
                lifted[new] = max(lifted[new], lifted[old] + _MARGIN)
        return {number: lifted[number] - scores[number] for number in scores if lifted[number] > scores[number]}

    def successor(self, number: int) -> int | None:
        return None if number in self.outliving else self._successors.get(number)

    def _still_tells(self, number: int) -> bool:
        facts = self._view.session.facts
        edges = facts.edges(facts.stated_by([number]).get(number, ()))
        return any(edge.valid_to is None or edge.valid_to > self._at for edge in edges)
