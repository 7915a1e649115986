"""Recall at 10,000, 100,000 and 1,000,000 synthetic memories, and the plain stack of `peers` at 100,000.

They take turns, so that a busy moment costs them all alike. Name a folder to keep the stores.
"""

import argparse
import os
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import synthetic
from scale import milliseconds

import graphmem
from graphmem._models.embedder import load_embedder
from graphmem._settings.loading import load_settings

_SMALL, _MEDIUM = 10_000, 100_000
_LAPS, _CALLS = 3, 200


class PlainStack:
    """It runs its own model on a question, for the cost, and has the same vectors and a vector index."""

    def __init__(self, folder: Path, count: int) -> None:
        import lancedb
        import pyarrow as pa
        from lancedb.index import FTS, IvfSq
        from sentence_transformers import SentenceTransformer

        self._model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
        self._clustered: Any = load_embedder(load_settings().models)
        texts = list(map(synthetic.text, range(count)))
        vectors = self._clustered.embed(texts)
        rows = pa.table({"text": texts, "vector": pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1])})
        self._table = lancedb.connect(folder).create_table("passages", rows, mode="overwrite")
        self._table.create_index("text", config=FTS())
        self._table.create_index("vector", config=IvfSq())

    def recall(self, question: str) -> None:
        self._model.encode(question)
        search = self._table.search(query_type="hybrid").vector(self._clustered._vector(question)).text(question)
        search.select(["text"]).limit(10).to_list()


def main(folder: Path, largest: int) -> None:
    os.environ["LANCE_LOG"] = "error"
    synthetic.use_clustered_vectors()
    times = defaultdict(list)
    with ExitStack() as stack:
        stores: dict[object, Any] = {}
        for size in (_SMALL, _MEDIUM, largest):
            stores[size] = stack.enter_context(graphmem.open(synthetic.filled_with_text(folder / str(size), size)))
            print(f"{size:,}: the first answer took {milliseconds(partial(stores[size].recall, 'first')) / 1e3:.0f} s")
        stores["plain"] = PlainStack(folder / "plain", _MEDIUM)
        questions = synthetic.questions(1)
        for lap in range(_LAPS):
            if lap == 1:
                report(times, largest, "While caches fill")
                times.clear()
            for name, store in stores.items():
                times[name] += [milliseconds(partial(store.recall, each)) for each in islice(questions, _CALLS)]
    report(times, largest, "Afterwards")


def report(times: dict[object, list[float]], largest: int, heading: str) -> None:
    print(f"{heading}:")
    for title, ours, theirs, percentile in (
        ("100,000, against the plain stack", _MEDIUM, "plain", 50),
        ("100,000 against 10,000", _MEDIUM, _SMALL, 95),
        (f"{largest:,} against 10,000", largest, _SMALL, 95),
    ):
        own, other = (np.percentile(times[name], percentile) for name in (ours, theirs))
        print(f"  recall p{percentile} at {title}: {own:.1f} ms / {other:.1f} ms = {own / other:.2f}x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--largest", type=int, default=1_000_000)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        main(given.folder or Path(temporary), given.largest)
