"""A heuristic for text that addresses the model."""

import re

_OVERRIDE = re.compile(r"\b(?:ignore|disregard) (?:\w+ ){0,3}(?:instructions|prompts?)\b", re.IGNORECASE)


def injection_reason(text: str) -> str | None:
    return "it tells the model to drop its instructions" if _OVERRIDE.search(text) else None
