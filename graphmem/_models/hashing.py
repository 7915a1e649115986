"""A fast, deterministic embedder for tests. Texts are near when they share terms, whatever they mean."""

import re
import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from graphmem._text.terms import terms_of

_DIMENSION = 256


class HashingEmbedder:
    window = 256
    centre: NDArray[np.float32] | None = None

    def embed(self, texts: Sequence[str], *, as_questions: bool = False) -> NDArray[np.float32]:
        vectors = np.full((len(texts), _DIMENSION), 1e-3, dtype=np.float32)  # a text with no terms still has a length
        for row, text in enumerate(texts):
            for term in terms_of(text):
                vectors[row, zlib.crc32(term.encode()) % _DIMENSION] += 1
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def token_starts(self, text: str) -> list[int]:
        return [match.start() for match in re.finditer(r"\S{1,20}", text)]
