"""How likely a claim of the local reader is to be right.

The model's own score says little, as it trusts whatever names it is given. The weights are those of a logistic
regression on organisations that it was not trained on: `training/calibrate.py` prints them.
"""

import math
from typing import NamedTuple

from graphmem_extractors._linking.directory import Directory
from graphmem_extractors._records import Findings, FoundClaim, Passage, Referent
from graphmem_extractors._vocabulary import ENTITY_TYPES, UNKNOWN_TYPE, Vocabulary

FACT_FROM, LEAD_FROM = 0.6, 0.2


class Signs(NamedTuple):
    relation: float  # the log of the model's odds
    weaker_name: float  # the lower standing of its two names in the namespace
    weaker_mention: float  # the log of the lower odds that this sentence gives them
    coined_names: float  # how many of the two cannot be ordinary words
    other_words: float  # the log of how many the sentence has besides: a short one says little else
    is_implied: float  # a name is outside the sentence
    is_note: float  # a note is mostly written to state something, and a page to explain
    is_usual: float  # both types are the usual ones for the predicate
    is_misfit: float  # a type is wrong for the predicate


_WEIGHTS, _BIAS = Signs(0.37, 0.1, 0.19, 0.15, -0.34, 0.14, 0.06, 0.39, -1.51), -1.6


def confidence(signs: Signs) -> float:
    odds = math.exp(_BIAS + sum(weight * sign for weight, sign in zip(_WEIGHTS, signs, strict=True)))
    return round(odds / (1 + odds), 3)


def signs_of(
    claim: FoundClaim,
    ends: tuple[Referent, Referent],
    findings: Findings,
    passage: Passage,
    directory: Directory,
    vocabulary: Vocabulary,
) -> Signs:
    names = findings.names[claim.subject], findings.names[claim.object]
    sentence, known = passage.text[claim.start : claim.end], vocabulary.get(claim.predicate)
    return Signs(
        relation=_log_odds(claim.confidence),
        weaker_name=min(directory.standing(name.spelling, end) for name, end in zip(names, ends, strict=True)),
        weaker_mention=_log_odds(min(name.score for name in names)),
        coined_names=sum(is_coined(name.spelling) for name in names),
        other_words=math.log(max(1, len(sentence.split()) - sum(len(name.spelling.split()) for name in names))),
        is_implied=not all(name.spelling in sentence for name in names),
        is_note=not passage.headings and not passage.title,
        is_usual=known.subject_types[:1] + known.object_types[:1] == (ends[0].type, ends[1].type),
        is_misfit=not _fits(ends[0], claim.predicate, ends[1], vocabulary),
    )


def is_coined(spelling: str) -> bool:
    return not spelling.replace(" ", "").isalpha() or spelling[1:] != spelling[1:].lower()


def _fits(subject: Referent, predicate: str, object_: Referent, vocabulary: Vocabulary) -> bool:
    known = vocabulary.get(predicate)
    return all(
        not wanted or end.type in (*wanted, UNKNOWN_TYPE) or (bool(known.meaning) and end.type not in ENTITY_TYPES)
        for end, wanted in ((subject, known.subject_types), (object_, known.object_types))
    )


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 0.05), 0.9995)
    return math.log(chance / (1 - chance))
