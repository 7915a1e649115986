"""Extractive summaries: a summary only ever repeats sentences, so it invents nothing."""

import re
from collections import Counter
from collections.abc import Sequence

from graphmem._text.terms import terms_of

_NOT_AN_ABBREVIATION = r"(?<!\b[DM][rs]\.)(?<!\bMrs\.)(?<!\bSt\.)(?<!\bvs\.)(?<!\be\.g\.)(?<!\bi\.e\.)"
_BREAK = re.compile(rf"(?<=[.!?]){_NOT_AN_ABBREVIATION}\s+|\n|(?<=[\u3002\uff01\uff1f])")
_SENTENCE_CHARS = 300
_CANDIDATES = 2_000


def sentences_of(text: str) -> list[str]:
    return [sentence.strip() for sentence in _BREAK.split(text) if sentence.strip()]


def summarise(texts: Sequence[tuple[str | None, str]], limit: int) -> str:
    """From (speaker, text) pairs, pick in order the sentences that cover most of what they talk about."""
    lines = [(who, sentence[:_SENTENCE_CHARS]) for who, text in texts for sentence in sentences_of(text)]
    lines = lines[:: len(lines) // _CANDIDATES + 1]
    terms = [set(terms_of(sentence)) for _, sentence in lines]
    uncovered = Counter(term for each in terms for term in each)
    remaining = set(range(len(lines)))
    chosen: list[int] = []

    def gain(index: int) -> float:
        return float(sum(uncovered[term] for term in terms[index]) / (4 + len(terms[index])) ** 0.5)

    while remaining and len(chosen) < limit:
        best = max(sorted(remaining), key=gain)
        if chosen and not gain(best):
            break
        chosen.append(best)
        remaining.remove(best)
        for term in terms[best]:
            uncovered[term] = 0
    return "\n".join(f"{who}: {sentence}" if who else sentence for who, sentence in (lines[i] for i in sorted(chosen)))
