"""Loads the planner's scorer."""

import threading
from functools import cache
from pathlib import Path

from graphmem._models.bases import for_short_texts, threads_of, word_embeddings
from graphmem._planning.encoding import BASE_MODEL, BASE_REVISION
from graphmem._planning.scoring import Scorer
from graphmem._settings.schema import ModelSettings

MODEL_FILE = Path(__file__).parent / "planner.onnx"
_loading = threading.Lock()


def load_scorer(settings: ModelSettings) -> Scorer:
    with _loading:
        return _load(threads_of(settings))


@cache
def _load(threads: int) -> Scorer:
    return Scorer(MODEL_FILE, word_embeddings(BASE_MODEL, BASE_REVISION), for_short_texts(threads))
