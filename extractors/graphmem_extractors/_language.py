"""Tells text that the readers can read. They know English, and could take another language's no for a yes."""

import re
from collections.abc import Callable
from itertools import pairwise

_WORD = re.compile(r"(?<![\w./:@`-])[^\W\d_]+(?![\w/:@`-]|\.\w)")
_ONLY_ENGLISH = frozenset(
    """the and with from that this these those are were has have had its it's they them their you your our my not
    which when what where how why for into been would should could about after before now i'm""".split()  # noqa: SIM905
)
_LEAD = 6.0  # of another language over English, in log odds
_READ_CHARS = 600


def is_english(text: str, is_a_word: Callable[[str], bool]) -> bool:
    """Names say nothing of the language. The classifier takes a second to load, so plain cases never reach it."""
    found = _WORD.findall(text[:_READ_CHARS])
    words = [word.lower() for at, word in enumerate(found) if not (at and word[0].isupper())]
    letters = "".join(words)
    if 2 * sum(char < "\u0250" for char in letters) < len(letters):
        return False
    signs = sum(word in _ONLY_ENGLISH for word in words)
    signs += sum(first == "I" and is_a_word(second) for first, second in pairwise(found))
    if 8 * signs >= len(words) or all(map(is_a_word, words)):
        return True
    import py3langid

    scores = dict(py3langid.rank(" ".join(words)))
    return bool(max(scores.values()) - scores["en"] < _LEAD + len(words) / 2)
