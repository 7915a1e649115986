"""Linking: from a stored reading and a namespace's names to mentions and claims. It runs no model."""

import re
from collections.abc import Sequence
from datetime import datetime

from graphmem_extractors._keys import name_key
from graphmem_extractors._records import (
    ExtractedClaim,
    Linked,
    LinkedClaim,
    Mention,
    Name,
    Names,
    Passage,
    Referent,
    Vote,
)
from graphmem_extractors._vocabulary import UNKNOWN_TYPE, Vocabulary

READING_VERSION = 1


def link(passage: Passage, body: bytes, names: Names, at: datetime, vocabulary: Vocabulary) -> Linked:
    found = re.finditer(r"\b([\w-]{1,60}) (depends on|calls|owns|runs on) ([\w-]+)\.", passage.text)
    claims = [
        ExtractedClaim(
            subject=m[1],
            predicate=m[2].replace(" ", "_"),
            object=m[3],
            sentence=m[0],
            subject_type="service",
            object_type="service",
        )
        for m in found
    ]
    return link_stated(claims, passage.text, names, vocabulary)


def settle(key: str, votes: Sequence[Vote]) -> Name | None:
    def best(facet: str) -> str | None:
        return min((v.value for v in votes if v.facet == facet and v.weight > 0), default=None)

    spelling = best("spelling")
    return Name(spelling, best("type"), True, best("alias") or None) if spelling else None


def resolve(spelling: str, names: Names, vocabulary: Vocabulary) -> list[Referent]:
    key = name_key(spelling)
    name = names(key)
    if name and name.alias_of:
        key, name = name.alias_of, names(name.alias_of)
    return [Referent(key, name.spelling, name.type or UNKNOWN_TYPE)] if name else []


def stated_votes(claims: Sequence[ExtractedClaim]) -> list[Vote]:
    ends = [end for c in claims for end in ((c.subject, c.subject_type), (c.object, c.object_type))]
    return [Vote(name_key(s), "spelling", s, 1) for s, _ in ends] + [
        Vote(name_key(s), "type", t, 1) for s, t in ends if t
    ]


def link_stated(claims: Sequence[ExtractedClaim], text: str, names: Names, vocabulary: Vocabulary) -> Linked:
    mentions, linked = [], []
    for c in claims:
        s, o = (
            (resolve(n, names, vocabulary) or [Referent(name_key(n), n, UNKNOWN_TYPE)])[0]
            for n in (c.subject, c.object)
        )
        mentions += [Mention(s, c.subject), Mention(o, c.object)]
        linked.append(
            LinkedClaim(
                s.key,
                c.predicate,
                o.key,
                c.sentence,
                max(text.find(c.sentence), 0),
                c.confidence,
                c.valid_from,
                c.valid_to,
                c.ended,
            )
        )
    return Linked(tuple(dict.fromkeys(mentions)), tuple(linked))


def alias_votes(spelling: str, of: str | None) -> list[Vote]:
    key = name_key(spelling)
    return [Vote(key, "spelling", spelling, 1), Vote(key, "alias", name_key(of) if of else "", 1)]
