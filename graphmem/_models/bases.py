"""The word embeddings under our trained networks, which come from the model hub and not from the wheel."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from graphmem._models.hub import hub_file
from graphmem._running.cores import usable_cores
from graphmem._settings.schema import ModelSettings
from graphmem.errors import FailedPreconditionError
from graphmem_extractors._encoder import WordEmbeddings


@cache
def word_embeddings(repository: str, revision: str) -> WordEmbeddings:
    with missing_model(repository):
        return WordEmbeddings(
            *(hub_file(repository, revision, name) for name in ("tokenizer.json", "model.safetensors"))
        )


@contextmanager
def missing_model(repository: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub and each file's library have exceptions of their own
        raise FailedPreconditionError(
            f"Cannot load {repository} ({type(error).__name__}). Run `graphmem models pull` with a network.",
            "MODEL_MISSING",
        ) from error


def needs_extra(model: str) -> FailedPreconditionError:
    return FailedPreconditionError(
        f"{model} runs on sentence-transformers. Install graphmem's extra `embedders`.", "EXTRA_MISSING"
    )


def threads_of(settings: ModelSettings) -> int:
    return settings.threads or min(4, usable_cores())


def for_short_texts(threads: int) -> int:
    """Waking a thread costs as much as it saves on a question, unless there are cores to spare."""
    return max(1, threads // 2)
