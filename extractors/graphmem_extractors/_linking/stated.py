"""Links the claims that a caller or a plugin gives outright."""

from collections.abc import Sequence

from graphmem_extractors._keys import name_key
from graphmem_extractors._linking.directory import Directory
from graphmem_extractors._linking.voting import SPLIT_TYPES, stated_type
from graphmem_extractors._records import ExtractedClaim, Linked, LinkedClaim, Mention, Names, Referent
from graphmem_extractors._vocabulary import UNKNOWN_TYPE, Vocabulary

ANY = "*"


def link_stated(claims: Sequence[ExtractedClaim], text: str, names: Names, vocabulary: Vocabulary) -> Linked:
    directory = Directory(names, vocabulary)
    mentions: list[Mention] = []

    def key_of(spelling: str, given: str | None, predicate: str, side: int) -> str:
        if spelling == ANY:
            return ANY
        kind = stated_type(spelling, given, predicate, side)
        found = directory.exact(spelling) or Referent(name_key(spelling), spelling, kind or UNKNOWN_TYPE)
        kind = kind or ("team" if (predicate, side) == ("owns", 0) and found.type != "person" else "")
        referent = (kind in SPLIT_TYPES and directory.sense(found, kind)) or found
        mentions.append(Mention(referent, spelling, is_alias=found.key != name_key(spelling)))
        return referent.key

    linked = tuple(
        LinkedClaim(
            key_of(claim.subject, claim.subject_type, claim.predicate, 0),
            claim.predicate,
            key_of(claim.object, claim.object_type, claim.predicate, 1),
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
