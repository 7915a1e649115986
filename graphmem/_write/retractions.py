"""Decides which claims a user's retractions cancel."""

from graphmem._core.fold import Stated, Triple
from graphmem._ledger.corrections import Retraction
from graphmem._ledger.ledger import Session
from graphmem_extractors._linking import resolve
from graphmem_extractors._vocabulary import Vocabulary


class Retractions:
    def __init__(self, session: Session, vocabulary: Vocabulary) -> None:
        self._last_number: dict[Triple, int] = {}
        for retraction in session.corrections.retractions():
            for triple in triples_of(retraction, session, vocabulary):
                self._last_number[triple] = max(retraction.last_number, self._last_number.get(triple, 0))

    def covers(self, claim: Stated) -> bool:
        """A page stays wrong however often it is edited, but a new observation may be news."""
        last_number = self._last_number.get(claim.triple)
        return last_number is not None and not claim.ended and (bool(claim.document) or claim.memory <= last_number)


def triples_of(retraction: Retraction, session: Session, vocabulary: Vocabulary) -> set[Triple]:
    """Names are resolved each time, so a retraction follows its entities through later aliases."""
    subjects, objects = (resolve(name, session.names.get, vocabulary) for name in retraction[0:3:2])
    predicates = vocabulary.with_narrower(retraction.predicate)
    return {(s.key, predicate, o.key) for s in subjects for predicate in predicates for o in objects}
