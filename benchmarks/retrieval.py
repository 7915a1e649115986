"""Measure how much of the labelled evidence recall finds, beside plain vector and plain keyword search.

    python benchmarks/retrieval.py DATA [--only locomo musique] [--signals] [--stores DIR]

docs/retrieval.md describes the layout of DATA. Stores take minutes to build, so --stores keeps them for another run.
"""

import argparse
import json
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from statistics import mean, median
from typing import Any

import graphmem
from graphmem._index.search import LanceSearch, condition_of
from graphmem._ledger.ledger import Ledger
from graphmem._ledger.selection import EVERYTHING_SEARCHABLE
from graphmem._models.embedder import load_embedder
from graphmem._read.search._weights import WEIGHTS
from graphmem._settings.loading import load_settings
from graphmem._text.terms import terms_of

Row = dict[str, Any]
Figures = dict[str, list[float]]

COMPANIES = Path(__file__).parent / "companies"
DOCS_DATE = datetime(2026, 1, 1, tzinfo=UTC)
TIME = "CPU ms, median"
RANKED_AGAIN = 20  # hits, to see what a signal adds


@dataclass(frozen=True)
class Corpus:
    name: str  # of its set; a set's corpora are averaged over all their questions
    path: Path
    figure: str
    k: int
    questions: list[Row]
    fill: Callable[[graphmem.Client], object]
    score: Callable[[Row, Sequence[graphmem.Memory]], float]


def rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def passages(folder: Path) -> Corpus:
    corpus = {row["id"]: row for row in rows(folder / "corpus.jsonl")}
    fields = ("title", "speaker", "thread")

    def fill(client: graphmem.Client) -> object:
        return client.remember_many(
            graphmem.Observation(row["text"], occurred_at=row.get("at"), **{name: row.get(name) for name in fields})
            for row in corpus.values()
        )

    def score(question: Row, found: Sequence[graphmem.Memory]) -> float:
        held = {(memory.text.strip(), *(getattr(memory, name) for name in fields)) for memory in found}
        gold = (corpus[id_] for id_ in question["gold"])
        return mean((row["text"].strip(), *map(row.get, fields)) in held for row in gold)

    k = 10 if any("speaker" in row for row in corpus.values()) else 5
    return Corpus(folder.parent.name, folder, f"recall@{k}", k, rows(folder / "questions.jsonl"), fill, score)


def runbooks(questions: Path) -> Corpus:
    folder = questions.with_name(questions.name.removesuffix(".questions.jsonl"))

    def score(question: Row, found: Sequence[graphmem.Memory]) -> float:
        return any(Path(memory.source or "").name == question["file"] for memory in found)

    return Corpus("runbooks", folder, "hit@3", 3, rows(questions), lambda client: client.ingest([folder]), score)


def company(name: str, folder: Path) -> Corpus:
    def fill(client: graphmem.Client) -> None:
        client.ingest([folder / "docs"], occurred_at=DOCS_DATE)
        for row in rows(folder / "observations.jsonl"):
            client.remember(row["text"], occurred_at=row["at"])

    def score(question: Row, found: Sequence[graphmem.Memory]) -> float:
        text = " ".join(word for memory in found for word in memory.text.split())
        return all(" ".join(part.split()) in text for part in question["evidence"])

    questions = [row for row in rows(folder / "questions.jsonl") if "evidence" in row]
    return Corpus(name, folder, "evidence@3", 3, questions, fill, score)


def corpora(data: Path) -> Iterator[Corpus]:
    yield from (passages(path.parent) for path in sorted(data.glob("retrieval/*/*/corpus.jsonl")))
    yield from map(runbooks, sorted(data.glob("runbooks/*.questions.jsonl")))
    for name, parent in (("company", data / "company"), ("companies", COMPANIES)):
        yield from (company(name, path.parent) for path in sorted(parent.glob("*/questions.jsonl")))


def measure(corpus: Corpus, client: graphmem.Client, *, signals: bool) -> Figures:
    def score(question: Row, hits: Sequence[graphmem.Hit]) -> float:
        return corpus.score(question, [hit.memory for hit in hits[: corpus.k]])

    figures: Figures = defaultdict(list)
    for question in corpus.questions:
        started = time.process_time()
        hits = client.recall(question["question"], limit=RANKED_AGAIN if signals else 10, explain=signals).hits
        if not signals:
            figures[TIME].append(1000 * (time.process_time() - started))
        figures["semantic"].append(score(question, client.recall(question["question"], strategy="semantic").hits))
        figures["auto"].append(score(question, hits))
        for signal in (*WEIGHTS, "diversity") if signals else ():
            without = sorted(hits, key=lambda hit: hit.signals.get(signal, 0) - hit.score)
            figures[f"{signal} adds"].append(figures["auto"][-1] - score(question, without))
    return figures


def baselines(corpus: Corpus, store: Path) -> Figures:
    """LanceDB's own order for the question as it is written, over the same windows."""
    embedder = load_embedder(load_settings().models)
    figures: Figures = defaultdict(list)
    with closing(Ledger(store / "ledger.sqlite3")) as ledger, ledger.read("default") as session:
        index = LanceSearch(0, None)
        index.load(session)
        anywhere = condition_of(EVERYTHING_SEARCHABLE, session)
        for question in corpus.questions:
            text, count = question["question"], 2 * corpus.k
            for name, numbers in (
                ("vectors only", index.nearest(embedder.embed([text])[0], anywhere, count)),
                ("keywords only", index.matching(set(terms_of(text)), anywhere, count)),
            ):
                records = session.memories.by_numbers(numbers)
                figures[name].append(corpus.score(question, [records[n].memory for n in numbers[: corpus.k]]))
    return figures


def print_table(columns: dict[str, Figures]) -> None:
    def cell(name: str, values: list[float]) -> str:
        if name == TIME:
            return f"{median(values):.0f}"
        if name.endswith(" adds"):
            return f"{100 * mean(values):+.1f}" if any(values) else ""
        return f"{mean(values):.3f}"

    print(f"| | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    print(f"| questions | {' | '.join(str(len(figures['auto'])) for figures in columns.values())} |")
    for name in next(iter(columns.values())):
        print(f"| {name} | {' | '.join(cell(name, figures[name]) for figures in columns.values())} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--only", nargs="+", metavar="SET", help="measure only these sets")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="ask only every Nth question")
    parser.add_argument("--signals", action="store_true", help="also the points lost without each signal")
    parser.add_argument("--stores", type=Path, metavar="DIR", help="keep the stores here, and use those that are")
    arguments = parser.parse_args()
    if not arguments.data.is_dir():
        parser.error(f"there is no folder at {arguments.data}")
    columns: dict[str, Figures] = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as scratch:
        for corpus in corpora(arguments.data):
            if arguments.only and corpus.name not in arguments.only:
                continue
            corpus.questions[:] = corpus.questions[:: arguments.every]
            store = (arguments.stores or Path(scratch)) / f"{corpus.name}-{corpus.path.name}"
            with graphmem.open(store) as client:
                if not (store / "filled").exists():
                    corpus.fill(client)
                    (store / "filled").touch()
                measured = measure(corpus, client, signals=arguments.signals)
            for name, values in (baselines(corpus, store) | measured).items():
                columns[f"{corpus.name}, {corpus.figure}"][name] += values
    if not columns:
        parser.error("no set of that name was found")
    print_table(columns)


if __name__ == "__main__":
    main()
