"""Other names that a sentence or a heading declares: "also known as", initials in brackets, a renaming."""

import re
from collections.abc import Iterator

from graphmem_extractors._lexicon import grammar, kinds
from graphmem_extractors._lexicon.relations import ALIAS_CUES
from graphmem_extractors._names.spelling import abbreviates
from graphmem_extractors._text.outline import Part, Token

_QUOTED = r"[\"“'‘`](?P<quoted>\w[\w .-]{0,40}?)[,.]?[\"”'’`]"
_UNQUOTED = r"(?P<bare>\w[\w-]{0,60}(?: [A-Z][\w-]{0,30}){0,3})"
_CUED = re.compile(rf"\b(?i:{ALIAS_CUES})[\s:,*_]{{1,6}}(?:just |simply )?(?:the )?(?:{_QUOTED}|{_UNQUOTED})")
_NICKNAMED = re.compile(rf"\b(?i:{ALIAS_CUES}) the (?P<words>[a-z-]+(?: [a-z-]+){{1,2}})[,.;)]")
_BRACKETED = re.compile(rf"\((?:or )?(?:just |simply )?(?:the )?{_QUOTED}")
_FOR_SHORT = re.compile(r"[(,] ?(?:or )?[\"“`]?(?P<quoted>[\w-]{1,40})[\"”`]? for short")
_RENAMED = re.compile(r"(?i)\b(?:(?:was|been|is) renamed|is now (?:called|named)|renamed \S{1,80} to)\b")
_AFTER_ABBREVIATION = (",", "in", "to", "on", "for", "if", "from")
_ADJACENT = 12  # characters between a name and a cue, such as "** (also "
_LONGEST_SENTENCE = 1_000

Alias = tuple[str, str]


def aliases(text: str, start: int, parts: list[Part], topic: str) -> Iterator[Alias]:
    """Yield each (alias, name). `start` is where `text` begins in the passage."""
    text = text[:_LONGEST_SENTENCE]
    tokens = (token.but(start=token.start - start) for part in parts if not part.aside for token in part.tokens)
    names = [token for token in tokens if token.shape and not _is_product(token.text)]
    yield from _cued(text, names, topic)
    yield from _renamed(text, names)
    yield from _abbreviated(parts)


def nicknames(text: str, start: int, parts: list[Part]) -> Iterator[tuple[list[Token], str]]:
    """As in "Atlas, otherwise known as the stock screen": plain words, so only a short form and no alias."""
    for found in _NICKNAMED.finditer(text[:_LONGEST_SENTENCE]):
        before = [t for part in parts for t in part.tokens if t.shape and t.start < start + found.start()]
        if before:
            yield [Token(word, 0) for word in found["words"].split()], max(before, key=lambda t: t.start).text


def _cued(text: str, names: list[Token], topic: str) -> Iterator[Alias]:
    for pattern in (_CUED, _BRACKETED, _FOR_SHORT):
        for found in pattern.finditer(text):
            alias = found["quoted"] or found["bare"]
            before = [name for name in names if name.start < found.start()]
            adjacent = bool(before) and found.start() - before[-1].start - len(before[-1].text) < _ADJACENT
            is_plain = not found["quoted"] and alias.islower() and alias.isalpha()
            runs_on = is_plain and text[found.end() : found.end() + 1] not in ("", ",", ".", ")", ";")
            if (adjacent or (pattern is _CUED and not runs_on)) and _may_be_alias(alias, found[0], is_plain=is_plain):
                name = before[-1 if adjacent else 0].text if before else topic
                # Initials that do not fit the name are some other name's, which `short_forms` will find.
                if adjacent or not alias.isupper() or abbreviates(alias, name):
                    yield alias, name


def _may_be_alias(alias: str, said: str, *, is_plain: bool) -> bool:
    word = alias.lower()
    if word in grammar.FUNCTION_WORDS or word in kinds.GENERIC_NOUNS or _is_product(word):
        return False
    if re.match(r"calls? (?:it|them|us|this)", said):  # also how one service uses another
        return not is_plain and (said[-1] in "\"”'’" or alias[0].isupper())
    return not (is_plain and said.lower().startswith("formerly"))  # "formerly owned by"


def _renamed(text: str, names: list[Token]) -> Iterator[Alias]:
    if found := _RENAMED.search(text):
        old = [name for name in names if name.start < found.end()]
        new = [name for name in names if name.start >= found.end()]
        if old and new:
            yield old[-1].text, new[0].text


def _abbreviated(parts: list[Part]) -> Iterator[Alias]:
    for part in parts:
        tokens = part.tokens[1:] if part.tokens[0].word == "short" and part.tokens[1:] else part.tokens
        is_nickname = len(tokens) == 1 and "-" in part.after and tokens[0].text.islower() and not tokens[0].shape
        if is_nickname and abbreviates(tokens[0].text, part.after) and not _is_product(tokens[0].text):
            yield tokens[0].text, part.after
        if part.after and tokens[0].shape and (len(tokens) == 1 or tokens[1].word in _AFTER_ABBREVIATION):
            for short, long in ((tokens[0].text, part.after), (part.after, tokens[0].text)):
                is_initials = sum(char.isupper() for char in short) > 1 and " " not in short
                is_spelt_out = short == "".join(word[0] for word in long.split()) and len(short) > 2
                if is_initials and (is_spelt_out or not _is_product(short)) and abbreviates(short, long):
                    yield short, long


def _is_product(text: str) -> bool:
    return text.lower() in kinds.TOOLS or text.lower() in kinds.ENGINES
