"""Runs a trained network over the word embeddings of its base model."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphmem_extractors._quietly import starting_quietly

Turn = Callable[[], AbstractContextManager[None]]

_WORDS_KEPT = 2**15
_LARGEST_WEIGHT = 64  # seven bits, because eight overflow on processors without VNNI


@starting_quietly()
def open_session(model: Path, threads: int, weights: Mapping[str, NDArray[Any]] | None = None) -> Any:
    """`weights` are those that the file leaves out."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(each) for each in (weights or {}).values()]
    if weights:
        options.add_external_initializers(list(weights), values)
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
        self._tokenizer.no_truncation()
        self._file: Any = safe_open(str(weights), framework="np")
        self._table = self._file.get_slice(next(name for name in self._file.keys() if "word_embeddings" in name))  # noqa: SIM118
        self.pieces_of = lru_cache(_WORDS_KEPT)(self._pieces_of)

    def _pieces_of(self, text: str) -> list[int]:
        pieces: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return pieces

    def placed(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        """The pieces of a whole text, and where each stands."""
        encoded = self._tokenizer.encode(text, add_special_tokens=False)
        return encoded.ids, encoded.offsets

    def adapted(self, model: Path, threads: int) -> Any:
        """A network that ships only how its weights differ from the base's, as the product of two thin matrices."""
        from safetensors.numpy import load_file

        parts, weights = load_file(model.with_suffix(".safetensors")), {}
        for name in (key.removesuffix(".scale") for key in parts if key.endswith(".scale")):
            weight = self._file.get_tensor(name)
            if f"{name}.up" in parts:
                weight = weight + parts[f"{name}.up"].astype("f4") @ parts[f"{name}.down"].astype("f4")
            rounded = np.rint(weight / parts[f"{name}.scale"][:, None]).clip(-_LARGEST_WEIGHT, _LARGEST_WEIGHT)
            weights[name] = np.ascontiguousarray(rounded.astype(np.int8).T)
        return open_session(model, threads, weights)

    def rows(self, pieces: list[int]) -> NDArray[np.float32]:
        distinct = {piece: self._table[piece : piece + 1] for piece in set(pieces)}
        return np.concatenate([distinct[piece] for piece in pieces])
