"""Runs a trained network over the word embeddings of its base model."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_WORDS_KEPT = 2**15


def open_session(model: Path, threads: int) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.inter_op_num_threads = 1
    options.log_severity_level = 3
    # Spinning threads make a busy machine several times slower.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])


class WordEmbeddings:
    """Only the rows that are used are ever read from the file."""

    def __init__(self, tokenizer: Path, weights: Path) -> None:
        from safetensors import safe_open
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._file: Any = safe_open(str(weights), framework="np")
        self._table = self._file.get_slice(next(name for name in self._file.keys() if "word_embeddings" in name))  # noqa: SIM118
        self.pieces_of = lru_cache(_WORDS_KEPT)(self._pieces_of)

    def _pieces_of(self, text: str) -> list[int]:
        pieces: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return pieces

    def rows(self, pieces: list[int]) -> NDArray[np.float32]:
        distinct = {piece: self._table[piece : piece + 1] for piece in set(pieces)}
        return np.concatenate([distinct[piece] for piece in pieces])
