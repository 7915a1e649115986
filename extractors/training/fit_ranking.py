"""Fits the weights of search's signals, and writes them where the package loads them from.

It asks the questions of the held-out people in `chats/`, and of any folders that are named. Each of those holds
corpus.jsonl ({"id", "text"}, and perhaps "title", "speaker", "thread" and "at") and questions.jsonl ({"question",
"gold"}). A weight stays near its present value unless the data says otherwise, so one that no question tests is kept.
"""

import argparse
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from chats import Person, people
from measure_chat_reader import observations
from scipy.optimize import minimize
from scipy.special import logsumexp

import graphmem
from graphmem._read.recall import understood
from graphmem._read.search._pipeline import gathered
from graphmem._read.search._weights import WEIGHTS, WEIGHTS_FILE
from graphmem._read.view import viewing

# The unit of all the others, and those that are exactly what a memory needs to keep its place.
_FIXED = ("meaning", "lead", "successor", "exact", "reranker")
# Chats say too little of these, which also rank pages.
_OF_CHATS = ("bearing", "note_keywords", "passing", "assistant", "chat_neighbours", "chat_thread", "chat_news")
_STIFFNESS = 10.0
_ROUNDS = 2  # some signals depend on the weights of others


class Asked(NamedTuple):
    namespace: str
    text: str
    gold: set[str]
    leading: set[str]  # the gold, and what it replaced, which hands its score on


def of_person(client: graphmem.Client, person: Person) -> Iterator[Asked]:
    ids = [result.id for result in client.remember_many(observations(person))]
    for each in person.asked:
        leading = {ids[number] for number in person.with_replaced(each.gold)}
        yield Asked(client.namespace, each.text, {ids[number] for number in each.gold}, leading)


def of_folder(client: graphmem.Client, folder: Path) -> Iterator[Asked]:
    corpus, questions = (
        [json.loads(line) for line in (folder / name).read_bytes().splitlines() if line.strip()]
        for name in ("corpus.jsonl", "questions.jsonl")
    )
    options = [{name: row.get(name) for name in ("text", "title", "speaker", "thread")} for row in corpus]
    given = [graphmem.Observation(**each, occurred_at=row.get("at")) for each, row in zip(options, corpus, strict=True)]
    ids = {row["id"]: result.id for row, result in zip(corpus, client.remember_many(given), strict=True)}
    for row in questions:
        gold = {ids[each] for each in row["gold"]}
        yield Asked(client.namespace, row["question"], gold, gold)


def table(client: graphmem.Client, asked: Asked) -> tuple[np.ndarray, np.ndarray]:
    """Each candidate's signals, and whether it is wanted."""
    with viewing(client._caller.transport.service.store, asked.namespace) as view:
        question = understood(view, asked.text, None, for_graph=False)
        found = gathered(asked.text, question, view, limit=10, spread=bool(question.entities), as_of=None)
        wanted = {record.number for record in view.session.memories.by_ids(asked.leading)}
    signals = {name: strengths for name, strengths in found.signals.items() if name not in ("lead", "successor")}
    rows = [[signals.get(name, {}).get(number, 0.0) for name in WEIGHTS] for number in found.candidates]
    return np.array(rows), np.array([number in wanted for number in found.candidates])


def fitted(tables: list[tuple[np.ndarray, np.ndarray]], free: list[int], start: np.ndarray) -> np.ndarray:
    def with_(values: np.ndarray) -> np.ndarray:
        weights = start.copy()
        weights[free] = values[1:]
        return weights

    def surprise(values: np.ndarray) -> float:
        scored = ((values[0] * rows @ with_(values), wanted) for rows, wanted in tables if wanted.any())
        loss = sum(logsumexp(scores) - logsumexp(scores[wanted]) for scores, wanted in scored)
        return loss + _STIFFNESS * np.sum((with_(values) - start) ** 2)

    return with_(minimize(surprise, [10.0, *start[free]], method="L-BFGS-B").x)


def report(client: graphmem.Client, questions: list[Asked]) -> None:
    hits = [client.with_namespace(each.namespace).recall(each.text).hits for each in questions]
    for depth in (1, 5):
        found = [any(hit.memory.id in q.gold for hit in own[:depth]) for q, own in zip(questions, hits, strict=True)]
        print(f"hit@{depth} {np.mean(found):.3f} on {len(questions)} questions")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="with any, the weights of pages are fitted too")
    args = parser.parse_args()
    start = np.array(list(WEIGHTS.values()))
    free = [n for n, name in enumerate(WEIGHTS) if (name not in _FIXED if args.folders else name in _OF_CHATS)]
    with tempfile.TemporaryDirectory() as folder, graphmem.open(folder) as client:
        held_out = [person for person in people() if person.is_held_out]
        questions = [q for n, each in enumerate(held_out) for q in of_person(client.with_namespace(f"p{n}"), each)]
        questions += [q for n, each in enumerate(args.folders) for q in of_folder(client.with_namespace(f"f{n}"), each)]
        for _ in range(_ROUNDS):
            weights = fitted([table(client, each) for each in questions], free, start)
            WEIGHTS.update(zip(WEIGHTS, np.round(weights, 2).tolist(), strict=True))
        report(client, questions)
    WEIGHTS_FILE.write_text(json.dumps(WEIGHTS, indent=2) + "\n")


if __name__ == "__main__":
    main()
