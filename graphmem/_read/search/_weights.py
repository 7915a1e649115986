"""How much each signal counts. A score is the sum of each signal's strength times its weight."""

import json
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

Strengths = Mapping[int, float]  # by memory number, about 0 to 1; a memory left out has none
Signals = dict[str, Strengths]

# docs/retrieval.md says what each signal is, and `extractors/training/fit_ranking.py` writes the file.
WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHTS: dict[str, float] = json.loads(WEIGHTS_FILE.read_bytes())


def weighted(signals: Signals, number: int) -> dict[str, float]:
    """The parts of a memory's score."""
    return {name: WEIGHTS[name] * strengths[number] for name, strengths in signals.items() if number in strengths}


def totals(signals: Signals) -> dict[int, float]:
    scores: dict[int, float] = defaultdict(float)
    for name, strengths in signals.items():
        weight = WEIGHTS[name]
        for number, strength in strengths.items():
            scores[number] += weight * strength
    return scores


def best_first(scores: Strengths, count: int | None = None) -> list[int]:
    return sorted(scores, key=lambda number: (-scores[number], number))[:count]
