"""Linking: from a stored reading and a namespace's names to mentions and claims. It runs no model."""

from datetime import datetime

from graphmem_extractors._names.directory import Directory, resolve
from graphmem_extractors._names.settling import settle
from graphmem_extractors._names.stated import alias_votes, link_stated, stated_votes
from graphmem_extractors._records import Linked, LinkedClaim, Names, Passage
from graphmem_extractors._relations.passage import PassageReader
from graphmem_extractors._relations.scene import Scene
from graphmem_extractors._text.outline import unpack
from graphmem_extractors._vocabulary import Vocabulary

__all__ = ["READING_VERSION", "alias_votes", "link", "link_stated", "resolve", "settle", "stated_votes"]

READING_VERSION = 4  # raise it when the body's form or the votes change


def link(passage: Passage, body: bytes, names: Names, at: datetime, vocabulary: Vocabulary) -> Linked:
    scene = Scene(passage, Directory(names, vocabulary))
    claims = PassageReader(passage, scene, at, vocabulary).read(unpack(body))
    mistaken = scene.namesakes - {key for claim in claims for key in (claim.subject, claim.object)}
    mentions = tuple(mention for mention in scene.mentions if mention.referent.key not in mistaken)
    return Linked(mentions, _distinct(claims))


def _distinct(claims: list[LinkedClaim]) -> tuple[LinkedClaim, ...]:
    """One claim for each thing said, with the first sentence that says it."""
    kept: dict[LinkedClaim, LinkedClaim] = {}
    for claim in claims:
        kept.setdefault(claim._replace(sentence="", offset=0, confidence=0), claim)
    return tuple(kept.values())
