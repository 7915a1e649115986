"""The texts that every contender is given. Only the standard library is used, as mem0 has another environment."""

import json
import random
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

Passage = tuple[str, str]  # title and text

_SENTENCES = 100
_SENTENCE = re.compile(r"[A-Z][^.!?]{50,160}[a-z]{3}\.(?= |$)")
_LATER_SHARE = 5  # one more passage for every five is ingested while questions are asked


@dataclass(frozen=True)
class Workload:
    passages: list[Passage]
    later_passages: list[Passage]
    sentences: list[str]
    questions: list[str]

    @classmethod
    def sampled(cls, folders: list[Path], size: int) -> Self:
        passages = _shuffled({(row.get("title") or "", row["text"]) for row in _rows(folders, "corpus.jsonl")})
        questions = _shuffled({row["question"] for row in _rows(folders, "questions.jsonl")})
        needed = size + size // _LATER_SHARE
        sentences = _shuffled({found[0] for _, text in passages[size:] if (found := _SENTENCE.match(text))})
        if len(passages) < needed or len(questions) < 20 or len(sentences) < 2:
            raise SystemExit(
                f"Found {len(passages)} passages and {len(questions)} questions, and need {needed} and 20. Name more "
                "folders that hold corpus.jsonl and questions.jsonl, or lower --passages."
            )
        return cls(passages[:size], passages[size:needed], sentences[:_SENTENCES], questions)

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / "workload.json").read_text("utf-8")))

    def write(self, folder: Path) -> None:
        (folder / "workload.json").write_text(json.dumps(asdict(self)), "utf-8")


def _rows(folders: list[Path], name: str) -> list[dict[str, Any]]:
    files = [file for folder in folders for file in folder.rglob(name)]
    return [json.loads(line) for file in files for line in file.read_text("utf-8-sig").split("\n") if line.strip()]


def _shuffled(items: set[Any]) -> list[Any]:
    return random.Random(1).sample(sorted(items), len(items))
