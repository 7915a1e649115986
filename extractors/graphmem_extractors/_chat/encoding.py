"""What the chat reader's two networks take in and give out. Changing any of this means training them again."""

from collections.abc import Sequence
from typing import NamedTuple

TOPIC_MODEL = "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
TOPIC_PIECES, TOPIC_WIDTH = 128, 384
TOPIC_MARKERS = 101, 102

PREDICATES = (
    "has_name", "has_age", "born_on", "comes_from", "speaks", "identifies_as", "has_trait", "has_partner", "has_child",
    "has_parent", "has_sibling", "has_relative", "has_friend", "has_pet", "is_a", "lives_in", "has_home", "works_for",
    "works_as", "works_on", "worked_as", "studies", "studies_at", "has_condition", "takes", "allergic_to",
    "follows_diet", "prefers", "dislikes", "practises", "attends", "has", "uses", "plans", "instructs",
)  # fmt: skip
TURN_PIECES = 110
MOST_PIECES = 2 * TURN_PIECES + 3
OUTSIDE, BEGINS, INSIDE = range(3)
POINTER = 32

# The columns of the tagger's output, which has a row for each piece.
BOUNDARY = slice(0, 3)
ENDED, STALE = 3, 4
PREDICATE = slice(5, 5 + len(PREDICATES))
SEEKS = slice(PREDICATE.stop, PREDICATE.stop + 2 * POINTER)  # the first and the last piece of a value's subject
OFFERS = slice(SEEKS.stop, SEEKS.stop + 2 * POINTER)

_CLS, _SEP = 1, 2


class Encoded(NamedTuple):
    pieces: list[int]
    features: list[int]


def alone(pieces: Sequence[int]) -> Encoded:
    return Encoded([_CLS, *pieces, _SEP], [0] * (len(pieces) + 2))


def paired(new: Sequence[int], old: Sequence[int]) -> Encoded:
    """As premise and hypothesis, which the base model was trained on. A piece that both have is marked."""
    new, old = new[:TURN_PIECES], old[:TURN_PIECES]
    shared = set(new) & set(old)
    features = [1, *(1 + (piece in shared) for piece in new), 1, *(3 + (piece in shared) for piece in old), 3]
    return Encoded([_CLS, *new, _SEP, *old, _SEP], features)


def for_topic(pieces: Sequence[int]) -> list[int]:
    """A long turn loses its middle, which is mostly something pasted."""
    half = TOPIC_PIECES // 2 - 1
    kept = pieces if len(pieces) <= 2 * half else [*pieces[:half], *pieces[-half:]]
    return [TOPIC_MARKERS[0], *kept, TOPIC_MARKERS[1]]
