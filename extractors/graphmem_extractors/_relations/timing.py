"""When a statement begins or ends."""

import re
from datetime import datetime

from graphmem_extractors._dates import DateSpan, find_dates
from graphmem_extractors._lexicon import grammar
from graphmem_extractors._text.clauses import Clause
from graphmem_extractors._text.mood import is_future, is_past

_EFFECTIVE = re.compile(r"(?i)\b(?:effective|with effect|takes? effect|as of|as from|starting)\b")


class Calendar:
    """The dates of one sentence."""

    def __init__(self, text: str, start: int, at: datetime) -> None:
        self._text, self._start, self._at = text, start, at
        self._past, self._future = (find_dates(text, at, prefer) for prefer in ("past", "future"))

    def period(self, clause: Clause, *, is_change: bool) -> tuple[datetime | None, datetime | None] | None:
        """From when and until when the clause holds, if the sentence dates it. None in the pair means "as said"."""
        dates = self._dates(clause)
        begins = [date for date in dates if not self._follows(date, grammar.UNTIL)]
        begins = [date for date in begins if is_change or self._follows(date, grammar.STARTING)]
        begins = [date for date in begins if not self._follows(date, grammar.NOT_WHEN)]
        ends = [date for date in dates if self._follows(date, grammar.UNTIL) and self._distance(date, clause) == 0]
        ends = [date for date in ends if not self._is_inserted(date, clause)]
        if not begins and not ends:
            return None
        begin = min(
            begins, key=lambda d: (not self._follows(d, grammar.STARTING), self._distance(d, clause)), default=None
        )
        return self._moment(begin), ends[0].start if ends else None

    def effective(self) -> datetime | None:
        """The date in a sentence such as "This takes effect on 1 March"."""
        dates = self._nearest()
        return self._moment(dates[0]) if len(dates) == 1 and _EFFECTIVE.search(self._text) else None

    def _dates(self, clause: Clause) -> list[DateSpan]:
        if is_future(clause):
            return self._future
        is_done = is_past(clause) or any(token.lemma == "have" for token in clause.helpers)
        return self._past if is_done or "since" in clause.words else self._nearest()

    def _nearest(self) -> list[DateSpan]:
        if len(self._past) != len(self._future):
            return self._past
        both = zip(self._past, self._future, strict=True)
        return [min(pair, key=lambda date: abs(date.start - self._at)) for pair in both]

    def _moment(self, date: DateSpan | None) -> datetime | None:
        # "Today" is the moment of saying, so that two changes on one day keep their order.
        if date is None or (date.start <= self._at < date.stop and not self._follows(date, frozenset({"since"}))):
            return None
        return date.start

    def _follows(self, date: DateSpan, cues: frozenset[str]) -> bool:
        before = re.findall(
            r"[a-z]+", self._text[max(date.begin - 24, 0) : date.begin].lower().replace("w.e.f", "from")
        )
        own = self._text[date.begin : date.end].lower().split()[:1]
        return bool(cues & {*[word for word in before if word not in ("the", "on", "last", "next")][-1:], *own})

    def _distance(self, date: DateSpan, clause: Clause) -> int:
        first, last = clause.tokens[min(clause.begin, len(clause.tokens) - 1)], clause.tokens[clause.end - 1]
        position = self._start + date.begin
        return max(first.start - position, position - last.start, 0)

    def _is_inserted(self, date: DateSpan, clause: Clause) -> bool:
        """As in "X, which was ours until May, belongs to T", where the date is the inner clause's."""
        position = self._start + date.begin
        between = clause.tokens[clause.subjects[0].end : clause.at] if clause.subjects else []
        return any(token.word == "," and token.start > position for token in between) and between[0].start < position
