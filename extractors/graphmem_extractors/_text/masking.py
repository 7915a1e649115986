"""What the parser is shown of a sentence, and whether it is shown it at all."""

import re
from collections.abc import Callable, Container

from graphmem_extractors._keys import name_key
from graphmem_extractors._lexicon import grammar, kinds
from graphmem_extractors._lexicon.relations import (
    ALL_VERBS,
    OWNING_WORDS,
    PERFORMING,
    ROLES,
    SENDING,
    SERVING,
    SURE_USING,
    USING,
)
from graphmem_extractors._text.dictionary import Dictionary
from graphmem_extractors._text.outline import Token
from graphmem_extractors._text.tokens import is_verb_form, unglued

# The parser learnt from news text, where these are always plain proper nouns.
_STAND_INS = ("Boeing", "Toyota", "Microsoft", "Sony", "Intel")
_BEFORE_VERB = frozenset({"now", "also", "still", "only", "then", "never", "just", "always", "longer", "directly"})
_AFTER_IS = frozenset(
    {
        "now",
        "been",
        "no",
        "not",
        "on",
        "in",
        "off",
        "back",
        "a",
        "an",
        "the",
        "our",
        "all",
        "over",
        "at",
        "with",
        "gone",
        "100",
    }
)
_BEFORE_POSSESSIVE = frozenset({"is", "are", "'s", "be", "become", "becomes", "became", "remains", "stays", "now"})
_AFTER_NOUN = frozenset({"are", "were", "have", "is", "of", "will", "can", "go", "come", "now"})
_USUALLY_NOUNS = frozenset({"requests", "records", "logs", "updates", "files", "reports", "charges"})
_USUALLY_VERBS = USING.keys() | SENDING | SERVING | PERFORMING
_ALWAYS_VERBS = frozenset({("talks", "to"), ("runs", "on"), ("lives", "on"), ("listens", "to")})
_BEFORE_STORE = frozenset({"from", "in", "into", "against", "through", "via", "on"})
_ENGLISH_ENDINGS = ("ing", "ed", "ly", "time", "over", "up", "out", "self", "selves", "ion", "ions", "host", "data")
_ABSTRACT_ENDINGS = ("ation", "ssion", "ction", "ment", "ship", "nance")
_TEAM_VERBS = ("owns", "own", "maintains", "looks", "has", "took", "depends", "calls")
_KNOWN_JARGON = frozenset[str]().union(grammar.FUNCTION_WORDS, kinds.TOOLS, kinds.ENGINES, kinds.VENDORS, kinds.CLOUDS)
_PREDICATE_OPENERS = frozenset({"is", "has", "was", "will", "does", "now", "no", "also", "still", "took", "went", "'s"})


def settle_openers(tokens: list[Token], dictionary: Dictionary, named: Container[str]) -> list[Token]:
    """Decide whether a capitalised word that opens a sentence is a name, may be one, or is not."""
    settled, is_word = list(tokens), dictionary.knows
    for at, token in enumerate(tokens):
        if (
            token.shape == "proper"
            and len(token.text) > 4
            and token.text.isupper()
            and is_word(token.text.lower().split()[0])
        ):
            settled[at] = token.but(shape="initial")  # may be only shouting
        if token.shape != "initial":
            continue
        word = token.text.lower()
        first = name_key(word.split()[0])
        following = tokens[at + 1].word if at + 1 < len(tokens) else ""
        if (
            token.text in named
            or first in kinds.GIVEN_NAMES
            or first in kinds.VENDORS
            or (_is_listed(tokens, at) and not _is_cue(word))
        ):
            shape = "proper"
        elif " " in word or _is_introduced(tokens, at):
            shape = "initial"
        elif _is_cue(word) or (is_verb_form(word) and not word.endswith("s")):
            shape = "initial" if word.endswith("ing") and following.endswith("s") and is_verb_form(following) else ""
        elif word.endswith(_ABSTRACT_ENDINGS) and is_word(word) and following not in _TEAM_VERBS:
            shape = ""  # "Compilation takes place on…"
        elif not is_word(word):
            shape = "initial" if word.endswith(("ed", "ing", "s")) else "proper"
        else:
            shape = "initial" if following in _PREDICATE_OPENERS or _is_verb(following, dictionary) else ""
            shape = "" if word.endswith("s") and is_verb_form(word) and following not in _PREDICATE_OPENERS else shape
        settled[at] = token.but(shape=shape)
    return settled


def mark_coinages(tokens: list[Token], dictionary: Dictionary) -> list[Token]:
    """A lower-case word that no dictionary has is a name if it ends in a type noun, and may be one after "from"."""
    marked = list(tokens)
    for at, token in enumerate(tokens):
        word = token.text
        if _is_compound_verb(tokens, at, dictionary):
            marked[at] = token.but(shape="")
        if token.shape or not re.fullmatch("[a-z]{5,40}", word) or word in _KNOWN_JARGON or dictionary.knows(word):
            continue
        following = _token(tokens, at + 1)
        ends_phrase = not following.word.isalpha() or following.word in grammar.FUNCTION_WORDS
        if unglued(word):
            marked[at] = token.but(shape="identifier")
        elif _token(tokens, at - 1).word in _BEFORE_STORE and ends_phrase and not word.endswith(_ENGLISH_ENDINGS):
            marked[at] = token.but(shape="code")
    return marked


def _is_compound_verb(tokens: list[Token], at: int, dictionary: Dictionary) -> bool:
    """As in "it double-checks prices"."""
    start, _, end = tokens[at].text.rpartition("-")
    subject = _token(tokens, at - 1)
    is_subject = subject.word == "it" or (bool(subject.shape) and _token(tokens, at - 2).word in ("", ",", "and"))
    return (
        bool(start)
        and tokens[at].shape == "identifier"
        and is_subject
        and end.endswith("s")
        and dictionary.is_verb(end)
    )


def _is_listed(tokens: list[Token], at: int) -> bool:
    """As in "Compass and Atlas run…" and "two callers: Compass, Atlas", or alone after a colon."""
    joint, following = _token(tokens, at + 1), _token(tokens, at + 2)
    if at and tokens[at - 1].text == ":" and joint.text in ("", ".") and tokens[at - 2].word in kinds.TYPE_NOUNS:
        return True
    is_joined = joint.word == "and" or (joint.word == "," and at > 0)
    return is_joined and bool(following.shape) and not tokens[at].text.endswith(("ed", "ing", "ly"))


def _is_introduced(tokens: list[Token], at: int) -> bool:
    """As in "Compass, the route finder, …", but not "Later, the job fails"."""
    said = [token.word for token in tokens[at + 1 : at + 9]]
    if said[:1] != [","] or "," not in said[2:] or tokens[at].text.endswith(("ly", "ed", "ing")):
        return False
    description = said[1 : said.index(",", 2)]
    is_clause = any((is_verb_form(word) and word.endswith("s")) or word in ("is", "was") for word in description)
    return description[0] in ("the", "our", "a", "an") and not is_clause


def _is_verb(word: str, dictionary: Dictionary) -> bool:
    is_past = word.endswith("ed") and dictionary.is_only_verb(word)
    return is_verb_form(word) or is_past or (_could_be_plural(word) and dictionary.is_verb(word))


def _is_cue(word: str) -> bool:
    return word in ROLES or word in OWNING_WORDS or word in grammar.HEDGES or word in kinds.GENERIC_NOUNS


def masked_words(tokens: list[Token], is_only_verb: Callable[[str], bool]) -> list[str]:
    return [_masked(tokens, at, is_only_verb) for at in range(len(tokens))]


def _masked(tokens: list[Token], at: int, is_only_verb: Callable[[str], bool]) -> str:
    token, following = tokens[at], _token(tokens, at + 1)
    if _is_adjective(tokens, at):
        return "special"
    if token.word in kinds.COMPOUND_NOUNS:
        return "building"
    if token.shape or token.text[0] in "`/#":
        return _STAND_INS[at % len(_STAND_INS)]
    if token.word == "'s" and following.word in _AFTER_IS and not _is_complement(tokens, at - 1):
        return "is"
    if _could_be_plural(token.word) and ((at == 0 and is_only_verb(token.word)) or _is_noun_like_verb(tokens, at)):
        return "Receives" if token.text[0].isupper() else "receives"
    return "receive" if _is_plural_verb(tokens, at) else token.text


def _token(tokens: list[Token], at: int) -> Token:
    return tokens[at] if 0 <= at < len(tokens) else Token("", 0)


def _is_complement(tokens: list[Token], at: int) -> bool:
    """As the name is in "X is officially Ana's now"."""
    before = _token(tokens, at - 1).word
    return (_token(tokens, at - 2).word if before.endswith("ly") else before) in _BEFORE_POSSESSIVE


def _could_be_plural(word: str) -> bool:
    is_other = word.endswith(("ss", "'s", "us")) or word in grammar.FUNCTION_WORDS or word == "goes"
    return word.endswith("s") and not is_other


def _opens_object(token: Token) -> bool:
    return bool(token.shape) or token.word in grammar.DETERMINERS or token.word in ("it", "both", "everything", "them")


def _is_plural_verb(tokens: list[Token], at: int) -> bool:
    """As in "A and B query C" or "Data Systems own C"."""
    subject, before, following = _token(tokens, at - 1), _token(tokens, at - 2), _token(tokens, at + 1)
    is_plural = bool(subject.shape) and (before.word == "and" or (at == 1 and tokens[at].word == "own"))
    return is_plural and tokens[at].word in SURE_USING | {"own", "host"} and _opens_object(following)


def _is_adjective(tokens: list[Token], at: int) -> bool:
    """As in "It issues late-delivery refunds", where a stand-in would turn "refunds" into a verb."""
    if not 1 < at < len(tokens) - 1 or not re.fullmatch(r"[a-z]+(?:-[a-z]+)+", tokens[at].text):
        return False
    is_after_verb = tokens[at - 1].word.endswith("s") and (tokens[at - 2].word == "it" or bool(tokens[at - 2].shape))
    following = tokens[at + 1].word
    return is_after_verb and following.endswith("s") and following not in grammar.FUNCTION_WORDS


def _is_noun_like_verb(tokens: list[Token], at: int) -> bool:
    """Whether this is a verb that the parser would take for a plural, as in "Boeing queries Sony"."""
    word, following = tokens[at].word.rpartition("-")[2], _token(tokens, at + 1)
    if not is_verb_form(word):
        follows_subject = _token(tokens, at - 1).word in ("and", ",") or (at == 1 and bool(tokens[0].shape))
        return follows_subject and _opens_object(following) and following.word not in ("that", "this", "both")
    is_verb_next = following.word in ALL_VERBS and following.word not in kinds.TYPE_NOUNS and following.word != "back"
    if is_verb_next or following.word in _AFTER_NOUN:
        return False
    before = at - 1
    while _token(tokens, before).word in _BEFORE_VERB:
        before -= 1
    subject = _token(tokens, before)
    if before < 0 or subject.word in ("and", ",", ":", "but", "-", "–", "—"):
        is_usual = word[:-1] in SURE_USING | {"run"} and following.word in ("from", "to", "on")
        return is_usual or _opens_object(following)
    if subject.word in ("it", "which", "who") or (word, following.word) in _ALWAYS_VERBS:
        return True
    return _follows_subject(word, following, tokens[max(before - 2, 0) : before + 1])


def _follows_subject(word: str, following: Token, before: list[Token]) -> bool:
    """Whether the noun before `word` is its subject, and not the first half of a compound such as "X requests"."""
    earlier, opener, subject = (_token(before, len(before) - back) for back in (3, 2, 1))
    if not subject.shape and subject.word not in kinds.TYPE_NOUNS:
        return opener.word == "the" and subject.word.endswith(("er", "or")) and _opens_object(following)
    if opener.word.endswith("s") and (earlier.word == "it" or earlier.shape):
        return False
    is_object = opener.word in grammar.PREPOSITIONS | grammar.DETERMINERS or is_verb_form(opener.word)
    stems = {word[:-1], word[:-2], f"{word[:-3]}y"}
    is_usual = bool(stems & _USUALLY_VERBS) and word not in _USUALLY_NOUNS
    return _opens_object(following) or (not is_object and (is_usual or following.word in grammar.PREPOSITIONS))
