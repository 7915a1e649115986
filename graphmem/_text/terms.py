"""Text to keyword terms. LanceDB's own tokenisers merge C++ with C#, split versions and miss CJK words."""

import re
import unicodedata
from functools import lru_cache

from Stemmer import Stemmer, algorithms

MAX_TERM_CHARS = 100

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\u0e00-\u0e7f"  # with Thai, which has no spaces either
_WORD = rf"(?:[^\W{CJK}]|[\u0900-\u0963\u0966-\u0dff])+"  # Indic vowel signs are not \w
_TOKEN = re.compile(rf"([{CJK}]+)|((?<![\w-])--?(?=[a-zA-Z]))?({_WORD}(?:(?:[-./:@=']|::){_WORD})*)(\+\+|#(?!\w))?")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_PIECE = re.compile(r"[-./:@=_']+")
_CLITIC = re.compile(r"'(?:s|re|ve|ll|d|m)$", re.IGNORECASE)

STOP_WORDS = frozenset(
    """a about after all also am an and any are as at be been before being both but by can could did do does doing
    for from had has have having he her here hers him his how i if in into is it its just me my of on or our out over
    she should so some such than that the their them then there these they this those to too up us very was we were
    what when where which while who whom whose why will with would you your""".split()  # noqa: SIM905
)


def terms_of(text: str) -> list[str]:
    """Stemmed words; identifiers both whole and in parts; CJK as characters and their pairs."""
    terms: list[str] = []
    for word in _normalised(text).split():
        terms += _known_word_terms(word) if len(word) <= MAX_TERM_CHARS else _word_terms(word)
    return terms


def terms_in(text: str, language: str) -> list[str]:
    """As `terms_of`, and then each word's stem in another language, if it has one."""
    terms = terms_of(text)
    if language == "english" or language not in algorithms():
        return terms
    words = re.findall(_WORD, unicodedata.normalize("NFC", text).casefold())
    stems = Stemmer(language, 0).stemWords([word[:MAX_TERM_CHARS] for word in words if len(word) > 2])
    return [*terms, *(f"~{_normalised(stem)}".replace(" ", "") for stem in stems)]


def _word_terms(word: str) -> tuple[str, ...]:
    terms: list[str] = []
    for cjk, dashes, body, suffix in _TOKEN.findall(word):
        if cjk:
            terms += [*cjk, *(cjk[i : i + 2] for i in range(len(cjk) - 1))]
        else:
            terms += _token_terms(dashes, body[:1000], suffix)
    return tuple(terms)


_known_word_terms = lru_cache(maxsize=100_000)(_word_terms)


def _normalised(text: str) -> str:
    if text.isascii():
        return text
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.replace("’", "'")))
    return unicodedata.normalize("NFC", unaccented)


def _token_terms(dashes: str, body: str, suffix: str) -> tuple[str, ...]:
    if body.casefold().endswith("n't"):
        return ("not",)  # what is left of "isn't" or "can't" is a stop word
    body = _CLITIC.sub("", body) or body
    pieces = [piece for piece in _PIECE.split(body) if piece]
    parts = [part for piece in pieces for part in (_PART.findall(piece) if piece.isascii() else [piece])]
    if suffix:
        return (f"{body}{suffix}".casefold()[:MAX_TERM_CHARS], *map(_stem, parts[:-1]))
    words = [_stem(part) for part in parts if part.casefold() not in STOP_WORDS]
    whole = [dashes + body] if dashes else []
    if len(parts) > 1:
        whole += dict.fromkeys([body, *(piece for piece in pieces if piece not in parts)])
    return (*(term.casefold()[:MAX_TERM_CHARS] for term in whole), *words)


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    # A stemmer holds state, so threads cannot share one.
    stem: str = Stemmer("english", 0).stemWord(word.casefold()[:MAX_TERM_CHARS])
    return stem
