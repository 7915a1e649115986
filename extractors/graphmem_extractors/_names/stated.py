"""Names that a caller, a plugin or a user gives outright."""

from collections.abc import Sequence

from graphmem_extractors._keys import name_key
from graphmem_extractors._names.directory import Directory
from graphmem_extractors._names.facets import IMPLIED_TYPES, SPLIT_TYPES, Facet
from graphmem_extractors._names.spelling import short_forms
from graphmem_extractors._records import ExtractedClaim, Linked, LinkedClaim, Mention, Names, Referent, Vote
from graphmem_extractors._vocabulary import UNKNOWN_TYPE, Vocabulary

ANY = "*"


def stated_votes(claims: Sequence[ExtractedClaim]) -> list[Vote]:
    votes = []
    for claim in claims:
        for spelling, kind in ((claim.subject, claim.subject_type), (claim.object, claim.object_type)):
            if key := name_key(spelling):
                votes += [Vote(key, Facet.SPELLING, spelling, 1), Vote(key, Facet.STATED, kind or "", 1)]
                votes += [Vote(form, Facet.SHORT, key, 1) for form in sorted(short_forms(spelling, kind or ""))]
                if kind in SPLIT_TYPES:
                    votes.append(Vote(f"{key}#{kind}", Facet.SPELLING, spelling, 1))
        votes += _implied_types(claim)
    return votes


def _implied_types(claim: ExtractedClaim) -> list[Vote]:
    kinds = IMPLIED_TYPES.get(claim.predicate, ("", ""))
    keys = (name_key(claim.subject), name_key(claim.object))
    return [Vote(key, Facet.ACTS, kind, 1) for key, kind in zip(keys, kinds, strict=True) if key and kind]


def alias_votes(spelling: str, of: str | None) -> list[Vote]:
    key, target = name_key(spelling), name_key(of) if of else ""
    votes = [Vote(key, Facet.SPELLING, spelling, 1), Vote(key, Facet.MANUAL, "" if target == key else target, 1)]
    return [*votes, Vote(target, Facet.SPELLING, of, 1), Vote(target, Facet.NAMED, "", 1)] if of else votes


def link_stated(claims: Sequence[ExtractedClaim], text: str, names: Names, vocabulary: Vocabulary) -> Linked:
    directory = Directory(names, vocabulary)
    mentions: list[Mention] = []

    def key_of(spelling: str, kind: str | None) -> str:
        if spelling == ANY:
            return ANY
        found = directory.exact(spelling) or Referent(name_key(spelling), spelling, kind or UNKNOWN_TYPE)
        referent = (kind in SPLIT_TYPES and directory.sense(found, kind or "")) or found
        mentions.append(Mention(referent, spelling, is_alias=found.key != name_key(spelling)))
        return referent.key

    linked = tuple(
        LinkedClaim(
            key_of(claim.subject, claim.subject_type),
            claim.predicate,
            key_of(claim.object, claim.object_type),
            claim.sentence,
            max(text.find(claim.sentence), 0),
            claim.confidence,
            claim.valid_from,
            claim.valid_to,
            claim.ended,
        )
        for claim in claims
    )
    return Linked(tuple(dict.fromkeys(mentions)), linked)
