"""What the trained scorer reads, and what its outputs stand for. Changing any of this means training it again."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphmem._planning.choices import Choice, meet, spelt_out
from graphmem_extractors._vocabulary import UNKNOWN_TYPE

BASE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
BASE_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"

ASKS = ("entities", "count", "text", "connect", "all", "lacking", "none")
ROLES = ("unused", "start", "also", "and", "except", "before", "after", "is")  # of a name
WHENS = ("now", "previous", "former", "first", "ever", "next")
WORD_MARKS = ("understood", "left out", "unknown name")
MISFIT = -20.0  # added to a path's score wherever two types fail to meet; not for ever, as types can be wrong

_CLS, _SEP = 101, 102
_WORD_PIECES = 4


class Part(IntEnum):
    WORD = 0
    NAME = 1  # its type stands in its place
    PLAIN_NAME = 2  # an ordinary word that is also a name, so it stays as written
    DATE = 3
    SUBJECT_TYPE = 4
    PREDICATE = 5
    OBJECT_TYPE = 6
    TYPE = 7


class Token(NamedTuple):
    text: str
    part: Part = Part.WORD
    type: str = ""  # of a name


class Encoded(NamedTuple):
    rows: NDArray[np.int64]  # for each piece: its id, the id of its name's type, its part, its position and its group
    words: list[int]  # each token's first piece
    names: list[int]  # the first piece of the question, which stands for "every entity", then of each name


def encode(
    tokens: Sequence[Token], choices: Sequence[Choice], types: Sequence[str], pieces_of: Callable[[str], Sequence[int]]
) -> Encoded:
    """The question is group 0, and each choice or type a group of its own, so that their order means nothing."""
    rows, words, names = [[_CLS, 0, 0, 0, 0]], [], [0]
    for text, part, kind in tokens:
        words.append(len(rows))
        names += [len(rows)] if kind else []
        shown = spelt_out(kind) if part is Part.NAME else "date" if part is Part.DATE else text
        type_piece = _pieces(spelt_out(kind), pieces_of)[-1] if kind else 0
        for piece in _pieces(shown, pieces_of)[:_WORD_PIECES]:
            rows.append([piece, type_piece, part, len(rows), 0])
    rows.append([_SEP, 0, 0, len(rows), 0])
    length = len(rows)
    groups = [
        [
            (Part.SUBJECT_TYPE, _usual(choice.subject_types)),
            (Part.PREDICATE, choice.wording),
            (Part.OBJECT_TYPE, _usual(choice.object_types)),
        ]
        for choice in choices
    ]
    groups += [[(Part.TYPE, spelt_out(kind))] for kind in types]
    for number, group in enumerate(groups, 1):
        pieces = [(piece, part) for part, text in group for piece in _pieces(text, pieces_of)[: 2 * _WORD_PIECES]]
        rows += [[piece, 0, part, length + at, number] for at, (piece, part) in enumerate(pieces)]
    return Encoded(np.array(rows, dtype=np.int64), words, names)


def _pieces(text: str, pieces_of: Callable[[str], Sequence[int]]) -> Sequence[int]:
    return pieces_of(text) or [_SEP]


def _usual(types: Sequence[str]) -> str:
    return spelt_out(next((kind for kind in types if kind != UNKNOWN_TYPE), UNKNOWN_TYPE))


def misfits(choices: Sequence[Choice], start_type: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """What types add to a first step, and to each step after another. Step 2n is choice n, and 2n + 1 its reverse."""
    ends = [way for c in choices for way in ((c.subject_types, c.object_types), (c.object_types, c.subject_types))]
    kinds = {kind: n for n, kind in enumerate({kind for near, _ in ends for kind in near})}
    near, far = np.zeros((2, len(ends), len(kinds)), dtype=np.float32)
    for step, (starts, arrives) in enumerate(ends):
        near[step, list(kinds.values()) if UNKNOWN_TYPE in starts else [kinds[kind] for kind in starts]] = 1
        far[step, list(kinds.values()) if UNKNOWN_TYPE in arrives else [kinds[kind] for kind in arrives]] = 1
    first = np.array([0 if meet([start_type], starts) else MISFIT for starts, _ in ends], dtype=np.float32)
    return first, (MISFIT * (far @ near.T == 0)).astype(np.float32)
