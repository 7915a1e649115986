"""How likely a claim of the local reader is to be right.

The model's own score says little, as it trusts whatever names it is given. The weights are those of a logistic
regression on organisations that it was not trained on, rounded: docs/graph-quality.md has the method.
"""

import math
from typing import NamedTuple

FACT_FROM, LEAD_FROM = 0.6, 0.2


class Signs(NamedTuple):
    relation: float  # the log of the model's odds
    weaker_name: float  # the lower standing of its two names in the namespace
    weaker_mention: float  # the log of the lower odds that this sentence gives them
    is_note: float  # a note is mostly written to state something, and a page to explain
    is_misfit: float  # a type is wrong for the predicate


_WEIGHTS, _BIAS = Signs(0.3, 0.4, 0.1, 1.5, -2.0), -3.5


def confidence(signs: Signs) -> float:
    odds = math.exp(_BIAS + sum(weight * sign for weight, sign in zip(_WEIGHTS, signs, strict=True)))
    return round(odds / (1 + odds), 3)


def log_odds(chance: float) -> float:
    chance = min(max(chance, 0.05), 0.9995)
    return math.log(chance / (1 - chance))
