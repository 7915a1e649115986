"""A sentence that answers the question or heading before it, confirms it, or takes it back."""

import re
from collections.abc import Iterator

from graphmem_extractors._lexicon import grammar
from graphmem_extractors._records import Referent
from graphmem_extractors._relations.entries import by_role
from graphmem_extractors._relations.scene import Scene
from graphmem_extractors._relations.statements import Statement
from graphmem_extractors._text.fields import role_of
from graphmem_extractors._text.mood import is_retracted
from graphmem_extractors._text.outline import Sentence

_SHORT_REPLY = 12  # words; "It doesn't." or "That was rejected." is about the sentence before
_DENIAL = re.compile(
    r"(?i)no\b[,.]|nope|(?:it|they|that|this) (?:does|do|is|did|was|has|are)(?:n['’]t| not| never)(?:[.,]| and\b)"
)
_ASSENT = re.compile(r"(?i)\W*(?:(?:a|answer|[a-z]+):\W*)?(?:yes|yep|yeah|correct|it does|it is)\b(?! not)(?![’']t)")
_ASKED = {
    "owner": r"\b(?:who|which team|whose)\b.*\b(?:owns?|maintains?|looks? after|responsible|in charge|runs|is it)\b",
    "host": r"\bwhere\b.*\b(?:runs?|hosted|deployed|lives?)\b",
    "dependant": r"\b(?:who|what|which \w+) (?:calls|uses|depends on|relies on|consumes|reads)\b",
    "depends_on": r"\bwhat\b.*\b(?:depends?|rel(?:y|ies)|needs?|uses?|calls?|talks?)\b|\bwhere\b.*\b(?:data|stores?)\b",
}


def is_question(text: str) -> bool:
    return text.rstrip('*_"”) ').endswith("?")


def takes_back(text: str) -> bool:
    return bool(_DENIAL.match(text)) or (len(text.split()) <= _SHORT_REPLY and is_retracted(text))


def confirms(text: str) -> bool:
    return bool(_ASSENT.match(text))


def role_asked(text: str) -> str | None:
    """The role whose values a question or a heading such as "Who owns it?" or "Hosting" asks for."""
    asked = text[:120].lower()
    if grammar.MODALS.intersection(asked.split()):
        return None
    return next((role for role, pattern in _ASKED.items() if re.search(pattern, asked)), None) or role_of(text)


def answers(role: str, holder: Referent, sentence: Sentence, scene: Scene) -> Iterator[Statement]:
    """The names that open a reply are the values that were asked for."""
    for token in sentence.parts[0].tokens if sentence.parts else ():
        if token.word in grammar.NEGATIONS | grammar.NOBODY | grammar.FORMERLY or token.tag in ("VBD", "MD"):
            return
        if token.shape and (value := scene.name_token(token)):
            yield from by_role(holder, role, value, scene)
        if token.tag in ("VBZ", "VBP") and token.lemma != "be":
            return
