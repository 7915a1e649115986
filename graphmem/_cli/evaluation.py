"""`graphmem eval`: scores a user's own questions against their store, for each strategy side by side."""

import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median
from typing import Any

from graphmem._cli.command import Commands, Invocation
from graphmem._cli.output import say
from graphmem._client.client import Client
from graphmem._documents.decoding import decode_text
from graphmem._documents.parsed import UnreadableFileError
from graphmem.errors import InvalidArgumentError, NotFoundError
from graphmem.types import Hit
from graphmem_extractors._keys import name_key

_STRATEGIES = ("auto", "graph", "semantic", "hybrid")
_EXPECTATIONS = ("entities", "evidence", "sources", "ids")


@dataclass(frozen=True)
class _Case:
    question: str
    as_of: str | None
    entities: list[str] | None  # the whole answer
    passages: list[tuple[str, str]]  # what the hits must hold: (field, value)


@dataclass(frozen=True)
class _Score:
    strategy: str
    exact: float | None  # share of entity questions answered with exactly the right set
    recall: float | None  # mean share of a question's passages among the hits
    mrr: float | None  # mean reciprocal rank of the first right hit
    median_ms: float
    missed: list[str]


def register(commands: Commands) -> None:
    parser = commands.add("eval", evaluate)
    parser.add_argument("file", type=Path, metavar="QUESTIONS.jsonl", help="docs/cli.md gives the format")
    parser.add_argument("--limit", type=int, default=5, metavar="K", help="how many hits count (default: 5)")
    parser.add_argument("--misses", action="store_true", help="list the questions that each strategy got wrong")


def evaluate(call: Invocation) -> None:
    """Score your own questions with each strategy."""
    cases, limit = list(_read_cases(call.arguments.file)), call.arguments.limit
    if not cases:
        raise InvalidArgumentError(f"{call.arguments.file} holds no questions. Write one JSON object a line.")
    scores = [_score(call.client, cases, strategy, limit) for strategy in _STRATEGIES]
    call.show(scores, lambda scores: _draw(scores, limit, with_misses=call.arguments.misses))


def _read_cases(path: Path) -> Iterator[_Case]:
    try:
        text = decode_text(path.read_bytes())
    except OSError as error:
        raise NotFoundError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except UnreadableFileError as error:
        raise InvalidArgumentError(f"{path}: {error}.") from None
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                yield _to_case(json.loads(line))
        except ValueError as error:
            problem = "it is not one JSON object" if isinstance(error, json.JSONDecodeError) else error
            raise InvalidArgumentError(f"{path}, line {number}: {problem}. Correct it.") from None


def _to_case(row: Any) -> _Case:
    if not isinstance(row, dict) or not isinstance(row.get("question"), str) or not row["question"].strip():
        raise ValueError('it needs a "question"')
    expected = {name: [row[name]] if isinstance(row[name], str) else row[name] for name in _EXPECTATIONS if name in row}
    for name, values in expected.items():
        if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
            raise ValueError(f'"{name}" must be a list of strings')
    entities = expected.pop("entities", None)
    passages = [(name, value) for name, values in expected.items() for value in values]
    if entities is None and not passages:
        raise ValueError(f"it needs one of {', '.join(_EXPECTATIONS)}")
    return _Case(row["question"], row.get("as_of"), entities, passages)


def _score(client: Client, cases: Sequence[_Case], strategy: str, limit: int) -> _Score:
    exact, recall, reciprocal, seconds, missed = [], [], [], [], []
    for case in cases:
        started = time.perf_counter()
        result = client.recall(case.question, strategy=strategy, limit=limit, as_of=case.as_of)
        seconds.append(time.perf_counter() - started)
        if case.entities is not None:
            expected = {_canonical(client, name) for name in case.entities}
            exact.append(float({name_key(answer.entity) for answer in result.answers} == expected))
        if case.passages:
            ranks = [_rank(result.hits, *passage) for passage in case.passages]
            recall.append(mean(float(rank is not None) for rank in ranks))
            reciprocal.append(max(1 / rank if rank else 0.0 for rank in ranks))
        if (case.entities is not None and not exact[-1]) or (case.passages and recall[-1] < 1):
            missed.append(case.question)
    means = [round(mean(values), 3) if values else None for values in (exact, recall, reciprocal)]
    return _Score(strategy, means[0], means[1], means[2], round(1000 * median(seconds), 1), missed)


def _canonical(client: Client, name: str) -> str:
    key = name_key(name)
    found = next((each for each in client.entities(name) if key in map(name_key, (each.name, *each.aliases))), None)
    return name_key(found.name) if found else key


def _rank(hits: Sequence[Hit], field: str, value: str) -> int | None:
    def matches(hit: Hit) -> bool:
        if field == "evidence":
            return " ".join(value.split()) in " ".join(hit.memory.text.split())
        return hit.memory.id == value if field == "ids" else f"/{hit.memory.source}".endswith(f"/{value}")

    return next((rank for rank, hit in enumerate(hits, 1) if matches(hit)), None)


def _draw(scores: list[_Score], limit: int, *, with_misses: bool) -> None:
    say(f"{'strategy':<10}{'exact':>8}{f'recall@{limit}':>12}{'MRR':>8}{'median ms':>12}", "bold")
    for score in scores:
        exact, recall, mrr = (
            "-" if value is None else f"{value:.2f}" for value in (score.exact, score.recall, score.mrr)
        )
        say(f"{score.strategy:<10}{exact:>8}{recall:>12}{mrr:>8}{score.median_ms:>12.1f}")
    for score in scores if with_misses else ():
        for question in score.missed:
            say(f"{score.strategy} missed: {question}")
