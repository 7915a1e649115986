"""Repairs to the tagger's output. It learnt from news, where "hosts", "calls" and "runs" are mostly nouns."""

from itertools import takewhile

from graphmem_extractors._lexicon import grammar
from graphmem_extractors._lexicon.kinds import TYPE_NOUNS
from graphmem_extractors._lexicon.relations import ALL_VERBS
from graphmem_extractors._text.dictionary import Dictionary
from graphmem_extractors._text.outline import Token
from graphmem_extractors._text.tokens import is_verb_form

_FINITE = ("VBZ", "VBP", "VBD", "MD")
_CONJUNCTIONS = ("whereas", "whereupon", "whilst", "notwithstanding")
_SAME_IN_PAST = ("quit", "cut", "put", "shut")
_DOINGS = ("reads", "writes", "calls", "queries", "uploads")
_NO_TOKEN = Token("", 0)


def retagged(tokens: list[Token], dictionary: Dictionary) -> list[Token]:
    fixed = [_NO_TOKEN, *tokens, _NO_TOKEN, _NO_TOKEN]
    for at in range(1, len(tokens) + 1):
        before, token, after, _ = around = fixed[at - 1 : at + 3]
        if token.word in _DOINGS and before.word == "and" and fixed[at - 2].word in _DOINGS:
            fixed[at] = token.but(tag=fixed[at - 2].tag)
        elif token.tag == "NNS" and before.word in (",", "and") and after.tag == "VBZ" and is_verb_form(token.word):
            # In ", posts invoices to X" a plural cannot be the subject of a singular verb.
            fixed[at : at + 2] = token.but(tag="VBZ"), after.but(tag="NNS", dep="dobj")
        else:
            tag = "IN" if token.word in _CONJUNCTIONS else _as_noun(around, dictionary) or _as_past(around, dictionary)
            tag = tag or _as_opening_verb(fixed, at, dictionary) or _as_verb(around, fixed, dictionary, opens=at == 2)
            fixed[at] = token.but(tag=tag) if tag else token
    return fixed[1:-2]


def _as_noun(around: list[Token], dictionary: Dictionary) -> str:
    """As in "the portal turns to X" and "raises same-day deliveries in X"."""
    before, token, after, _ = around
    if token.tag == "VBZ" and after.word in grammar.PREPOSITIONS and not dictionary.is_verb(token.word):
        return "NNS" if dictionary.knows(token.word) else ""
    if (before.tag == "PRP$" or before.word == "'s") and token.word in _DOINGS:  # "X's reads"
        return "NNS"
    if token.tag == "NNP" and token.text in TYPE_NOUNS:
        return "NN"
    if token.word == "'s" and before.shape and after.word in ("now", "again") and around[3].text in ("", "."):
        return "POS"
    ends_phrase = not after.tag.startswith(("NN", "JJ"))
    is_noun = before.word == "the" and token.word in TYPE_NOUNS and token.tag.startswith(("JJ", "VB")) and ends_phrase
    return "NN" if is_noun else ""


def _as_past(around: list[Token], dictionary: Dictionary) -> str:
    """As in "Pointed X at Y", which has no subject, and "X quit calling Y", which looks like an order."""
    before, token, after, _ = around
    if before is _NO_TOKEN and token.tag.startswith(("JJ", "NN")) and token.word.endswith("ed"):
        return "VBD" if after.shape and dictionary.is_verb(token.word) else ""
    is_after_name = bool(before.shape) and (after.tag == "VBG" or before.dep not in ("dobj", "pobj", "conj"))
    return "VBD" if is_after_name and token.word in _SAME_IN_PAST and token.tag in ("VB", "VBP", "NN") else ""


def _as_opening_verb(tokens: list[Token], at: int, dictionary: Dictionary) -> str:
    """As in "Lives on X", where no verb could have a plural as its subject."""
    token, after, then = tokens[at : at + 3]
    if (
        token.tag != "NNS"
        or not all(before.tag.startswith("RB") for before in tokens[1:at])
        or not dictionary.is_verb(token.word)
    ):
        return ""
    own = takewhile(lambda other: other.word not in grammar.SUBORDINATORS | {"which", "that", "so"}, tokens[at + 1 :])
    has_object = after.tag in ("DT", "PRP$", "PRP") or (
        after.word in grammar.PREPOSITIONS - {"of"} and (_opens_name(then) or then.tag == "NN")
    )
    return "VBZ" if has_object and not any(other.tag in ("VBP", "VBD", "MD") for other in own) else ""


def _as_verb(around: list[Token], tokens: list[Token], dictionary: Dictionary, *, opens: bool) -> str:
    """`opens` is whether the word before this one is the first."""
    before, token, after, then = around
    if token.shape or not token.tag.startswith("NN"):
        return ""
    if token.tag == "NNS" and dictionary.is_only_verb(token.word) and not before.tag.startswith(("DT", "JJ", "PRP$")):
        return "VBZ"
    is_singular, tags = token.word.endswith("s") and dictionary.is_verb(token.word), {t.tag for t in tokens}
    if is_singular and before.shape and opens and after.tag in ("NNS", "DT", "PRP$"):
        return "VBZ"  # "X splices adverts"
    if is_singular and before.word in (",", "and") and after.tag in ("DT", "PRP$") and "VBZ" in tags:
        return "VBZ"  # "…, and reserves that slot"
    leads_to_name = bool(after.shape) or (after.word in grammar.PREPOSITIONS - {"of"} and _opens_name(then))
    if not leads_to_name:
        return ""
    if before is _NO_TOKEN or not tags.isdisjoint(_FINITE):
        return ""
    if is_singular and (before.shape or before.tag == "NN") and is_verb_form(token.word):  # "the CRS transfers to X"
        return "VBZ"
    is_plural = before.tag in ("CD", "NNS") or before.word in ("both", "all")
    return "VBP" if is_plural and token.word in ALL_VERBS else ""  # "All three run on X"


def _opens_name(token: Token) -> bool:
    return bool(token.shape) or token.word == "the"
