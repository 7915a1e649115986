"""One trial, in a process of its own: `trials.py TRIAL CONTENDER SCRATCH [MEASURE...]` prints its figures as JSON."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from itertools import cycle
from pathlib import Path
from shutil import copytree

from contenders import CONTENDERS, Contender, Graphmem
from timing import median_seconds, p95, resident_megabytes, seconds
from workload import Passage, Workload

Figures = dict[str, float]

_QUESTIONS = 100
_CLI_CALLS = 5
_PAUSE_SECONDS = 0.05  # between questions, idle or not


@dataclass(frozen=True)
class Trial:
    name: str
    scratch: Path
    measures: list[str]

    @cached_property
    def work(self) -> Workload:
        return Workload.read(self.scratch)

    @property
    def store(self) -> Path:
        return self.scratch / self.name


def fill(trial: Trial) -> Figures:
    """Load the passages into the store that later trials open."""
    contender, work = CONTENDERS[trial.name](trial.store), trial.work
    contender.warm_up()
    figures = {"bulk": seconds(lambda: contender.load(work.passages)) + seconds(lambda: _ask(contender, work))}
    if {"recall", "memory"} & set(trial.measures):
        figures["recall"] = median_seconds(contender.ask, work.questions[1 : _QUESTIONS + 1])
    if {"remember", "memory"} & set(trial.measures):
        figures["remember"] = median_seconds(contender.add, work.sentences)
    return figures | {"memory": resident_megabytes(os.getpid())}


def ingest(trial: Trial) -> Figures:
    """The same passages, as a Markdown file each."""
    pages = trial.scratch / "pages"
    pages.mkdir()
    for number, passage in enumerate(trial.work.passages):
        (pages / f"{number}.md").write_text(_page(passage), "utf-8")
    contender = Graphmem(trial.scratch / "ingested")
    contender.warm_up()
    return {"ingest": seconds(lambda: contender.client.ingest(pages)) + seconds(lambda: _ask(contender, trial.work))}


def floor(trial: Trial) -> Figures:
    """graphmem's embedder and reader side by side, with nothing linked or stored.

    Pages have a floor of their own, as their headings are read with each passage.
    """
    from graphmem import Observation
    from graphmem._documents.formats import parse
    from graphmem._models.warm_up import warm_up
    from graphmem._settings.schema import Settings
    from graphmem._write.admission import admit
    from graphmem._write.analysis import Analyser
    from graphmem._write.documents import IncomingDocument, admit_document
    from graphmem._write.kinds import Kinds

    settings, now = Settings(), datetime.now(UTC)
    kinds, analyser = Kinds(settings), Analyser(settings)
    warm_up(settings)
    notes = [admit(Observation(text, title=title), "", now, kinds) for title, text in trial.work.passages]
    chunks = tuple(chunk for passage in trial.work.passages for chunk in parse(_page(passage), "page.md").chunks)
    document = IncomingDocument(id="page.md", source="page.md", digest="", occurred_at=now, chunks=chunks)
    pages = list(admit_document(document, "", now, kinds))
    return {"bulk": seconds(lambda: analyser.analyse(notes)), "ingest": seconds(lambda: analyser.analyse(pages))}


def answer_once(trial: Trial) -> Figures:
    """Its parent times it, up to the line that it prints."""
    _ask(CONTENDERS[trial.name](trial.store), trial.work)
    return {}


def serve(trial: Trial) -> Figures:
    figures = {}
    with _served(copytree(trial.store, trial.scratch / "served")) as (address, pid):
        if "cold" in trial.measures:
            command = [sys.executable, "-m", "graphmem", "recall", "--server", address]
            figures["cli"] = median_seconds(
                lambda question: subprocess.run([*command, question], check=True, capture_output=True),
                trial.work.questions[:_CLI_CALLS],
            )
        if {"busy", "memory"} & set(trial.measures):
            figures |= _idle_and_busy(Graphmem(address), trial.work)
        return figures | {"memory": resident_megabytes(pid)}


def disturb(trial: Trial) -> Figures:
    contender = Graphmem(copytree(trial.store, trial.scratch / "disturbed"))
    contender.warm_up()
    return _idle_and_busy(contender, trial.work)


def _idle_and_busy(contender: Contender, work: Workload) -> Figures:
    """Recall's p95 on the wall clock, alone and while another thread loads more into the same namespace."""
    _ask(contender, work)
    questions = cycle(work.questions[_CLI_CALLS:])

    def ask_next() -> float:
        time.sleep(_PAUSE_SECONDS)
        started = time.perf_counter()
        contender.ask(next(questions))
        return time.perf_counter() - started

    idle, busy = [ask_next() for _ in range(len(work.questions) // 4)], list[float]()
    with ThreadPoolExecutor(1) as pool:
        started, loading = time.perf_counter(), pool.submit(contender.load, work.later_passages)
        while not loading.done() or len(busy) < 2:
            busy.append(ask_next())
        loading.result()
    return {"idle": p95(idle), "busy": p95(busy), "rate": len(work.later_passages) / (time.perf_counter() - started)}


def _page(passage: Passage) -> str:
    title, text = passage
    return f"# {title}\n\n{text}\n"


def _ask(contender: Contender, work: Workload) -> None:
    if not contender.ask(work.questions[0]):
        raise SystemExit(f"{type(contender).__name__} found nothing, so its times would mean nothing.")


@contextmanager
def _served(store: Path) -> Iterator[tuple[str, int]]:
    command = [sys.executable, "-m", "graphmem", "serve", "--store", str(store), "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            yield server.stdout.readline().split()[-1], server.pid
        finally:
            server.terminate()


if __name__ == "__main__":
    trials: list[Callable[[Trial], Figures]] = [fill, ingest, floor, answer_once, serve, disturb]
    chosen = next(each for each in trials if each.__name__ == sys.argv[1])
    print(json.dumps(chosen(Trial(sys.argv[2], Path(sys.argv[3]), sys.argv[4:])) | {"at": time.time()}), flush=True)
