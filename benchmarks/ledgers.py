"""What a write and a recall cost on each ledger: python benchmarks/ledgers.py /usr/lib/postgresql/15/bin

It uses explicit claims and the hashing embedder, so that no model's time hides the ledger's. The two stores take
turns, and so meet the same load. PostgreSQL runs on loopback and syncs each commit, as SQLite does.
"""

import argparse
import statistics
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, closing
from pathlib import Path

from cluster import Cluster

import graphmem
from graphmem import Claim, Observation

CALLS = 200
BATCH = 100


def observation(number):
    caller, callee = f"service-{number}", f"service-{number // 4}-db"
    claim = Claim(subject=caller, predicate="calls", object=callee)
    return Observation(f"{caller} calls {callee} to settle the orders of region {number % 37}.", claims=[claim])


def measure(clients, size):
    seconds = defaultdict(lambda: defaultdict(list))

    def timed(what, call, *arguments, **options):
        for ledger, client in clients.items():
            started = time.perf_counter()
            getattr(client, call)(*arguments, **options)
            seconds[what][ledger].append(time.perf_counter() - started)

    for start in range(0, size, BATCH):
        timed(f"`remember_many` of {BATCH}", "remember_many", [observation(n) for n in range(start, start + BATCH)])
    for each in map(observation, range(size, size + CALLS)):
        timed("`remember`", "remember", each.text, claims=each.claims)
    for number in range(CALLS):
        timed("`recall`, semantic", "recall", f"settle orders in region {number}", strategy="semantic")
        timed("`recall`, graph", "recall", f"What calls service-{number}-db?", strategy="graph")
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", help="the folder that holds initdb")
    parser.add_argument("--memories", type=int, default=2_000)
    arguments = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        cluster = stack.enter_context(closing(Cluster(arguments.programs, durable=True)))
        clients = {}
        for ledger, url in (("SQLite", None), ("PostgreSQL", cluster.new_database())):
            config = {"models": {"embedder": "hashing"}, "ledger": {"url": url}}
            clients[ledger] = stack.enter_context(graphmem.open(folder / ledger, config=config))
        seconds = measure(clients, arguments.memories)
    print(f"| Median, in ms | {' | '.join(clients)} |\n|---|---|---|")
    for what, by_ledger in seconds.items():
        print(f"| {what} | {' | '.join(f'{1000 * statistics.median(each):.1f}' for each in by_ledger.values())} |")


if __name__ == "__main__":
    main()
