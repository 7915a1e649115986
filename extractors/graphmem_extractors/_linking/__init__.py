"""From a reader's findings and a namespace's names to mentions and claims. It runs no model."""

from graphmem_extractors._linking.claims import link
from graphmem_extractors._linking.directory import resolve
from graphmem_extractors._linking.packing import READING_VERSION, packed, unpacked
from graphmem_extractors._linking.settling import settle
from graphmem_extractors._linking.stated import link_stated
from graphmem_extractors._linking.voting import alias_votes, found_votes, stated_votes, untrusted

__all__ = [
    "READING_VERSION",
    "alias_votes",
    "found_votes",
    "link",
    "link_stated",
    "packed",
    "resolve",
    "settle",
    "stated_votes",
    "unpacked",
    "untrusted",
]
