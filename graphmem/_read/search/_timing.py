"""Signals from time: the dates in a question, those that a memory implies, and how recently it was seen."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from graphmem._facts.ageing import track_record
from graphmem._ledger.search_reads import SearchRow
from graphmem._read.search._candidates import Candidates
from graphmem._read.search._query import Query
from graphmem._read.search._weights import Signals, Strengths, best_first
from graphmem._settings.schema import RankingSettings
from graphmem_extractors._dates import DateSpan, find_dates

REPORTED_WITHIN = timedelta(days=7)  # people tell of things some days after they happen
_VAGUE = timedelta(days=31)  # "last year" does not place a memory on a given day of it
_NEARLY = 0.5  # of a full match, for the days just after, and for a date that a titled text only mentions
_SAYS_WHEN = 0.35  # for any date at all, when the question asks for one
_MEMORIES_READ, _CHARS_READ = 30, 5_000  # finding dates is slow, so only the best candidates are read for them


def timing(query: Query, candidates: Candidates, scores: Strengths) -> Signals:
    if not query.dates and not query.asks_when:
        return {}
    implied, budget = {}, _CHARS_READ
    for number in best_first(scores, _MEMORIES_READ):
        candidate = candidates[number]
        if candidate.row.title and not query.dates:
            continue
        implied[number] = find_dates(candidate.excerpt, candidate.row.occurred_at)
        if (budget := budget - len(candidate.excerpt)) <= 0:
            break
    if query.dates:
        dated = {n: _date_match(c.row, implied.get(n, ()), query.dates) for n, c in candidates.items()}
    else:
        dated = {n: _SAYS_WHEN for n, dates in implied.items() if dates}
    return {"date": dated}


def standing(row: SearchRow, score: float, now: datetime, settings: RankingSettings) -> dict[str, float]:
    """What recency, importance and feedback add to a score."""
    age = max(0, (now - row.last_seen_at).days)  # in whole days, so that asking twice gives the same scores
    return {
        "recency": max(0.0, score) * settings.recency * 0.5 ** (age / settings.half_life_days),
        "importance": max(0.0, score) * settings.importance * (2 * row.importance - 1),
        "feedback": max(0.0, score) * (track_record(row.helped, row.failed) - 1),
    }


def _date_match(row: SearchRow, implied: Sequence[DateSpan], asked: Sequence[DateSpan]) -> float:
    match = 0.0
    for date in asked:
        longest = max(_VAGUE, date.stop - date.start)
        is_implied = any(e.start < date.stop and date.start < e.stop and e.stop - e.start <= longest for e in implied)
        # A page's own time is when it was edited, and not when the things in it happened.
        is_after = not row.document and row.occurred_at >= date.start
        if (is_after and row.occurred_at < date.stop) or (is_implied and not row.title):
            return 1.0
        if is_implied or (is_after and row.occurred_at - REPORTED_WITHIN < date.stop):
            match = _NEARLY
    return match
