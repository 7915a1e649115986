"""How much each signal counts. A score is the sum of each signal's strength times its weight."""

from collections import defaultdict
from collections.abc import Mapping

Strengths = Mapping[int, float]  # by memory number, about 0 to 1; a memory left out has none
Signals = dict[str, Strengths]

# Fitted together on conversations, multi-hop passages, runbooks and company documents, then rounded.
WEIGHTS = {
    # The memory by itself.
    "meaning": 1.0,  # the cosine, and so the unit of all the others
    "keywords": 0.2,  # small, because phrases, titles and names reward the same words again
    "phrases": 0.2,
    "exact": 1.0,  # more than any likely gap in meaning, so that an exact match comes first
    "title": 0.4,  # a text about the subject beats one that mentions it
    # Its surroundings.
    "speaker": 0.3,  # not a filter: people also tell each other's news
    "neighbours": 0.2,  # a keyword nearby counts like one of its own
    "page": 0.2,
    "reply": 0.35,  # an answer seldom repeats its question
    "thread": 0.35,  # the share of the gap to the best turn of its thread that it makes up
    "news": 0.1,  # a prior, which only settles close calls
    # Time.
    "date": 0.6,  # a date narrows more than any word does
    # Links, in hybrid plans. Together they can outweigh meaning: a second hop need not resemble the question.
    "named": 0.2,
    "shared_name": 0.6,
    "linked_title": 0.65,
    "completes": 0.4,
    "start": 0.15,  # keeps a hit ahead of those that it leads to
    "lead": 1.0,  # not a weight: it is exactly what the best direct match needs to stay first
    "reranker": 1.0,
}


def weighted(signals: Signals, number: int) -> dict[str, float]:
    """The parts of a memory's score."""
    return {name: WEIGHTS[name] * strengths[number] for name, strengths in signals.items() if number in strengths}


def totals(signals: Signals) -> dict[int, float]:
    scores: dict[int, float] = defaultdict(float)
    for name, strengths in signals.items():
        weight = WEIGHTS[name]
        for number, strength in strengths.items():
            scores[number] += weight * strength
    return scores


def best_first(scores: Strengths, count: int | None = None) -> list[int]:
    return sorted(scores, key=lambda number: (-scores[number], number))[:count]
