"""Any sentence-transformers model as the embedder, used as its makers describe."""

import re
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphmem._running.precedence import model_turn

_BATCH = 8  # texts; others get a turn between two batches
_WINDOW = 256  # tokens, for a model that has no limit of its own
# For questions and for passages, from the model cards of families whose files do not hold them.
_PROMPTS = {
    r"(?<![a-z])e5-(?!.*instruct|mistral)": ("query: ", "passage: "),
    r"bge-\w+-en|mxbai-embed|arctic-embed": ("Represent this sentence for searching relevant passages: ", ""),
    r"nomic-embed": ("search_query: ", "search_document: "),
}
_SHARED = 0.5  # the length of the mean of unrelated unit vectors, above which a model has a direction common to all
_UNRELATED = """
    How long should bread dough rise? | The ferry leaves at dawn. | Restart the database and check its replicas.
    | Who painted the ceiling? | My sister has two cats. | Interest rates rose again in the autumn.
    | What is the capital of Peru? | The patient should rest for a week. | Tighten the bolts in a star pattern.
    | The build fails with a missing header. | She scored in the last minute. | Where can I renew a passport?
    | Glaciers carve valleys over centuries. | Please send the invoice by Friday. | The choir rehearses upstairs.
    | Prime numbers have no smaller divisors. | Thanks, that was lovely! | The tenant must give a month's notice.
    | Tomatoes need sun and steady watering. | Which train goes to the airport? | The alert fires when a disk is full.
    | The empire fell within a generation. | I would rather sit by the window. | Cotton shrinks in hot water.
"""


class SentenceTransformerEmbedder:
    def __init__(self, name: str, revision: str | None, device: str) -> None:
        from sentence_transformers import SentenceTransformer

        self._model = cached_or_fetched(SentenceTransformer, name, revision, device)
        self._lock = threading.Lock()  # its tokenizer changes its own settings on each call
        known = next((pair for family, pair in _PROMPTS.items() if re.search(family, name.lower())), (None, None))
        self._prompts = (None, None) if any(self._model.prompts.values()) else known
        self.window = int(min(self._model.max_seq_length or _WINDOW, _WINDOW))
        probes = [text.strip() for text in _UNRELATED.split("|")]
        mean = np.concatenate([self.embed(probes), self.embed(probes, as_questions=True)]).mean(axis=0)
        self.centre: NDArray[np.float32] | None = mean if np.linalg.norm(mean) > _SHARED else None

    def embed(self, texts: Sequence[str], *, as_questions: bool = False) -> NDArray[np.float32]:
        encode = self._model.encode_query if as_questions else self._model.encode_document
        order = sorted(range(len(texts)), key=lambda number: len(texts[number]))
        found: dict[int, Any] = {}
        for some in (order[start : start + _BATCH] for start in range(0, len(order), _BATCH)):
            with model_turn(), self._lock:
                made = encode([texts[n] for n in some], prompt=self._prompts[not as_questions], show_progress_bar=False)
            found.update(zip(some, made, strict=True))
        vectors = np.asarray([found[n] for n in range(len(texts))], dtype=np.float32)
        vectors += 1e-12  # a static model gives zeros for unknown words
        units: NDArray[np.float32] = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return units

    def token_starts(self, text: str) -> list[int]:
        tokenizer = self._model.tokenizer
        with self._lock:
            if not callable(tokenizer):  # a static model's
                return [start for start, _ in tokenizer.encode(text, add_special_tokens=False).offsets]
            encoded = tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        return [start for start, _ in encoded["offset_mapping"]]


def cached_or_fetched(model_class: Any, name: str, revision: str | None, device: str) -> Any:
    """Load a sentence-transformers model, asking the hub only if this machine lacks it."""
    options = {"device": device, "revision": None if Path(name).is_dir() else revision}
    try:
        return model_class(name, **options, local_files_only=True)
    except (OSError, ValueError):
        return model_class(name, **options)
