"""The optional cross-encoder, which reads a question and a passage together."""

import threading
from collections.abc import Sequence
from functools import cache

from graphmem._models.bases import needs_extra
from graphmem._models.sentence_embedder import cached_or_fetched
from graphmem.errors import FailedPreconditionError
from graphmem_extractors._quietly import starting_quietly

_loading = threading.Lock()


class Reranker:
    def __init__(self, name: str, revision: str | None, device: str) -> None:
        import torch
        from sentence_transformers import CrossEncoder

        self._model = cached_or_fetched(CrossEncoder, name, revision, device)
        self._as_logits = torch.nn.Identity()  # some models would apply a sigmoid, and others not
        self._lock = threading.Lock()  # its tokenizer changes its own settings on each call

    def logits(self, question: str, passages: Sequence[str]) -> list[float]:
        pairs = [(question, passage) for passage in passages]
        with self._lock:
            found = self._model.predict(pairs, batch_size=4, activation_fn=self._as_logits, show_progress_bar=False)
        return [float(logit) for logit in found]


def load_reranker(name: str, revision: str | None, device: str) -> Reranker:
    with _loading:
        return _load(name, revision, device)


@cache
@starting_quietly()
def _load(name: str, revision: str | None, device: str) -> Reranker:
    try:
        return Reranker(name, revision, device)
    except ImportError:
        raise needs_extra(name) from None
    except Exception as error:  # the hub and torch each have exceptions of their own
        raise FailedPreconditionError(
            f"Cannot load the reranker {name} on {device} ({type(error).__name__}). Check ranking.reranker, and "
            "use it once with a network, or leave it unset.",
            "MODEL_MISSING",
        ) from error
