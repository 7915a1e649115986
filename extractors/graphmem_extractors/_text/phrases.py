"""Noun phrases and their prepositions, found from tags and word order alone."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from graphmem_extractors._lexicon import grammar
from graphmem_extractors._lexicon.kinds import TYPE_NOUNS
from graphmem_extractors._lexicon.tables import words
from graphmem_extractors._text.outline import Token

_TIME_WORDS = grammar.CALENDAR - {"may", "sat", "sun"} | words("today yesterday tomorrow tonight overnight")
_NUMERIC_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?\.\d\d?\.\d{4}")
_TIME_UNITS = words("week month year quarter night morning afternoon evening weekend sprint")
_MAY_BE_TIME = _TIME_WORDS | _TIME_UNITS | words("last next this")
_MODIFIER_TAGS = words("DT PDT PRP$ WP$ JJ JJR JJS POS")
_PRONOUN_TAGS = words("PRP WDT WP EX")
_COMPOUND_PREPOSITIONS = {
    "out of": "from",
    "off of": "off",
    "instead of": "instead",
    "rather than": "instead",
    "place of": "instead",
    "opposed to": "instead",
    "front of": "front",
    "top of": "on",
    "way of": "via",
    "means of": "via",
    "favour of": "to",
    "favor of": "to",
    "behalf of": "for",
    "because of": "because",
    "due to": "because",
    "next to": "beside",
    "similar to": "like",
    "apart from": "except",
    "separate from": "unlike",
    "different from": "unlike",
    "independent of": "unlike",
    "independently of": "unlike",
    "along with": "and",
    "together with": "and",
    "well as": "and",
    "such as": ":",
}
_JOINERS = words(", and or plus & / nor both either also then namely mainly mostly")
_DASHES = words(": - – — -- including")


@dataclass(eq=False)
class Phrase:
    tokens: list[Token]
    start: int
    prep: str = ""  # "instead" also stands for "not" and "rather than"
    link: str = ""  # how it follows `before`: "and", "comma", "colon", "prep", or not at all
    before: "Phrase | None" = field(default=None, repr=False)

    @property
    def end(self) -> int:
        return self.start + len(self.tokens)

    @property
    def head(self) -> Token:
        return self.tokens[-1]

    @property
    def noun(self) -> str:
        return self.head.lemma

    @property
    def determiner(self) -> str:
        word = self.tokens[0].word
        return word if word in grammar.DETERMINERS or word == "both" else ""

    @property
    def text(self) -> str:
        return " ".join(token.text for token in self.tokens).replace(" 's", "'s")

    @property
    def first(self) -> "Phrase":
        """The first of the list that this phrase is in."""
        phrase = self
        while phrase.before and phrase.link in ("and", "comma", "colon"):
            phrase = phrase.before
        return phrase


def find_phrases(tokens: list[Token]) -> list[Phrase]:
    phrases: list[Phrase] = []
    at = 0
    while at < len(tokens):
        end = at
        while end < len(tokens) and _belongs(tokens, end) and not (end > at and _breaks(tokens[end - 1], tokens[end])):
            end += 1
        if end > at:
            phrase = Phrase(tokens[at:end], at)
            _attach(phrase, phrases[-1] if phrases else None, tokens)
            phrases.append(phrase)
        at = max(end, at + 1)
    _align_pairs(phrases)
    return phrases


def _align_pairs(phrases: list[Phrase]) -> None:
    """In "needs A for the checking of users and B for the rest", B stands as A does, whatever comes between."""
    for at, (phrase, following) in enumerate(pairwise(phrases)):
        if not (phrase.head.shape and phrase.link in ("and", "comma") and following.link == "prep" and phrase.before):
            continue
        back = at - 1
        while back and phrases[back].link and not phrases[back].head.shape:
            back -= 1
        if phrases[back].head.shape and back < at - 1 and phrases[back + 1].prep == following.prep:
            phrase.prep, phrase.before = phrases[back].prep, phrases[back]


def _belongs(tokens: list[Token], at: int) -> bool:
    token = tokens[at]
    following = tokens[at + 1].word if at + 1 < len(tokens) else ""
    if f"{token.word} {following}" in _COMPOUND_PREPOSITIONS:
        return False
    if is_time(tokens, at):
        return False
    if token.tag in ("VBN", "VBG"):
        return is_modifier(tokens, at)
    if token.word in ("both", "all", "each", "itself") and at and _floats(tokens, at):
        return False
    if token.word == "no" and following == "longer":
        return False
    if token.tag.startswith("RB") and at and tokens[at - 1].word in ("a", "an", "the", "our"):  # "a much older system"
        return True
    return _is_nominal(token) or token.tag in _MODIFIER_TAGS or token.tag in _PRONOUN_TAGS


def _floats(tokens: list[Token], at: int) -> bool:
    """Whether "both" or "all" belongs to the subject before it: "they both run", "A and B are both in"."""
    return tokens[at - 1].tag.startswith(("NN", "PRP")) or tokens[at - 1].word in ("are", "were")


def is_time(tokens: list[Token], at: int) -> bool:
    """Whether the word is part of "yesterday", "last week" or "this morning"."""
    word = tokens[at].word
    if word not in _MAY_BE_TIME and not word[:1].isdigit():
        return False
    following = tokens[at + 1].word if at + 1 < len(tokens) else ""
    if word in ("last", "next", "this"):
        return following in _TIME_UNITS or following in _TIME_WORDS
    if word[:1].isdigit():
        beside = {following, tokens[at - 1].word if at else ""}
        return bool(_NUMERIC_DATE.fullmatch(word) or beside & grammar.CALENDAR)
    return word in _TIME_WORDS or (word in _TIME_UNITS and at > 0 and is_time(tokens, at - 1))


def is_modifier(tokens: list[Token], at: int) -> bool:
    """Whether a participle stands inside a noun phrase, as in "the shared cache"."""
    if at + 1 == len(tokens):
        return False
    after_determiner = at > 0 and tokens[at - 1].word in ("a", "an", "the", "its", "our")
    before_noun = not tokens[at + 1].shape and tokens[at + 1].tag.startswith("NN")
    return after_determiner or (tokens[at].dep in ("amod", "compound") and before_noun)


def _is_nominal(token: Token) -> bool:
    return token.tag.startswith("NN") or token.tag in ("CD", "FW", "ADD")


def _breaks(left: Token, right: Token) -> bool:
    if left.tag in _PRONOUN_TAGS or right.tag in _PRONOUN_TAGS:
        return True
    if not _is_nominal(left):
        return left.word == "that" and bool(right.shape)
    if (
        right.tag in ("DT", "PRP$", "WP$")
        or (left.shape and right.tag == "CD")
        or (right.shape and left.tag == "CD" and (len(left.text) > 3 or right.dep.startswith("nsubj")))
    ):
        return True
    is_argument = left.dep in ("pobj", "dobj", "nsubj", "conj", "attr") and right.tag != "POS"
    if (
        left.shape
        and not right.shape
        and (right.word in grammar.FUNCTION_WORDS or (is_argument and right.lemma not in TYPE_NOUNS))
    ):
        return True
    if left.shape and right.tag.startswith("JJ"):
        return right.dep not in ("amod", "compound", "nmod")
    starts_clause = right.dep.startswith("nsubj") and left.dep not in ("compound", "amod", "nmod", "nummod")
    return bool(right.shape) and starts_clause and left.word not in TYPE_NOUNS


def _attach(phrase: Phrase, before: Phrase | None, tokens: list[Token]) -> None:
    gap = tokens[before.end if before else 0 : phrase.start]
    said = [token.word for token in gap if not token.tag.startswith("RB") or token.word in _KEPT_ADVERBS]
    prep = _COMPOUND_PREPOSITIONS.get(" ".join(token.word for token in gap[-2:]), "")
    said = said[:-1] if len(said) > 1 and said[-1] in ("both", "either") else said
    if not prep and said and said[-1] in grammar.PREPOSITIONS:
        prep = said[-1]
    adjacent = before is not None and not any(token.tag.startswith(("VB", "MD")) for token in gap)
    if adjacent and (
        {"not", "never", "longer"} & set(said) or "rather than" in " ".join(said) or "instead of" in " ".join(said)
    ):
        prep = "instead"
    elif adjacent and [token.word for token in gap] in ([",", "only"], [",", "just"]):  # "does not use A, only B"
        prep = "only"
    if before and adjacent:
        phrase.before = before
        if prep in ("and", ":"):
            phrase.link, prep = "and" if prep == "and" else "colon", before.prep
        elif prep:
            phrase.link = "prep" if said[:1] and said[0] not in _JOINERS else "and" if prep == before.prep else ""
        elif said and set(said) <= _JOINERS | _DASHES:
            phrase.link = "colon" if set(said) & _DASHES else "comma" if said == [","] else "and"
            prep = before.before.prep if before.before and _interrupts(before, phrase, said) else before.prep
    phrase.prep = "" if prep in ("and", ":") else prep


def _interrupts(before: Phrase, phrase: Phrase, between: list[str]) -> bool:
    """In "reads A and, for speed, B" and "uses A for speed and B for safety", B goes with A."""
    if not before.prep or before.head.shape:
        return False
    is_purpose = before.prep in ("for", "as") and before.link == "prep" and bool(phrase.head.shape) and "and" in between
    return (between == [","] and not before.link) or (is_purpose and bool(before.before and before.before.head.shape))


_KEPT_ADVERBS = grammar.PREPOSITIONS | words("not never longer rather instead")
