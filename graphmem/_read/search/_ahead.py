"""Embeds a question on another core while the planner reads it."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

from graphmem._models.embedder import embedder_name, load_embedder
from graphmem._read.search._query import split_question
from graphmem._read.view import View
from graphmem._running.background import started
from graphmem._settings.schema import DEFAULT_EMBEDDER


@contextmanager
def embedding_ahead(text: str, view: View) -> Iterator[View]:
    """Only the default model is quicker than the planner, so that an answer from the graph never waits for it."""
    models = view.settings.models
    if embedder_name(models) != DEFAULT_EMBEDDER or not view.choices():
        yield view
        return
    texts = tuple(filter(None, split_question(text)))
    with ThreadPoolExecutor(1) as pool:
        vectors = started(pool, lambda: load_embedder(models).embed(texts, as_questions=True))
        yield replace(view, embedded={texts: vectors})
