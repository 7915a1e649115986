"""Recall, traversal and writes at 1,000, 10,000 and 100,000 memories, on the stores of synthetic.py.

The sizes take turns, so that a busy moment costs them all alike. Making the stores takes about a quarter of an hour,
so name a folder to keep them. GRAPHMEM_INDEXES_GRAPH_ENGINE chooses the engine.
"""

import argparse
import random
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import synthetic
from vector_index import share_kept

import graphmem
from graphmem._models.embedder import load_embedder
from graphmem._settings.loading import load_settings

SMALL, MEDIUM, LARGE = 1_000, 10_000, 100_000
_CALLS = 200

Times = dict[tuple[str, int], list[float]]


def milliseconds(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return 1e3 * (time.perf_counter() - started)


def reads(clients: dict[int, graphmem.Client], times: Times) -> None:
    for question in islice(synthetic.questions(1), _CALLS):
        for size in (MEDIUM, LARGE):
            times["recall", size].append(milliseconds(partial(clients[size].recall, question)))


def traversals(client: graphmem.Client, times: Times) -> None:
    chance, facts = random.Random(0), defaultdict(list)
    for question in islice(synthetic.questions(2), _CALLS):
        times["semantic", LARGE].append(milliseconds(partial(client.recall, question, strategy="semantic")))
        start = synthetic.service(chance.randrange(LARGE))
        for direction in ("out", "in"):
            started = time.perf_counter()
            facts[direction].append(len(client.traverse(start, direction=direction, hops=3).facts))
            times[direction, LARGE].append(1e3 * (time.perf_counter() - started))
    for direction, counts in facts.items():
        usual, high = np.percentile(counts, [50, 95])
        print(f"Three hops {direction} return {usual:.0f} facts at p50, and {high:.0f} at p95")
    hub = partial(client.traverse, synthetic.service(0), direction="in")
    print(f"Into the largest hub: {milliseconds(hub):.0f} ms for {len(hub().facts):,} facts, which is the cap")


def writes(clients: dict[int, graphmem.Client], times: Times) -> None:
    """These are read by the extractor, as a user's would be."""
    chance = random.Random(0)
    for number in range(_CALLS):
        for size in (SMALL, LARGE):
            client, target = clients[size], synthetic.service(chance.randrange(size))
            text = f"The new-{number}-api service depends on {target}, which holds {synthetic.words(chance, 4)}."
            times["remember", size].append(milliseconds(partial(client.remember, text)))
            times["search after", size].append(milliseconds(partial(client.recall, synthetic.words(chance, 7))))
            question = f"What does new-{number}-api directly depend on?"
            times["graph after", size].append(milliseconds(partial(client.recall, question)))


def report(times: Times) -> None:
    for title, ours, theirs, percentile in (
        ("recall, 100,000 against 10,000", ("recall", LARGE), ("recall", MEDIUM), 95),
        ("three hops out, against a semantic recall", ("out", LARGE), ("semantic", LARGE), 95),
        ("three hops in, against a semantic recall", ("in", LARGE), ("semantic", LARGE), 95),
        ("remember, 100,000 against 1,000", ("remember", LARGE), ("remember", SMALL), 50),
        ("a search straight after it", ("search after", LARGE), ("search after", SMALL), 50),
        ("a graph question straight after it", ("graph after", LARGE), ("graph after", SMALL), 50),
    ):
        own, other = (np.percentile(times[name], percentile) for name in (ours, theirs))
        print(f"{title}, p{percentile}: {own:.1f} ms / {other:.1f} ms = {own / other:.2f}x")


def main(kept: Path, scratch: Path) -> None:
    synthetic.use_clustered_vectors()
    times: Times = defaultdict(list)
    with ExitStack() as stack:
        clients = {}
        for size in (SMALL, MEDIUM, LARGE):
            (folder := scratch / f"copy-{size}").mkdir()
            shutil.copy(synthetic.filled(kept / str(size), size) / "ledger.sqlite3", folder)
            clients[size] = client = stack.enter_context(graphmem.open(folder))
            search, graph = (
                milliseconds(partial(client.recall, "first")),
                milliseconds(partial(client.traverse, "svc-9")),
            )
            print(
                f"{size:,} memories: a rebuild takes {search / 1e3:.1f} s for search, {graph / 1e3:.1f} s for the graph"
            )
        clients[SMALL].remember("The warm-up service calls svc-1.")
        reads(clients, times)
        traversals(clients[LARGE], times)
        vectors = load_embedder(load_settings().models).embed(list(islice(synthetic.questions(3), 100)))
        print(f"The vector index keeps {share_kept(clients[LARGE], vectors):.3f} of the exact top 10")
        writes(clients, times)
    report(times)
    size = sum(path.stat().st_size for path in (scratch / f"copy-{LARGE}" / "graph").rglob("*"))
    print(f"The graph's file has {size / 2**20:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    with tempfile.TemporaryDirectory() as temporary:
        main(parser.parse_args().folder or Path(temporary), Path(temporary))
