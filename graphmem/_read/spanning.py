"""Joins the recalls of several namespaces."""

from collections.abc import Sequence
from dataclasses import replace

from graphmem.types import Recall

_LEADERS = 3


def on_common_scale(result: Recall) -> Recall:
    """Scores are relative to a namespace's best hit, so scale that to what all share: its relevance."""
    if not result.hits or result.hits[0].score <= 0:
        return result
    best = 1.0  # evidence for an answer
    if not result.answers:
        best = max(0.01, *(hit.relevance for hit in result.hits[:_LEADERS]))
    scale = best / result.hits[0].score
    hits = (
        replace(h, score=h.score * scale, signals={n: v * scale for n, v in h.signals.items()}) for h in result.hits
    )
    return replace(result, hits=tuple(hits))


def joined(results: Sequence[Recall], limit: int) -> Recall:
    """The plan is that of the first namespace that has answers, or else of the first."""
    leading = next((result for result in results if result.answers), results[0])
    answers = {answer.entity: answer for result in reversed(results) for answer in result.answers}
    order = dict.fromkeys(answer.entity for result in results for answer in result.answers)
    hits = sorted((hit for result in results for hit in result.hits), key=lambda hit: -hit.score)
    return replace(
        leading,
        answers=tuple(answers[entity] for entity in order),
        hits=tuple(hits[:limit]),
        count=None if leading.count is None else max(leading.count, len(order)),
        incomplete=any(result.incomplete for result in results),
        truncated=any(result.truncated for result in results),
    )
