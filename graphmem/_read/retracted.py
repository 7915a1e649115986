"""Finds the text that states a fact which a user has declared to be wrong."""

from collections.abc import Collection

from graphmem._facts.retractions import Retractions
from graphmem._read.view import View


def retracted_in(numbers: Collection[int], view: View) -> dict[int, tuple[str, ...]]:
    """By memory, its sentences that state one."""
    listed = view.session.corrections.retractions()
    if not listed:
        return {}
    retractions = Retractions(listed, view.session.names.get, view.vocabulary)
    found: dict[int, dict[str, None]] = {}
    for claim in filter(retractions.covers, view.session.claims.made_by(numbers)):
        found.setdefault(claim.memory, {})[claim.sentence] = None
    return {number: tuple(sentences) for number, sentences in found.items()}
