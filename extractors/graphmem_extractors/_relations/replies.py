"""A sentence that answers the question or heading before it, confirms it, or takes it back."""

import re
from collections.abc import Iterator

from graphmem_extractors._lexicon import grammar
from graphmem_extractors._records import LinkedClaim, Referent
from graphmem_extractors._relations.entries import by_role
from graphmem_extractors._relations.scene import Scene
from graphmem_extractors._relations.statements import SYSTEMS, Statement, pairs
from graphmem_extractors._text.mood import is_retracted
from graphmem_extractors._text.outline import Sentence

_SHORT_REPLY = 12  # words; "It doesn't." or "That was rejected." is about the sentence before
_DENIAL = re.compile(
    r"(?i)no\b[,.]|nope|(?:it|they|that|this) (?:does|do|is|did|was|has|are)(?:n['’]t| not| never)(?:[.,]| and\b)"
)
_ECHO = re.compile(
    r"(?:And )?(?:[Ss]o|[Aa]s) (?:does|is|did|has) X\b|X (?:does|is|did|has) (?:too|as well|likewise)\b"
    r"|X too\b|Ditto (?:for )?X"
    r"|(?:The s|S)ame (?:goes for|for|applies to|is true of|holds for) X\b|Likewise,? X(?:[.,]|$)"
)
_ASSENT = re.compile(r"(?i)\W*(?:(?:a|answer|[a-z]+):\W*)?(?:yes|yep|yeah|correct|it does|it is)\b(?! not)(?![’']t)")


def is_question(text: str) -> bool:
    return text.rstrip('*_"”) ').endswith("?")


def takes_back(text: str) -> bool:
    return bool(_DENIAL.match(text)) or (len(text.split()) <= _SHORT_REPLY and is_retracted(text))


def confirms(text: str) -> bool:
    return bool(_ASSENT.match(text))


def answers(role: str, holder: Referent, sentence: Sentence, scene: Scene) -> Iterator[Statement]:
    """The names that open a reply are the values that were asked for."""
    for token in sentence.parts[0].tokens if sentence.parts else ():
        if token.word in grammar.NEGATIONS | grammar.NOBODY | grammar.FORMERLY or token.tag in ("VBD", "MD"):
            return
        if token.shape and (value := scene.name_token(token)):
            yield from by_role(holder, role, value, scene)
        if token.tag in ("VBZ", "VBP") and token.lemma != "be":
            return


def echoes(text: str, claims: list[LinkedClaim], sentence: Sentence, scene: Scene) -> Iterator[Statement]:
    """ "So does X" and "The same goes for X" repeat the claims before them, with X for the one of its kind."""
    names = [token for token in sentence.parts[0].tokens if token.shape] if sentence.parts else []
    if len(names) != 1 or not _ECHO.match(text.replace("`", "").replace(names[0].text, "X", 1)):
        return
    known = {mention.referent.key: mention.referent for mention in scene.mentions}
    new = scene.name_token(names[0])
    for claim in claims if new else ():
        subject, target = known.get(claim.subject), known.get(claim.object)
        if new and subject and target and not claim.ended:
            if _is_alike(new, subject):
                yield from pairs([new], claim.predicate, [target], replaces=claim.replaces)
            elif _is_alike(new, target):
                yield from pairs([subject], claim.predicate, [new])


def _is_alike(one: Referent, other: Referent) -> bool:
    return one.type == other.type or {one.type, other.type} <= SYSTEMS
