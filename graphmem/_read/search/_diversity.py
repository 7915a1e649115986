"""Keeps repeats, and the many chunks of one page, from crowding out everything else."""

import heapq
import re
from functools import cache

from graphmem._read.search._candidates import Candidate, Candidates
from graphmem._read.search._weights import Strengths

_ALIKE, _SAME = 0.8, 0.95  # cosines between which a rewording goes from losing nothing to losing _REPEAT
_REPEAT = 0.5  # shares of a score
_SAME_PAGE = 0.1  # for each chunk of its page that is ahead of it
_PARTICULAR = re.compile(r"(?<=[^.!?\n] )[A-Z]\w+|\w*\d\w*|\b(?:not|no|never)\b|n['’]t\b")


def diversify(candidates: Candidates, scores: Strengths, count: int, strength: float) -> dict[int, float]:
    """The best `count` memories in order, each with what it loses to those before it. Verbatim repeats are left out."""

    @cache
    def particulars(number: int) -> frozenset[str]:
        return frozenset(_PARTICULAR.findall(candidates[number].excerpt))

    def overlap(number: int) -> float:
        own = candidates[number]
        repeat = chunks = 0.0
        for other in chosen:
            ahead = candidates[other]
            chunks += own.row.document is not None and own.row.document == ahead.row.document
            cosine = float(own.vector.dot(ahead.vector))
            # Texts that differ in a name, a number or a negation are different facts, however alike they look.
            if cosine > _ALIKE and _voice(own) == _voice(ahead) and particulars(number) <= particulars(other):
                repeat = max(repeat, min(1.0, (cosine - _ALIKE) / (_SAME - _ALIKE)))
        return min(1.0, strength * (_REPEAT * repeat + _SAME_PAGE * chunks))

    chosen: dict[int, float] = {}
    said = set()
    # A loss only grows, so one that was worked out earlier bounds the score, and most are never worked out.
    queue = [(-score, number, 0) for number, score in scores.items()]
    heapq.heapify(queue)
    while queue and len(chosen) < count:
        negated, number, compared = heapq.heappop(queue)
        words = (_voice(candidates[number]), *candidates[number].row.text.casefold().split())
        if strength and words in said:
            continue
        if strength and compared < len(chosen):
            heapq.heappush(queue, (max(0.0, scores[number]) * overlap(number) - scores[number], number, len(chosen)))
        else:
            chosen[number] = scores[number] + negated
            said.add(words)
    return chosen


def _voice(candidate: Candidate) -> tuple[str | None, ...]:
    """The same words from another speaker, on another page or under another key are not a repeat."""
    row = candidate.row
    return row.speaker, row.title, row.key, row.status
