"""Kills a server at random moments, and checks after each kill what it had acknowledged.

    python benchmarks/crashes.py --rounds 300

Every round uses the same store. A worker checks the rounds before, serves the store, and calls itself over gRPC
until it gets SIGKILL.
"""

import argparse
import itertools
import multiprocessing
import random
import sys
import tempfile
import time
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import graphmem
from graphmem import Claim, Client, Observation
from graphmem._server.server import Server
from graphmem._settings.loading import load_settings

STEPS = ("write", "ingest", "maintain", "read", "forget", "purge", "close")
TARGETS = ("write", "ingest", "maintain", "purge", "read", "write", "ingest", "maintain", "purge", "close")
SIZE_BUDGET = 8  # so that maintenance always has something to archive


@dataclass
class Promises:
    """What workers were told had happened."""

    stored: dict[str, tuple[str, str]] = field(default_factory=dict)  # by id: the text, and the caller that it names
    pages: list[str] = field(default_factory=list)
    archived: set[str] = field(default_factory=set)
    forgotten: list[str] = field(default_factory=list)
    erased: list[str] = field(default_factory=list)

    def note(self, step: str, result: Any) -> None:
        if step == "write":
            self.stored |= result
        elif step == "ingest":
            self.pages.append(result)
        elif step == "maintain":
            self.archived.update(result)
        elif step == "forget":
            self.forgotten.append(result)
        elif step == "purge":
            self.erased.append(result)


def cycle(server: Server, folder: Path, name: str) -> Iterator[Any]:
    """Takes each of `STEPS`, and yields what was acknowledged."""
    client = graphmem.connect(server.address, timeout=300)
    secret = f"secret{name}end"
    callers = [secret, *(f"svc-{name}-{n}" for n in range(6))]
    notes = [
        Observation(f"{c} calls hub.", claims=[Claim(subject=c, predicate="calls", object="hub")]) for c in callers
    ]
    doomed, *kept = client.remember_many(notes)
    yield {result.id: (note.text, c) for result, note, c in zip(kept, notes[1:], callers[1:], strict=True)}
    with (page := folder / "page.md").open("a") as file:
        file.write(f"## Job {name}\n\nThe gateway calls job-{name}.\n\n")
    client.with_namespace("pages").ingest(page)
    yield f"job-{name}."
    yield [change.memory_id for change in client.admin.maintain().changes if change.action == "trim"]
    read(client)
    yield None
    client.forget(doomed.id)
    yield doomed.id
    client.admin.purge()
    yield secret
    read(client.with_namespace("pages"))
    client.close()
    server.stop()
    yield None


def read(client: Client) -> None:
    client.recall("what calls the hub", strategy="semantic")
    if next(client.entities(), None):
        client.traverse(next(client.entities()).name, direction="both", hops=1)


def broken(promises: Promises, client: Client, folder: Path) -> Iterator[str]:
    files = b"".join(path.read_bytes() for path in (folder / "store").rglob("*") if path.is_file())
    yield from (f"{word} was purged, but is in a file" for word in promises.erased if word.encode() in files)
    for each in (client, pages := client.with_namespace("pages")):
        read(each)  # opens the indexes as any caller would; `doctor` then compares them with a rebuild
        yield from (f"the {name} index of {each.namespace} differs from a rebuild" for name in each.admin.doctor())
    found = {id_: look_up(client, id_) for id_ in (*promises.stored, *promises.archived, *promises.forgotten)}
    callers = {fact.subject for fact in client.facts(history=True)}
    for id_, (text, caller) in promises.stored.items():
        if not (memory := found[id_]) or memory.text != text:
            yield f"{id_} was lost"
        elif memory.status == "active" and caller not in callers:  # archiving takes a fact out of the graph
            yield f"the fact of {id_} was lost"
    yield from (f"{id_} is back" for id_ in promises.forgotten if found[id_])
    yield from (f"{id_} is not archived" for id_ in promises.archived if (m := found[id_]) and m.status != "archived")
    chunks = " ".join(m.text for m in pages.memories())
    yield from (f"the page with {word} was lost" for word in promises.pages if word not in chunks)


def look_up(client: Client, id_: str) -> graphmem.Memory | None:
    try:
        return client.get(id_)
    except graphmem.NotFoundError:
        return None


def work(folder: Path, config: dict[str, Any], promises: Promises, round_: int, parent: Connection) -> None:
    with graphmem.open(folder / "store", config=config) as client:
        client.admin.set_size_budget(SIZE_BUDGET)
        parent.send(list(broken(promises, client, folder)))
    served = load_settings(config | {"store": folder / "store", "server": {"listen": "127.0.0.1:0"}})
    for number in itertools.count():
        results = cycle(Server(served), folder, f"{round_}x{number}")
        for step in STEPS:
            started = time.perf_counter()
            parent.send((step, next(results), time.perf_counter() - started))


def run(folder: Path, rounds: int, seed: int, config: dict[str, Any]) -> int:
    chance, promises, context = random.Random(seed), Promises(), multiprocessing.get_context("fork")
    seconds: dict[str, float] = {}
    kills: Counter[str] = Counter()
    for round_ in range(rounds + 1):  # the last only checks
        reports, sender = context.Pipe(duplex=False)
        worker = context.Process(target=work, args=(folder, config, promises, round_, sender), daemon=True)
        worker.start()
        sender.close()
        if problems := reports.recv():
            worker.kill()
            worker.join()
            print(f"After {round_} kills:", *problems, sep="\n  ")
            return 1
        target, running = TARGETS[round_ % len(TARGETS)], STEPS[0]
        try:
            while True:
                if round_ == rounds or (running == target and target in seconds):
                    time.sleep(chance.uniform(0, seconds.get(target, 0)))
                    worker.kill()
                    worker.join()
                step, result, seconds[running] = reports.recv()  # it goes on to drain what was sent before the kill
                promises.note(step, result)
                running = STEPS[(STEPS.index(step) + 1) % len(STEPS)]
        except (EOFError, OSError):
            worker.join()
        if worker.exitcode != -9:
            print(f"The worker of round {round_ + 1} died by itself during {running}, with {worker.exitcode}.")
            return 1
        kills[running] += round_ < rounds
    print(f"{rounds} kills: {', '.join(f'{kills[step]} in {step}' for step in STEPS)}.")
    print(f"Acknowledged: {len(promises.stored)} memories, {len(promises.pages)} pages, ", end="")
    print(f"{len(promises.archived)} archivings, {len(promises.erased)} purges.")
    print("Nothing was lost, and the indexes equalled a rebuild each time.")
    return 0


def warm_up(folder: Path, config: dict[str, Any]) -> None:
    """Load the libraries and the reader once, for every worker. Neither engine is started, as forking needs."""
    import kuzu  # noqa: F401
    import lancedb  # noqa: F401

    warnings.filterwarnings("ignore", "lancedb fork support")

    with graphmem.open(folder / "warm-up", config=config) as client:
        client.remember("The gateway calls auth-service.")
        client.plan("What calls auth-service?")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    # With one namespace open at a time, indexes are also being sealed and reopened when the kill comes.
    config = {"models": {"embedder": "hashing", "threads": 1}, "indexes": {"open_namespaces": 1}}
    with tempfile.TemporaryDirectory() as folder:
        warm_up(Path(folder), config)
        return run(Path(folder), arguments.rounds, arguments.seed, config)


if __name__ == "__main__":
    sys.exit(main())
