"""The schema that a namespace's facts use, kept between reads."""

from collections import Counter
from typing import NamedTuple

from graphmem._ledger.ledger import Session
from graphmem._planning.choices import Choice, all_choices
from graphmem_extractors._vocabulary import Vocabulary

_COUNTED_EACH_TIME = 2_000  # facts; a few milliseconds
_STALE_SHARE = 0.1  # of a larger namespace's facts may change before all are counted again


class _Known(NamedTuple):
    token: str
    seq: int
    shapes: Counter[tuple[str, str, str]]
    changes: int  # since the last full count
    choices: list[Choice]


class ShapeCache:
    """Between full counts it only gains shapes. One that has gone merely offers a path with no results."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._known: _Known | None = None

    def choices(self, session: Session) -> list[Choice]:
        feed, known = session.feed, self._known
        if known and (known.token, known.seq) == (feed.token, feed.seq):
            return known.choices
        is_large = (
            known and known.token == feed.token and known.seq < feed.seq and known.shapes.total() > _COUNTED_EACH_TIME
        )
        changed = feed.since("fact", known.seq) if known and is_large else []
        if known and is_large and (changes := known.changes + len(changed)) < _STALE_SHARE * known.shapes.total():
            shapes = known.shapes + Counter(
                (e.subject.type, e.predicate, e.object.type) for e in session.facts.edges(changed)
            )
        else:
            shapes, changes = Counter({shape[:3]: shape.facts for shape in session.facts.shapes()}), 0
        choices = known.choices if known and shapes == known.shapes else all_choices(shapes, self._vocabulary)
        self._known = _Known(feed.token, feed.seq, shapes, changes, choices)
        return choices
