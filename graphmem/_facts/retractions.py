"""Decides which claims a user's retractions cancel."""

from collections.abc import Iterable
from typing import NamedTuple

from graphmem._facts.fold import Stated, Triple
from graphmem._wire.digests import digest
from graphmem_extractors._keys import name_key
from graphmem_extractors._linking import resolve
from graphmem_extractors._records import Names
from graphmem_extractors._vocabulary import Vocabulary


class Retraction(NamedTuple):
    subject: str
    predicate: str
    object: str
    last_number: int  # an observation stored after this one may state the fact again
    at: int | None = None  # in microseconds; earlier formats did not keep it

    @property
    def id(self) -> str:
        """Stands for it in the audit, which must hold no text."""
        return f"retraction-{digest(*self[:3])[:16]}"


class Retractions:
    def __init__(self, listed: Iterable[Retraction], names: Names, vocabulary: Vocabulary) -> None:
        self._last_number = retracted_triples(listed, names, vocabulary)

    def covers(self, claim: Stated) -> bool:
        """A page stays wrong however often it is edited, but a new observation may be news."""
        last_number = self._last_number.get(claim.triple)
        return last_number is not None and not claim.ended and (bool(claim.document) or claim.memory <= last_number)


def retracted_triples(listed: Iterable[Retraction], names: Names, vocabulary: Vocabulary) -> dict[Triple, int]:
    """Names are resolved each time, so a retraction follows its entities through later aliases."""

    def keys_of(name: str) -> list[str]:
        return [each.key for each in resolve(name, names, vocabulary)] or [name_key(name)]

    return {
        (subject, predicate, object_): each.last_number
        for each in sorted(listed, key=lambda each: each.last_number)
        for subject in keys_of(each.subject)
        for predicate in vocabulary.with_narrower(each.predicate)
        for object_ in keys_of(each.object)
    }
