"""The normalised form that decides whether two spellings are one name."""

import re
import unicodedata
from functools import lru_cache

_FRAME = re.compile(r"^(?:the\s+)?(?:team[\s_-]+(?=\w))?|(?<=\w)[\s_-]+team$")
_BETWEEN_DIGITS = re.compile(r"(?<=\d)[\W_]+(?=\d)")


@lru_cache(2**14)
def name_key(spelling: str) -> str:
    """`The Geo Cache`, `geo-cache` and `GeoCache` share a key; `C++` and `C#`, or `db-1-2` and `db-12`, do not."""
    text = unicodedata.normalize("NFKC", spelling).casefold().strip()
    text = _FRAME.sub("", text) or text
    text = text.replace(" and ", " ")  # "Risk and Fraud" is "Risk & Fraud"
    text = _BETWEEN_DIGITS.sub("\0", text)
    text = re.sub(r"(?<=[\w+])\+(?![a-z0-9])", "plus", re.sub(r"(?<=\w)#(?!\w)", "sharp", text))
    kept = "".join("." if char == "\0" else char for char in _unaccented(text) if char == "\0" or _is_wordlike(char))
    return kept or "".join(spelling.replace("#", "").replace("*", "").split())


def _unaccented(text: str) -> str:
    # Only Latin accents go: in other scripts a combining mark tells words apart.
    return text if text.isascii() else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


def _is_wordlike(char: str) -> bool:
    return char.isalnum() or unicodedata.category(char).startswith("M")
