"""Splits a question into tokens, and looks up the runs of them that may be names."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from graphmem._core.graph import Directory
from graphmem._read.planner._lexicon import Lexicon
from graphmem._read.planner._terms import Tag
from graphmem_extractors._records import Referent

_TOKEN = re.compile(
    r"""\w+(?=n't\b) | n't\b | (?<=[\w`"])'(?:s|d|ll|re|ve|m)\b | (?<=s)'(?!\w) | and/or
    | \w+(?:(?:[-.&@]|::?(?=\w))\w+)*(?:\+\+|\#)? | [.?!;:,()&/\n—–] | (?<=\s)[-=]+>?(?=\s)""",
    re.VERBOSE | re.IGNORECASE,
)
_IDENTIFIER = re.compile(r"\w[-_.:@]\w|[a-z][A-Z]|[^\W\d]\d|\d[^\W\d]")
_LONGEST_NAME = 6  # tokens
_GRAMMAR_TAGS = frozenset(
    {Tag.ASK, Tag.ARTICLE, Tag.AUXILIARY, Tag.PREPOSITION, Tag.PRONOUN, Tag.SPEAKER, Tag.RELATIVE, Tag.AND, Tag.IF}
    | {Tag.HOW, Tag.NOT}
)


class Token(NamedTuple):
    text: str
    lower: str
    begin: int
    end: int
    opens: bool  # first in its sentence, where a capital says nothing

    @property
    def is_word(self) -> bool:
        return self.text[0].isalnum() or self.text[0] == "_"

    @property
    def is_identifier(self) -> bool:
        return _IDENTIFIER.search(self.text) is not None

    @property
    def is_capitalised(self) -> bool:
        return self.text[0].isupper() and not self.opens and self.text != "I"


class NameMatch(NamedTuple):
    length: int  # in tokens
    entities: tuple[Referent, ...]


def tokenise(text: str) -> list[Token]:
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        opens = not tokens or tokens[-1].text in ".?!:\n"
        tokens.append(Token(match[0], match[0].lower(), match.start(), match.end(), opens))
    return tokens


def find_names(text: str, tokens: Sequence[Token], directory: Directory, lexicon: Lexicon) -> dict[int, NameMatch]:
    """The longest known name that starts at each token."""
    spans = {(i, j): text[tokens[i].begin : tokens[j].end] for i, j in _candidates(tokens, lexicon)}
    known = directory.find(set(spans.values())) if spans else {}
    found = {}
    for (i, j), phrase in spans.items():
        entities = tuple(known.get(phrase, ()))
        if j > i and "team" in (tokens[i].lower, tokens[j].lower):
            # Keys ignore the word "team", but "the team Sam leads" and "the checkout-api team" need it kept.
            entities = tuple(e for e in entities if e.type == "team" or "team" in e.name.lower().split())
        if entities:
            found[i] = NameMatch(j - i + 1, entities)
    return found


def _candidates(tokens: Sequence[Token], lexicon: Lexicon) -> Iterator[tuple[int, int]]:
    bounds = [token.is_word and (token.is_capitalised or not _is_grammar(token, lexicon)) for token in tokens]
    for i, first in enumerate(tokens):
        # "Will Okafor" and "On Ramp" may open a sentence.
        opens_name = first.opens and first.lower != "the" and i + 1 < len(tokens) and tokens[i + 1].is_capitalised
        if not (bounds[i] or (opens_name and first.is_word)):
            continue
        for j in range(i, min(i + _LONGEST_NAME, len(tokens))):
            if not tokens[j].is_word and tokens[j].lower not in ("&", "/", "'s") and not _ends_title(tokens, j):
                break
            if bounds[j]:
                yield i, j


def _ends_title(tokens: Sequence[Token], index: int) -> bool:
    """The full stop of "Dr." or of an initial."""
    return tokens[index].text == "." and len(tokens[index - 1].text) <= 2 and tokens[index - 1].text.istitle()


def _is_grammar(token: Token, lexicon: Lexicon) -> bool:
    terms = lexicon.get((token.lower,))
    return terms is not None and terms[0].tag in _GRAMMAR_TAGS
