"""Gathers the candidates for one question. The index proposes them, and the ledger admits those that are selected."""

from collections.abc import Iterable
from dataclasses import replace

from graphmem._index.search import LanceSearch, condition_of
from graphmem._ledger.selection import Selection
from graphmem._models.embedder import Vectors, load_embedder
from graphmem._read.search._candidates import Candidate, Measure, title_match
from graphmem._read.search._query import Query
from graphmem._read.search._timing import REPORTED_WITHIN
from graphmem._read.search._weights import Strengths, best_first
from graphmem._read.view import View
from graphmem._text.terms import terms_of

_PROPOSED = 40  # by vectors, and again by keywords
_EXTRA = 20  # by titles, and by literals
_TURNS_WIDENED = 16  # the best turns, whose neighbours become candidates
_TITLE_MATCH = 0.3
_PER_TITLE = 10  # the first chunks of a page; search finds the later ones


class Pool:
    def __init__(self, query: Query, vector: Vectors, index: LanceSearch, view: View) -> None:
        self.candidates: dict[int, Candidate] = {}
        self._query = query
        self._vector = vector
        self._index = index
        self._view = view
        self._measure = Measure(query.terms, vector, index.lexicon, load_embedder(view.settings.models).centre)

    def add(self, numbers: Iterable[int]) -> None:
        session = self._view.session
        rows = session.search.rows(set(numbers) - self.candidates.keys(), self._view.selection)
        windows = self._index.windows([row.number for row in rows], session)
        for row in sorted(rows):
            if row.number in windows:
                self.candidates[row.number] = self._measure.candidate(row, windows[row.number])

    def add_matches(self, limit: int, proposed: Iterable[int]) -> None:
        query, index, count = self._query, self._index, max(_PROPOSED, 2 * limit)
        where = condition_of(self._view.selection, self._view.session)
        terms = frozenset(query.terms)
        numbers = [*proposed, *index.nearest_or_matching(self._vector, terms, where, count)]
        numbers += best_first(self.titled(terms), _EXTRA)
        # In a wordy question, the other terms can outvote the one that matters.
        literal_terms = {term for literal in query.literals for term in terms_of(literal.text)}
        if 2 * len(literal_terms) < len(terms):
            numbers += index.matching(literal_terms, where, _EXTRA)
        if (narrowed := self._narrowed()) != self._view.selection:
            numbers += index.nearest(self._vector, condition_of(narrowed, self._view.session), _PROPOSED)
        self.add(numbers)

    def add_neighbours(self, scores: Strengths) -> None:
        rows = [self.candidates[number].row for number in best_first(scores, _TURNS_WIDENED)]
        self.add(number for row in rows for number in (*row.before, *row.after))

    def titled(self, terms: frozenset[str]) -> dict[int, float]:
        """The memories whose titles are mostly made of `terms`."""
        lexicon = self._index.lexicon
        # Most titles share a single term of several, and are not worth weighing.
        likely = [title for title in lexicon.titles_with(terms) if 2 * len(title & terms) >= len(title)]
        matches = {title: title_match(lexicon.title_shares(title), terms) for title in likely}
        good = [title for title, match in matches.items() if match >= _TITLE_MATCH]
        return {number: matches[title] for title in good for number in lexicon.titled(title)[:_PER_TITLE]}

    def _narrowed(self) -> Selection:
        """The selection, cut down to the question's speaker and to when its dates would have been spoken of."""
        selection, dates = self._view.selection, self._query.dates
        if self._query.speakers:
            selection = replace(selection, equal={**selection.equal, "speaker": self._query.speakers[0]})
        if not dates:
            return selection
        since, until = min(date.start for date in dates), max(date.stop for date in dates) + REPORTED_WITHIN
        return replace(
            selection, since=max(since, selection.since or since), until=min(until, selection.until or until)
        )
