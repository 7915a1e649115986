"""What the parser is shown of a sentence, and whether it is shown it at all."""

import re
from collections.abc import Callable, Container

from graphmem_extractors._keys import name_key
from graphmem_extractors._lexicon import grammar, kinds
from graphmem_extractors._lexicon.relations import ALL_VERBS, OWNING_WORDS, ROLES, SURE_USING, USING
from graphmem_extractors._text.outline import Token
from graphmem_extractors._text.tokens import is_verb_form

# The parser learnt from news text, where these are always plain proper nouns.
_STAND_INS = ("Boeing", "Toyota", "Microsoft", "Sony", "Intel")
_BEFORE_VERB = frozenset({"now", "also", "still", "only", "then", "never", "just", "always", "longer", "directly"})
_AFTER_IS = frozenset({"now", "been", "no", "not", "on", "in", "off", "back", "a", "an", "the", "our"})
_ALWAYS_VERBS = frozenset({("talks", "to"), ("runs", "on"), ("lives", "on"), ("listens", "to")})
_PREDICATE_OPENERS = frozenset({"is", "has", "was", "will", "does", "now", "no", "also", "still", "took", "'s"})


def settle_openers(tokens: list[Token], is_word: Callable[[str], bool], named: Container[str]) -> list[Token]:
    """Decide whether a capitalised word that opens a sentence is a name, may be one, or is not."""
    settled = list(tokens)
    for at, token in enumerate(tokens):
        if (
            token.shape == "proper"
            and len(token.text) > 4
            and token.text.isupper()
            and is_word(token.text.lower().split()[0])
        ):
            settled[at] = token._replace(shape="initial")  # may be only shouting
        if token.shape != "initial":
            continue
        word = token.text.lower()
        first = name_key(word.split()[0])
        following = tokens[at + 1].word if at + 1 < len(tokens) else ""
        if token.text in named or first in kinds.GIVEN_NAMES or first in kinds.VENDORS:
            shape = "proper"
        elif " " in word:
            shape = "initial"
        elif _is_cue(word) or (is_verb_form(word) and not word.endswith("s")):
            shape = "initial" if word.endswith("ing") and following.endswith("s") and is_verb_form(following) else ""
        elif not is_word(word):
            shape = "initial" if word.endswith(("ed", "ing", "s")) else "proper"
        else:
            shape = "initial" if following in _PREDICATE_OPENERS or is_verb_form(following) else ""
            shape = "" if word.endswith("s") and is_verb_form(word) and following not in _PREDICATE_OPENERS else shape
        settled[at] = token._replace(shape=shape)
    return settled


def _is_cue(word: str) -> bool:
    return word in ROLES or word in OWNING_WORDS or word in grammar.HEDGES or word in kinds.GENERIC_NOUNS


def masked_words(tokens: list[Token], is_only_verb: Callable[[str], bool]) -> list[str]:
    masked = []
    for at, token in enumerate(tokens):
        if _is_adjective(tokens, at):
            masked.append("special")
        elif token.shape or token.text[0] in "`/#":
            masked.append(_STAND_INS[at % len(_STAND_INS)])
        elif token.word == "'s" and any(following.word in _AFTER_IS for following in tokens[at + 1 : at + 2]):
            masked.append("is")
        elif _is_noun_like_verb(tokens, at) or (
            at == 0
            and token.word.endswith("s")
            and token.word not in grammar.FUNCTION_WORDS
            and is_only_verb(token.word)
        ):
            masked.append("Receives" if token.text[0].isupper() else "receives")
        else:
            masked.append(token.text)
    return masked


def _is_adjective(tokens: list[Token], at: int) -> bool:
    """As in "It issues late-delivery refunds", where a stand-in would turn "refunds" into a verb."""
    if not 1 < at < len(tokens) - 1 or not re.fullmatch(r"[a-z]+(?:-[a-z]+)+", tokens[at].text):
        return False
    is_after_verb = tokens[at - 1].word.endswith("s") and (tokens[at - 2].word == "it" or bool(tokens[at - 2].shape))
    following = tokens[at + 1].word
    return is_after_verb and following.endswith("s") and following not in grammar.FUNCTION_WORDS


def _is_noun_like_verb(tokens: list[Token], at: int) -> bool:
    """Whether this is a verb that the parser would take for a plural, as in "Boeing queries Sony"."""
    word = tokens[at].word
    if not word.endswith("s") or word.endswith(("ss", "'s", "us")) or word in grammar.FUNCTION_WORDS or word == "goes":
        return False
    following = tokens[at + 1] if at + 1 < len(tokens) else Token(".", 0)
    if not is_verb_form(word):
        follows_subject = at > 0 and (tokens[at - 1].word in ("and", ",") or (at == 1 and bool(tokens[0].shape)))
        return follows_subject and (
            following.word in ("the", "a", "an", "it", "its", "every", "each") or bool(following.shape)
        )
    if following.word in ("are", "were", "have", "is", "of", "will", "can", "go", "come", "now") or (
        following.word in ALL_VERBS and following.word not in kinds.TYPE_NOUNS and following.word not in ("back",)
    ):
        return False
    takes_object = (
        bool(following.shape)
        or following.word in grammar.DETERMINERS
        or following.word in ("it", "both", "everything", "them")
    )
    before = at - 1
    while before >= 0 and tokens[before].word in _BEFORE_VERB:
        before -= 1
    if before < 0 or tokens[before].word in ("and", ",", ":", "but", "-", "–", "—"):
        usual = word[:-1] in SURE_USING or word[:-1] == "run"
        return takes_object or (usual and following.word in ("from", "to", "on"))
    if tokens[before].word in ("it", "which", "who") or (word, following.word) in _ALWAYS_VERBS:
        return True
    if not tokens[before].shape and tokens[before].word not in kinds.TYPE_NOUNS:
        return (
            takes_object
            and before > 0
            and tokens[before - 1].word == "the"
            and tokens[before].word.endswith(("er", "or"))
        )
    opener = tokens[before - 1].word if before else ""
    if before > 1 and opener.endswith("s") and (tokens[before - 2].word == "it" or tokens[before - 2].shape):
        return False
    is_object = opener in grammar.PREPOSITIONS or is_verb_form(opener) or opener in grammar.DETERMINERS
    if word[:-1] in USING and not is_object and word not in ("requests", "records", "logs", "updates", "files"):
        return True
    return takes_object or (not is_object and following.word in grammar.PREPOSITIONS)
