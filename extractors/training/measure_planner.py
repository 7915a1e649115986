"""Measures a scorer on the domains that `train_planner.py --hold-out` leaves out, through the real planner."""

import argparse
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

import labels
from questions import NAME, Domain, Question, Step, is_held_out, load

from graphmem._models.bases import word_embeddings
from graphmem._models.planner import MODEL_FILE
from graphmem._planning.choices import all_choices
from graphmem._planning.deciding import understand
from graphmem._planning.encoding import BASE_MODEL, BASE_REVISION
from graphmem._planning.scoring import Scorer
from graphmem.types import PathQuery
from graphmem_extractors._records import Referent
from graphmem_extractors._vocabulary import OUTAGE, Vocabulary

_NOW = datetime(2026, 12, 1, tzinfo=UTC)


class Names(dict[str, Sequence[Referent]]):
    def find(self, phrases: Sequence[str]) -> Mapping[str, Sequence[Referent]]:
        return {phrase: self[phrase] for phrase in phrases if phrase in self}


def outcome(question: Question, domain: Domain, scorer: Scorer) -> str:
    numbers = count()
    text = NAME.sub(lambda _: f"name-{next(numbers)}", question.text).replace("{", "").replace("}", "")
    names = Names(
        {f"name-{n}": [Referent(str(n), f"name-{n}", kind)] for n, kind in enumerate(NAME.findall(question.text))}
    )
    shapes = {row: 1 for row in domain.schema if not (domain.is_built_in and row[1] == "needs")}
    query = understand(text, names, all_choices(shapes, Vocabulary()), lambda: scorer, Vocabulary(), _NOW).query
    if question.asks == "none":
        return "answered, and should not have" if query else "rightly left to search"
    return "left to search" if query is None else "right" if _is_right(query, question, domain) else "wrong"


def _is_right(query: PathQuery, question: Question, domain: Domain) -> bool:
    if question.asks == "connect" or question.listed:
        return query.type == question.listed and bool(query.lacking) == bool(question.listed and question.routes)
    wanted = {
        (
            f"name-{name}",
            *(
                (
                    _predicates(s) if domain.is_built_in else (s.predicate,),
                    s.direction == "<",
                    s.repeated and not query.targets,
                )
                for s in steps
            ),
        )
        for name, steps in question.routes.items()
    }
    return wanted == {
        (
            route.start[0],
            *((tuple(s.predicates), s.direction == "in", s.repeat and not query.targets) for s in route.steps),
        )
        for route in query.routes
    }


def _predicates(step: Step) -> tuple[str, ...]:
    if step.predicate != "needs":
        return (step.predicate,)
    return OUTAGE if step.direction == "<" or step.type == "host" else OUTAGE[:1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, nargs="?", default=MODEL_FILE)
    scorer = Scorer(parser.parse_args().model, word_embeddings(BASE_MODEL, BASE_REVISION), 1)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for domain in map(load, filter(is_held_out, sorted(labels.HERE.glob("questions/*.txt")))):
        counts["built-in" if domain.is_built_in else "own"].update(outcome(q, domain, scorer) for q in domain.questions)
    for kind, counted in counts.items():
        print(f"{kind} predicates: {dict(sorted(counted.items()))}")


if __name__ == "__main__":
    main()
