"""Text to unit vectors: the default model on ONNX Runtime, and any other through sentence-transformers."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from graphmem._models.bases import needs_extra, threads_of
from graphmem._models.hashing import HashingEmbedder
from graphmem._models.hub import hub_file
from graphmem._models.revisions import ONNX_EXPORT
from graphmem._running.precedence import model_turn
from graphmem._settings.schema import DEFAULT_EMBEDDER, MULTILINGUAL_EMBEDDER, TEST_EMBEDDER, ModelSettings
from graphmem.errors import FailedPreconditionError
from graphmem_extractors._encoder import open_session
from graphmem_extractors._quietly import starting_quietly

Vectors = NDArray[np.float32]

_ONNX_WINDOW = 256  # the limit that sentence-transformers sets for this model
_BATCH_TOKENS = 256  # on a CPU, larger batches are no faster, and keep a recall waiting
_loading = threading.Lock()


class Embedder(Protocol):
    window: int  # in tokens
    centre: Vectors | None  # what all of its vectors share, which is taken away before they are compared

    def embed(self, texts: Sequence[str], *, as_questions: bool = False) -> Vectors:
        """Embed the first window of each text."""
        ...

    def token_starts(self, text: str) -> list[int]:
        """The offset at which each token of the whole text begins."""
        ...


def embedder_name(settings: ModelSettings) -> str:
    """The name that a store records: the default model is the same one with or without its publisher."""
    if DEFAULT_EMBEDDER not in (settings.embedder, f"sentence-transformers/{settings.embedder}"):
        return settings.embedder
    return DEFAULT_EMBEDDER if settings.language == "english" else MULTILINGUAL_EMBEDDER


def analysis_name(settings: ModelSettings) -> str:
    """All that the stored vectors and keywords depend on."""
    return embedder_name(settings) + ("" if settings.language == "english" else f" in {settings.language}")


def load_embedder(settings: ModelSettings) -> Embedder:
    """One copy of a model serves every store in the process."""
    with _loading:
        return _load(embedder_name(settings), settings.revision, settings.device, threads_of(settings))


@cache
def start_loading_embedder(settings: ModelSettings) -> None:
    """Once, on another thread, so that a first question can open its index meanwhile."""

    def load() -> None:
        with suppress(FailedPreconditionError):  # `load_embedder` raises it again, to the caller
            load_embedder(settings)

    with suppress(RuntimeError):  # no thread starts while the interpreter stops
        threading.Thread(target=load, name="graphmem-embedder").start()


@cache
@starting_quietly()
def _load(name: str, revision: str | None, device: str, threads: int) -> Embedder:
    try:
        if name == TEST_EMBEDDER:
            return HashingEmbedder()
        if name == DEFAULT_EMBEDDER and device == "cpu":
            return OnnxEmbedder(threads)
        from graphmem._models.sentence_embedder import SentenceTransformerEmbedder

        return SentenceTransformerEmbedder(name, revision, device)
    except ImportError:
        raise needs_extra(name) from None
    except Exception as error:  # the hub, torch and ONNX Runtime each have exceptions of their own
        raise FailedPreconditionError(
            f"Cannot load the embedder {name} on {device} ({type(error).__name__}). Check models.embedder and "
            "models.device, and run `graphmem models pull` with a network.",
            "MODEL_MISSING",
        ) from error


class OnnxEmbedder:
    """In full precision. Eight bits are four times quicker, but reorder close hits."""

    window = _ONNX_WINDOW
    centre: Vectors | None = None

    def __init__(self, threads: int) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(hub_file(*ONNX_EXPORT, "tokenizer.json")))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._session = open_session(hub_file(*ONNX_EXPORT, "onnx/model.onnx"), threads)

    def embed(self, texts: Sequence[str], *, as_questions: bool = False) -> Vectors:
        encoded = [self._tokenizer.encode(text).ids for text in texts]
        rows = [ids if len(ids) <= self.window else [*ids[: self.window - 1], ids[-1]] for ids in encoded]
        order = sorted(range(len(rows)), key=lambda index: -len(rows[index]))
        vectors: dict[int, Vectors] = {}
        while len(vectors) < len(order):
            size = max(1, _BATCH_TOKENS // len(rows[order[len(vectors)]]))
            batch = order[len(vectors) : len(vectors) + size]
            with model_turn():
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


def centred(vector: Vectors, centre: Vectors | None) -> Vectors:
    if centre is None:
        return vector
    apart: Vectors = (vector - centre) / np.linalg.norm(vector - centre)
    return apart
