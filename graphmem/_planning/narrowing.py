"""Finds the adjective in "which public services". The scorer takes some for harmless, and would drop them."""

import re
from collections.abc import Iterator, Sequence

from graphmem._planning.choices import Choice, spelt_out
from graphmem._planning.words import Term
from graphmem._text.terms import STOP_WORDS, terms_of

_OPENS = frozenset({"which", "what", "all", "any", "many", "our", "every", "each", "list", "the"})
_OF_ANY_SYSTEM = "system app application job worker component database server machine"
# Words that the path itself expresses.
_OF_THE_PATH = re.compile(
    r"(?:in)?direct|immediate|transitive|(?:up|down)stream|other|same|current|previous|former|original|first|next|own"
    r"|dependen|dependan|affect|impact|underlying|responsible|outside|external|different|various|known"
)
_LONGEST = 2


def unaccounted(terms: Sequence[Term], choices: Sequence[Choice]) -> Iterator[int]:
    """The places of such words."""
    types = {kind for choice in choices for kind in (*choice.subject_types, *choice.object_types)}
    nouns = {*terms_of(_OF_ANY_SYSTEM), *(stem for kind in types for stem in terms_of(spelt_out(kind)))}
    known = nouns | {stem for choice in choices for stem in terms_of(choice.wording)}
    for at, term in enumerate(terms):
        if term.text.lower() not in _OPENS:
            continue
        for end, word in enumerate(terms[at + 1 : at + 2 + _LONGEST], at + 1):
            text, stems = word.text.lower(), terms_of(word.text)
            if not word.is_name and len(stems) == 1 and stems[0] in nouns:
                yield from (n for n in range(at + 1, end) if not _OF_THE_PATH.match(terms[n].text.lower()))
            is_verb = term.text.lower() == "what" and text.endswith(("s", "ed"))
            is_small = text in STOP_WORDS or text in _OPENS or not stems
            if word.is_name or word.date or is_verb or is_small or not known.isdisjoint(stems):
                break
