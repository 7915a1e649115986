"""Chooses between traversal, search and both."""

from graphmem._planning.deciding import Question
from graphmem._read.paths import Outcome
from graphmem_extractors._people import GROUP_OF

STRATEGIES = ("auto", "graph", "semantic", "hybrid")

# Talk about people is far too varied to extract in full, so search must back the graph up.
_PERSONAL = frozenset({*GROUP_OF, "located_in", "manages"})


def choose_strategy(asked: str, question: Question, outcome: Outcome) -> str:
    if asked != "auto":
        return asked
    paths = [found.path for found in outcome.answers]
    if paths and all(paths) and not any(edge.predicate in _PERSONAL for path in paths for edge in path):
        return "graph"
    return "hybrid" if question.query or question.entities else "semantic"
