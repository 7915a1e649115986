"""What it costs to build a store one write at a time, against one bulk load of the same texts.

It uses the hashing embedder and explicit claims, so that the stores are measured and not the models, and CPU time, so
that a busy machine does not skew it.
"""

import argparse
import random
import tempfile
import time
from pathlib import Path
from statistics import median

import graphmem

CONFIG = {"models": {"embedder": "hashing"}}
_WRITES_PER_RECALL = 10  # indexes follow on reads, so these are what fragment them


def observations(count: int) -> list[graphmem.Observation]:
    chance = random.Random(1)
    made = []
    for number in range(count):
        subject, target = f"svc-{number}", f"svc-{chance.randrange(number + 1)}"
        words = " ".join(f"word{int(chance.paretovariate(0.6)) % 3000}" for _ in range(25))
        claim = graphmem.Claim(subject=subject, predicate="calls", object=target)
        made.append(graphmem.Observation(f"{subject} calls {target}. {words}", claims=[claim]))
    return made


def search_seconds(client: graphmem.Client, calls: int = 50) -> float:
    seconds = []
    for number in range(calls):
        started = time.process_time()
        client.recall(f"word{number + 5} word{number + 40}", strategy="semantic")
        seconds.append(time.process_time() - started)
    return median(seconds)


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def main(count: int, scratch: Path) -> None:
    items, writes = observations(count), []
    with graphmem.open(scratch / "singly", config=CONFIG) as client:
        for number, item in enumerate(items):
            started = time.process_time()
            client.remember_many([item])
            writes.append(time.process_time() - started)
            if number % _WRITES_PER_RECALL == 0:
                search_seconds(client, 1)
        singly = search_seconds(client)
    with graphmem.open(scratch / "bulk", config=CONFIG) as client:
        client.remember_many(items)
        bulk = search_seconds(client)
    with graphmem.open(scratch / "singly", config=CONFIG) as client:
        restarted = search_seconds(client)
    print(f"{count} single writes against a bulk load:")
    print(f"  disk {size_of(scratch / 'singly') / size_of(scratch / 'bulk'):.2f}x")
    print(f"  search {singly / bulk:.2f}x, and {restarted / bulk:.2f}x after a restart")
    print(f"  the last hundred writes cost {median(writes[-100:]) / median(writes[:100]):.2f}x the first hundred")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=5_000)
    with tempfile.TemporaryDirectory() as folder:
        main(parser.parse_args().count, Path(folder))
