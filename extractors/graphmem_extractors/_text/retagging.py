"""Repairs to the tagger's output. It learnt from news, where "hosts", "calls" and "runs" are mostly nouns."""

from graphmem_extractors._lexicon import grammar
from graphmem_extractors._lexicon.kinds import TYPE_NOUNS
from graphmem_extractors._lexicon.relations import ALL_VERBS
from graphmem_extractors._text.dictionary import Dictionary
from graphmem_extractors._text.outline import Token
from graphmem_extractors._text.tokens import is_verb_form

_FINITE = ("VBZ", "VBP", "VBD", "MD")
_NO_TOKEN = Token("", 0)


def retagged(tokens: list[Token], dictionary: Dictionary) -> list[Token]:
    fixed = [_NO_TOKEN, *tokens, _NO_TOKEN, _NO_TOKEN]
    for at in range(1, len(tokens) + 1):
        before, token, after, _ = around = fixed[at - 1 : at + 3]
        if token.tag == "NNS" and before.word in (",", "and") and after.tag == "VBZ" and is_verb_form(token.word):
            # In ", posts invoices to X" a plural cannot be the subject of a singular verb.
            fixed[at : at + 2] = token._replace(tag="VBZ"), after._replace(tag="NNS", dep="dobj")
        else:
            tag = _as_noun(around, dictionary) or _as_verb(around, {t.tag for t in fixed}, dictionary, opens=at == 2)
            fixed[at] = token._replace(tag=tag or token.tag)
    return fixed[1:-2]


def _as_noun(around: list[Token], dictionary: Dictionary) -> str:
    """As in "the portal turns to X" and "raises same-day deliveries in X"."""
    before, token, after, _ = around
    if token.tag == "VBZ" and after.word in grammar.PREPOSITIONS and not dictionary.is_verb(token.word):
        return "NNS" if dictionary.knows(token.word) else ""
    ends_phrase = not after.tag.startswith(("NN", "JJ"))
    is_noun = before.word == "the" and token.word in TYPE_NOUNS and token.tag.startswith(("JJ", "VB")) and ends_phrase
    return "NN" if is_noun else ""


def _as_verb(around: list[Token], tags: set[str], dictionary: Dictionary, *, opens: bool) -> str:
    """`opens` is whether the word before this one is the first."""
    before, token, after, then = around
    if token.shape or not token.tag.startswith("NN"):
        return ""
    if token.tag == "NNS" and dictionary.is_only_verb(token.word) and not before.tag.startswith(("DT", "JJ", "PRP$")):
        return "VBZ"
    is_singular = token.word.endswith("s") and dictionary.is_verb(token.word)
    if is_singular and before.shape and opens and after.tag in ("NNS", "DT", "PRP$"):
        return "VBZ"  # "X splices adverts"
    leads_to_name = bool(after.shape) or (after.word in grammar.PREPOSITIONS - {"of"} and _opens_name(then))
    if not leads_to_name:
        return ""
    if before is _NO_TOKEN:  # "Lives on X", where no verb could have a plural as its subject
        return "VBZ" if is_singular and not after.shape and tags.isdisjoint(("VBP", "VBD", "MD")) else ""
    if not tags.isdisjoint(_FINITE):
        return ""
    if is_singular and (before.shape or before.tag == "NN") and is_verb_form(token.word):  # "the CRS transfers to X"
        return "VBZ"
    is_plural = before.tag in ("CD", "NNS") or before.word in ("both", "all")
    return "VBP" if is_plural and token.word in ALL_VERBS else ""  # "All three run on X"


def _opens_name(token: Token) -> bool:
    return bool(token.shape) or token.word == "the"
