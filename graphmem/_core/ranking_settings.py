"""The `[ranking]` settings. docs/retrieval.md describes them."""

from dataclasses import dataclass
from typing import Annotated


@dataclass(frozen=True)
class RankingSettings:
    # Both are shares of a memory's own relevance, so they order close matches and cannot lift a poor one.
    recency: Annotated[float, 0] = 0.05  # gained by a memory seen today
    importance: Annotated[float, 0] = 0.1  # gained at importance 1, and lost at 0
    half_life_days: Annotated[float, 1] = 30.0
    diversity: Annotated[float, 0] = 1.0  # scales what repeats and further chunks of a page lose; 0 keeps them all
    reranker: str | None = None  # a sentence-transformers cross-encoder
    reranker_revision: str | None = None  # None: the one that the store first used
    rerank_depth: Annotated[int, 1] = 20
