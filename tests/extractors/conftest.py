"""A namespace in memory: enough of a store to read, vote, settle and link."""

from collections import Counter
from datetime import UTC, datetime

import pytest

from graphmem._documents.chunking import chunk_document
from graphmem._models.parser_model import locate_parser_model
from graphmem_extractors._linking import link, resolve, settle
from graphmem_extractors._reader import Reader
from graphmem_extractors._records import Passage, Vote
from graphmem_extractors._vocabulary import Vocabulary

WEDNESDAY = datetime(2026, 6, 17, 12, tzinfo=UTC)


class Namespace:
    def __init__(self, reader, vocabulary):
        self.reader, self.vocabulary = reader, vocabulary
        self.tally = Counter()

    def vote(self, votes, sign=1):
        for vote in votes:
            self.tally[vote[:3]] += sign * vote.weight

    def names(self, key):
        return settle(key, [Vote(*vote, weight) for vote, weight in self.tally.items() if vote[0] == key])

    def link(self, *passages):
        readings = self.reader.read(passages)
        for reading in readings:
            self.vote(reading.votes)
        return [
            link(passage, reading.body, self.names, WEDNESDAY, self.vocabulary)
            for passage, reading in zip(passages, readings, strict=True)
        ]

    def note(self, text, **fields):
        """The claims of one observation, each written as a line."""
        return self._lines(self.link(Passage(text=text, **fields)))

    def page(self, text):
        chunks = chunk_document(text, "page.md")
        passages = [Passage(text=c.text, title=c.title, headings=c.headings, subject=c.subject) for c in chunks]
        return self._lines(self.link(*passages))

    def resolve(self, spelling):
        return [(found.name, found.type) for found in resolve(spelling, self.names, self.vocabulary)]

    def _lines(self, linked):
        names = {"*": "*"} | {
            mention.referent.key: mention.referent.name for each in linked for mention in each.mentions
        }
        return {
            ("end " if claim.ended else "move " if claim.replaces else "")
            + f"{names[claim.subject]} {claim.predicate} {names[claim.object]}"
            + (f" from {claim.valid_from:%Y-%m-%d}" if claim.valid_from else "")
            for each in linked
            for claim in each.claims
        }


@pytest.fixture(scope="session")
def reader():
    return Reader(locate_parser_model(), Vocabulary())


@pytest.fixture
def space(reader):
    return Namespace(reader, Vocabulary())


@pytest.fixture
def space_with():
    return lambda vocabulary: Namespace(Reader(locate_parser_model(), vocabulary), vocabulary)


@pytest.fixture
def shop(space):
    """A namespace that already knows a few systems, teams and people."""
    space.note(
        "Team Ash owns order-api. Team Elm owns order-db. Ana Ruiz is on Team Ash. order-api runs on blue-01. "
        "mail-worker runs on blue-02. order-api publishes to order-events. mail-worker calls Twilio. "
        "price-svc uses price-cache. Marek Nowak is a member of Team Elm."
    )
    return space
