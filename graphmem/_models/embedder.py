"""Text to unit vectors: the default model on ONNX Runtime, and any other through sentence-transformers."""

import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from graphmem._core.cores import usable_cores
from graphmem._core.precedence import give_way
from graphmem._core.scope import stop_if_unwanted
from graphmem._core.settings import DEFAULT_EMBEDDER, TEST_EMBEDDER, ModelSettings
from graphmem._models.hashing import HashingEmbedder
from graphmem.errors import FailedPreconditionError

Vectors = NDArray[np.float32]

_ONNX_EXPORT = "Xenova/all-MiniLM-L6-v2"
_ONNX_WINDOW = 256  # the limit that sentence-transformers sets for this model
_BATCH_TOKENS = 256  # on a CPU, larger batches are no faster, and keep a recall waiting
_loading = threading.Lock()


class Embedder(Protocol):
    window: int  # in tokens

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Embed the first window of each text."""
        ...

    def token_starts(self, text: str) -> list[int]:
        """The offset at which each token of the whole text begins."""
        ...


def embedder_name(settings: ModelSettings) -> str:
    """The name that a store records: the default model is the same one with or without its publisher."""
    return DEFAULT_EMBEDDER if f"sentence-transformers/{settings.embedder}" == DEFAULT_EMBEDDER else settings.embedder


def load_embedder(settings: ModelSettings) -> Embedder:
    """One copy of a model serves every store in the process."""
    with _loading:
        return _load(embedder_name(settings), settings.device, settings.threads or min(4, usable_cores()))


@cache
def start_loading_embedder(settings: ModelSettings) -> None:
    """Once, on another thread, so that a first question can open its index meanwhile."""

    def load() -> None:
        with suppress(FailedPreconditionError):  # `load_embedder` raises it again, to the caller
            load_embedder(settings)

    with suppress(RuntimeError):  # no thread starts while the interpreter stops
        threading.Thread(target=load, name="graphmem-embedder").start()


@cache
def _load(name: str, device: str, threads: int) -> Embedder:
    try:
        if name == TEST_EMBEDDER:
            return HashingEmbedder()
        if name == DEFAULT_EMBEDDER and device == "cpu":
            return OnnxEmbedder(threads)
        return SentenceTransformerEmbedder(name, device)
    except Exception as error:  # the hub, torch and ONNX Runtime each have exceptions of their own
        raise FailedPreconditionError(
            f"Cannot load the embedder {name} on {device} ({type(error).__name__}). Check models.embedder and "
            "models.device, and run `graphmem models pull` with a network.",
            "MODEL_MISSING",
        ) from error


class OnnxEmbedder:
    window = _ONNX_WINDOW

    def __init__(self, threads: int) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(_hub_file("tokenizer.json")))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.inter_op_num_threads = 1
        # Spinning threads make a busy machine several times slower.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        model = str(_hub_file("onnx/model.onnx"))
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])

    def embed(self, texts: Sequence[str]) -> Vectors:
        encoded = [self._tokenizer.encode(text).ids for text in texts]
        rows = [ids if len(ids) <= self.window else [*ids[: self.window - 1], ids[-1]] for ids in encoded]
        order = sorted(range(len(rows)), key=lambda index: -len(rows[index]))
        vectors: dict[int, Vectors] = {}
        while len(vectors) < len(order):
            give_way()
            stop_if_unwanted()
            size = max(1, _BATCH_TOKENS // len(rows[order[len(vectors)]]))
            batch = order[len(vectors) : len(vectors) + size]
            vectors.update(zip(batch, self._run([rows[index] for index in batch]), strict=True))
        return np.stack([vectors[index] for index in range(len(rows))])

    def token_starts(self, text: str) -> list[int]:
        return [start for start, _ in self._tokenizer.encode(text, add_special_tokens=False).offsets]

    def _run(self, rows: list[list[int]]) -> Vectors:
        ids = np.zeros((len(rows), len(rows[0])), dtype=np.int64)
        mask = np.zeros_like(ids)
        for index, row in enumerate(rows):
            ids[index, : len(row)] = row
            mask[index, : len(row)] = 1
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        summed = np.einsum("btd,bt->bd", self._session.run(None, inputs)[0], mask.astype(np.float32))
        vectors: Vectors = summed / np.linalg.norm(summed, axis=1, keepdims=True)
        return vectors


class SentenceTransformerEmbedder:
    def __init__(self, name: str, device: str) -> None:
        from sentence_transformers import SentenceTransformer

        self._model = cached_or_fetched(SentenceTransformer, name, device)
        self._lock = threading.Lock()  # its tokenizer changes its own settings on each call
        self.window = int(self._model.max_seq_length or _ONNX_WINDOW)

    def embed(self, texts: Sequence[str]) -> Vectors:
        with self._lock:
            vectors = self._model.encode(list(texts), batch_size=8, normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(vectors, dtype=np.float32)

    def token_starts(self, text: str) -> list[int]:
        with self._lock:
            encoded = self._model.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        return [start for start, _ in encoded["offset_mapping"]]


def cached_or_fetched(model_class: Any, name: str, device: str) -> Any:
    """Load a sentence-transformers model, asking the hub only if this machine lacks it."""
    try:
        return model_class(name, device=device, local_files_only=True)
    except (OSError, ValueError):
        return model_class(name, device=device)


def _hub_file(name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(_ONNX_EXPORT, name)
    if isinstance(cached, str):
        return Path(cached)
    print(f"Fetching {name} of {_ONNX_EXPORT}", file=sys.stderr)
    return Path(hf_hub_download(_ONNX_EXPORT, name))
