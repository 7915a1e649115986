"""How much of the exact top 10 the vector index keeps, on real embeddings of 10,000 sentences.

DATA holds, at any depth, corpus.jsonl ({"text"}) and questions.jsonl ({"question"}).
"""

import argparse
import json
import random
import re
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

import graphmem
from graphmem._index.search import condition_of
from graphmem._models.embedder import load_embedder
from graphmem._read.view import viewing
from graphmem._settings.loading import load_settings

_TOP = 10
_ON_DISK = {"indexes": {"in_memory_windows": 0}}


def share_kept(client: graphmem.Client, questions: Any) -> float:
    """Of the memories with the ten nearest windows, the share among the ten that the index gives."""
    with viewing(client._caller.transport.service.store, client.namespace) as view:
        stored = view.session.analyses.windows(view.session.memories.matching(view.selection))
        numbers = np.array([number for number, windows in stored.items() for _ in windows])
        vectors = np.stack([np.frombuffer(window.vector, "<f4") for each in stored.values() for window in each])

        def share(index: Any, question: Any) -> float:
            exact = set(numbers[np.argsort(-(vectors @ question))[:_TOP]].tolist())
            found = index.nearest(question, condition_of(view.selection, view.session), _TOP)
            return len(exact.intersection(found)) / len(exact)

        return view.namespace.search.use(view.session, lambda index: np.mean([share(index, q) for q in questions]))


def values(data: Path, file: str, field: str) -> list[str]:
    lines = (line for path in sorted(data.rglob(file)) for line in path.read_text("utf-8").split("\n") if line)
    return [json.loads(line)[field] for line in lines]


def main(data: Path, count: int, folder: Path) -> None:
    chance = random.Random(0)
    texts = values(data, "corpus.jsonl", "text")
    sentences = sorted({each for text in texts for each in re.split(r"(?<=[.!?]) +", text) if len(each) > 30})
    questions = load_embedder(load_settings().models).embed(
        chance.sample(values(data, "questions.jsonl", "question"), 300)
    )
    with graphmem.open(folder, config=_ON_DISK) as client:
        client.remember_many(graphmem.Observation(each, claims=[]) for each in chance.sample(sentences, count))
    with graphmem.open(folder, config=_ON_DISK) as client:  # closing wrote every vector to the index
        print(f"At {count:,} memories, its top 10 has {share_kept(client, questions):.3f} of the exact top 10")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--count", type=int, default=10_000)
    with tempfile.TemporaryDirectory() as temporary:
        main(parser.parse_args().data, parser.parse_args().count, Path(temporary))
