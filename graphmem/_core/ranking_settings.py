"""The `[ranking]` settings."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RankingSettings:
    pass
