"""What callers cost each other on one real server, with the default models.

DATA holds, at any depth, corpus.jsonl ({"title", "text"}) and questions.jsonl ({"question"}).
"""

import argparse
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

import numpy as np
from load import served
from scale import milliseconds
from vector_index import values

import graphmem

_PASSAGES, _SECONDS, _VERSIONS = 500, 6, 500


def recalls_a_second(address: str, clients: int, questions: Sequence[str]) -> float:
    until = time.monotonic() + _SECONDS

    def ask(first: int) -> int:
        with graphmem.connect(address) as client:
            for done in count():
                if time.monotonic() > until:
                    break
                client.recall(questions[(first + done * clients) % len(questions)])
        return done

    with ThreadPoolExecutor(clients) as pool:
        return sum(pool.map(ask, range(clients))) / _SECONDS


def small_writes(client: graphmem.Client, numbers: Iterator[int]) -> float:
    times = []
    for _ in range(60):
        number = next(numbers)
        times.append(milliseconds(partial(client.remember, f"The svc-{number} service calls db-{number}.")))
        time.sleep(0.05)
    return float(np.percentile(times, 95))


def beside_a_large_write(address: str, text: str) -> tuple[float, float]:
    numbers = count()
    with graphmem.connect(address, namespace="small") as small, ThreadPoolExecutor(1) as pool:
        small_writes(small, numbers)
        alone = small_writes(small, numbers)
        with graphmem.connect(address, namespace="large") as large:
            writing = pool.submit(large.remember, text)
            beside = small_writes(small, numbers)
            if writing.done():
                raise SystemExit(f"The large write ended too soon: {writing.exception()}")
    return beside, alone


def versions(client: graphmem.Client) -> tuple[float, float]:
    times = [milliseconds(partial(client.remember, f"The limit is {n}.", key="limit")) for n in range(_VERSIONS)]
    return median(times[-50:]), median(times[:50])


def show(title: str, own: float, other: float) -> None:
    print(f"{title}: {own:.1f} / {other:.1f} = {own / other:.2f}x", flush=True)


def main(data: Path) -> None:
    titles, texts = (values(data, "corpus.jsonl", field) for field in ("title", "text"))
    questions = values(data, "questions.jsonl", "question")
    with served(None) as (address, _), graphmem.connect(address) as client:
        client.remember_many(graphmem.Observation(texts[n], title=titles[n]) for n in range(_PASSAGES))
        recalls_a_second(address, 2, questions)
        show("Recalls a second, 8 clients against 1", *(recalls_a_second(address, n, questions) for n in (8, 1)))
        show("The last 50 of a key's 500 versions, against the first, in ms", *versions(client.with_namespace("keys")))
        megabyte = "\n\n".join(texts * 4).encode()[:999_000].decode(errors="ignore")
        show("A small write's p95 beside 1 MB, against alone, in ms", *beside_a_large_write(address, megabyte))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    main(parser.parse_args().data)
