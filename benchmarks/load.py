"""Loads a real server on loopback, and watches its memory. Linux only, as it reads /proc.

python benchmarks/load.py soak         # 16 clients mix calls on 3 namespaces for five minutes
python benchmarks/load.py namespaces   # 300 namespaces in one server
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import graphmem

_KEPT_PER_CLIENT = 40  # so that the data levels off, and what still grows is a leak


@contextmanager
def served(embedder: str | None) -> Iterator[tuple[str, int]]:
    """Yields the server's address and process id."""
    settings = {"GRAPHMEM_SERVER_LOG_LEVEL": "warning", "GRAPHMEM_MODELS_EMBEDDER": embedder or ""}
    with tempfile.TemporaryDirectory() as store:
        command = [sys.executable, "-m", "graphmem", "serve", "--store", store, "--listen", "127.0.0.1:0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | settings) as server:
            try:
                assert server.stdout is not None
                yield server.stdout.readline().split()[-1], server.pid
            finally:
                server.terminate()


def megabytes(pid: int, field: str = "VmRSS") -> int:
    found = re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) // 1024 if found else 0


def mix_calls(address: str, number: int, until: float, pause: float) -> Counter[str]:
    chance, namespace = random.Random(number), ("north", "south", "west")[number % 3]
    counts: Counter[str] = Counter()
    own: list[str] = []
    with graphmem.connect(address, namespace=namespace) as client:

        def name() -> str:
            return f"{namespace}-svc-{chance.randrange(60)}"

        def one_call() -> list[str]:
            """Returns the text that came back, which must all be this namespace's."""
            roll = chance.random()
            if len(own) > _KEPT_PER_CLIENT:
                client.forget(own.pop(0))
            elif roll < 0.3:
                own.append(client.remember(f"{name()} calls {name()}.").id)
            elif roll < 0.4:
                client.threads.append(f"thread-{number}", f"Looking at {name()}.")
            elif roll < 0.6:
                return [answer.entity for answer in client.recall(f"What breaks if {name()} goes down?").answers]
            elif roll < 0.8:
                return [hit.memory.text for hit in client.recall(f"Why is {name()} slow?").hits]
            elif roll < 0.9:
                return [memory.text for memory in client.context(name(), budget=400).memories]
            else:
                return [fact.object for fact in client.facts(subject=name())]
            return []

        while time.monotonic() < until:
            try:
                counts["foreign rows"] += sum(not text.startswith(namespace) for text in one_call())
            except graphmem.GraphmemError as error:
                counts[f"error {error.reason}"] += 1
            counts["calls"] += 1
            time.sleep(chance.uniform(0, 2 * pause))
    return counts


def soak(address: str, pid: int, seconds: float, pause: float) -> bool:
    until, samples = time.monotonic() + seconds, []
    with ThreadPoolExecutor(16) as pool:
        clients = [pool.submit(mix_calls, address, number, until, pause) for number in range(16)]
        for _ in range(10):
            time.sleep(seconds / 10)
            samples.append(megabytes(pid))
        counts = sum((client.result() for client in clients), Counter[str]())
    print(f"{dict(counts)}; the server's MB at each tenth of the run: {samples}")
    return set(counts) == {"calls"}


def many_namespaces(address: str, pid: int, count: int) -> bool:
    wrong = 0
    with graphmem.connect(address) as root:
        for number in range(count):
            client = root.with_namespace(f"tenant/{number}")
            client.remember(f"web-{number} calls orders-db.")
            wrong += [answer.entity for answer in client.impact("orders-db").answers] != [f"web-{number}"]
            wrong += len(client.recall("orders", strategy="semantic").hits) != 1
    print(f"{count} namespaces, {wrong} wrong results; the server peaked at {megabytes(pid, 'VmHWM')} MB")
    return not wrong


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("test", choices=("soak", "namespaces"))
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--pause", type=float, default=0.5, help="a client's mean wait between calls, in seconds")
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--embedder")
    given = parser.parse_args()
    with served(given.embedder) as (address, pid):
        if given.test == "soak":
            return 0 if soak(address, pid, given.seconds, given.pause) else 1
        return 0 if many_namespaces(address, pid, given.count) else 1


if __name__ == "__main__":
    sys.exit(main())
