"""Signals from a memory's surroundings: who said it, the turns around it, and the rest of its thread or page.

Surroundings only lift a memory towards what a single text that said it all would score, so turns, chunks and lone
notes stay comparable.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from math import fsum
from statistics import median

from graphmem._ledger.search_reads import among_people
from graphmem._read.search._candidates import Candidate, Candidates
from graphmem._read.search._query import Query
from graphmem._read.search._relevance import best_keywords
from graphmem._read.search._weights import Signals, Strengths

_NAME_WITHIN = re.compile(r"(?<=[a-z] )[\"“]?[A-Z][a-z]{2,}(?![!?,a-z])|(?<=[a-z] )[\"“][A-Z]")
_BORROWED = 0.5  # a question's keywords, beside its meaning
_LATER_SPEAKER = 0.5  # "What did Ana tell Ben?" is mostly answered by Ana


def surroundings(query: Query, candidates: Candidates, scores: Strengths) -> Signals:
    """`scores` is how well each candidate matches by itself."""
    best = best_keywords(candidates)
    speaker = {n: _spoken_by(c, query) for n, c in candidates.items()} if query.speakers else {}
    return {"speaker": speaker, "page": _page(candidates, best), **_conversation(candidates, scores, best)}


def _page(candidates: Candidates, best: float) -> Strengths:
    pages: dict[str, list[Candidate]] = defaultdict(list)
    for candidate in candidates.values():
        if candidate.row.document:
            pages[candidate.row.document].append(candidate)
    together = {page: _keywords_together(chunks) for page, chunks in pages.items()}
    return {c.row.number: (together[page] - c.keywords) / best for page, chunks in pages.items() for c in chunks}


def _conversation(candidates: Candidates, scores: Strengths, best: float) -> Signals:
    turns = {n: c for n, c in candidates.items() if c.row.thread}
    if not turns:
        return {}
    typical = median(c.similarity for c in candidates.values())
    in_thread: dict[str | None, float] = defaultdict(float)
    for number, turn in turns.items():
        in_thread[turn.row.thread] = max(in_thread[turn.row.thread], scores[number])
    nearby = {n: [turns[each] for each in (n, *c.row.before, *c.row.after) if each in turns] for n, c in turns.items()}
    signals: Signals = {
        "neighbours": {n: (_keywords_together(nearby[n]) - c.keywords) / best for n, c in turns.items()},
        "reply": {n: _prompt_match(c, turns, typical, best) for n, c in turns.items()},
        "thread": {n: in_thread[c.row.thread] - scores[n] for n, c in turns.items()},
        "news": {n: _news(c) for n, c in turns.items() if c.row.speaker},
    }
    # People stay on a subject with each other, and jump from one to the next with an assistant.
    dialogue = among_people(c.row for c in turns.values())
    is_chat = {n: n not in dialogue and bool(c.row.speaker) for n, c in turns.items()}
    return {
        prefix + name: {n: strength for n, strength in strengths.items() if is_chat[n] == bool(prefix)}
        for name, strengths in signals.items()
        for prefix in ("", "chat_")
    }


def _spoken_by(candidate: Candidate, query: Query) -> float:
    """Text about a speaker counts like their own, but not a greeting such as "Thanks, Ana!"."""
    for place, speaker in enumerate(query.speakers):
        if candidate.row.speaker == speaker:
            return _LATER_SPEAKER if place else 1.0
    text = f"{candidate.row.title or ''} {candidate.excerpt}"
    follows = r"(?:['’]s| [a-z])" if candidate.row.speaker else r"\b"
    names = (speaker.split()[0] for speaker in query.speakers)
    return float(any(name in text and re.search(rf"\b{re.escape(name)}{follows}", text) for name in names))


def _keywords_together(group: Iterable[Candidate]) -> float:
    """The keyword score of a text that held each term as well as the best of these does."""
    together: dict[str, float] = {}
    for candidate in group:
        for term, match in candidate.matches.items():
            together[term] = max(together.get(term, 0.0), match)
    return fsum(together.values())


def _prompt_match(turn: Candidate, turns: Candidates, typical: float, best: float) -> float:
    """How like the question is the one that this turn answers."""
    prompt = turns.get(turn.row.before[0]) if turn.row.before else None
    if prompt is None or "?" not in prompt.excerpt:
        return 0.0
    borrowed = sum(match for term, match in prompt.matches.items() if term not in turn.matches)
    return max(0.0, prompt.similarity - typical) + _BORROWED * borrowed / best


def _news(turn: Candidate) -> float:
    """People open a conversation with their news, and name things when they give detail. A question tells little."""
    is_opening = len(turn.row.before) < 2
    return is_opening + bool(_NAME_WITHIN.search(turn.excerpt)) - turn.excerpt.rstrip().endswith("?")
