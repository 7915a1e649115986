"""Scores extraction and the planner on the labelled companies whose folders are named."""

import json
import sys
import tempfile
from pathlib import Path
from statistics import mean
from typing import Any

import graphmem
from graphmem_extractors._keys import name_key

PREDICATES = ("depends_on", "owns", "runs_on", "member_of")


class Company:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.types: dict[str, str] = json.loads((folder / "entity_types.json").read_text("utf-8"))
        self.aliases: dict[str, list[str]] = json.loads((folder / "aliases.json").read_text("utf-8"))
        self._labels = {name_key(each): name for name in self.types for each in [name, *self.aliases.get(name, [])]}

    def rows(self, name: str) -> list[dict[str, Any]]:
        return list(map(json.loads, (self.folder / f"{name}.jsonl").read_text("utf-8").splitlines()))

    def label(self, spelling: str) -> str:
        return self._labels.get(name_key(spelling), spelling)


def from_prose(client: graphmem.Client, company: Company) -> dict[str, float]:
    client.ingest(company.folder / "docs", occurred_at="2026-01-01")
    client.remember_many(
        graphmem.Observation(row["text"], occurred_at=row["at"]) for row in company.rows("observations")
    )
    true = {(row["subject"], row["relation"], row["object"]) for row in company.rows("facts")}
    found = {
        (company.label(f.subject), p, company.label(f.object)) for p in PREDICATES for f in client.facts(predicate=p)
    }
    on_topic = {triple for triple in found if {triple[0], triple[2]} <= company.types.keys()}
    right = len(found & true)
    return {"precision": right / len(on_topic), "recall": right / len(true), "on_topic": len(on_topic) / len(found)}


def from_labels(client: graphmem.Client, company: Company) -> None:
    for number, row in enumerate(company.rows("history")):
        sides = {side: row[side] for side in ("subject", "object")}
        types = {f"{side}_type": company.types[name] for side, name in sides.items()}
        claim = graphmem.Claim(predicate=row["relation"], valid_to=row["valid_to"], **sides, **types)
        client.remember(f"Fact {number}", claims=[claim], occurred_at=row["valid_from"])
    for name, others in company.aliases.items():
        for other in others:
            client.alias(other, of=name)


def answered(client: graphmem.Client, company: Company) -> dict[str, float]:
    outcomes: dict[str, list[bool]] = {"exact": [], "unanswerable": []}
    for row in (row for row in company.rows("questions") if "entities" in row):
        given = {company.label(answer.entity) for answer in client.recall(row["question"]).answers}
        outcomes["exact" if row["entities"] else "unanswerable"].append(given == set(row["entities"]))
    return {name: mean(map(float, each)) for name, each in outcomes.items()}


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        labelled = Company(Path(argument))
        with tempfile.TemporaryDirectory() as store, graphmem.open(store) as memory:
            figures = from_prose(memory, labelled) | answered(memory, labelled)
            from_labels(planned := memory.with_namespace("labels"), labelled)
            figures |= {f"planner {name}": value for name, value in answered(planned, labelled).items()}
        print(labelled.folder.name, ", ".join(f"{name} {value:.2f}" for name, value in figures.items()), flush=True)
