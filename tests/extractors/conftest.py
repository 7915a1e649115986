"""A namespace in memory: enough of a store to read, vote, settle and link."""

import copy
from collections import Counter
from datetime import UTC, datetime

import pytest

from graphmem._documents.chunking import chunk_document
from graphmem._models.extractors import read_locally, topic_of
from graphmem._settings.schema import ModelSettings
from graphmem_extractors._chat.topics import is_note
from graphmem_extractors._linking import found_votes, link, resolve, settle
from graphmem_extractors._records import Passage, Vote
from graphmem_extractors._vocabulary import Vocabulary

WEDNESDAY = datetime(2026, 6, 17, 12, tzinfo=UTC)


class Namespace:
    def __init__(self, vocabulary=None):
        self.vocabulary = vocabulary or Vocabulary()
        self.tally = Counter()

    def read(self, passage):
        settings = ModelSettings(threads=1)
        return read_locally(
            passage, self.vocabulary, settings, topic_of(passage.text, settings) if is_note(passage) else None
        )

    def vote(self, votes, sign=1):
        for vote in votes:
            self.tally[vote[:3]] += sign * vote.weight

    def names(self, key):
        return settle(key, [Vote(*vote, weight) for vote, weight in self.tally.items() if vote[0] == key])

    def link(self, *passages):
        read = [(passage, self.read(passage)) for passage in passages]
        for _, findings in read:
            self.vote(found_votes(findings))
        return [link(passage, findings, self.names, WEDNESDAY, self.vocabulary) for passage, findings in read]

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


@pytest.fixture
def space():
    return Namespace()


@pytest.fixture
def space_with():
    return Namespace


@pytest.fixture(scope="session")
def new_shop():
    """Makes namespaces that already know a few systems, teams and people."""
    first = Namespace()
    first.note(
        "Team Ash owns order-api. Team Elm owns order-db. Ana Ruiz is on Team Ash. order-api runs on blue-01. "
        "mail-worker runs on blue-02. order-api publishes to order-events. mail-worker calls Twilio. "
        "price-svc uses price-cache. Marek Nowak is a member of Team Elm."
    )
    return lambda: copy.deepcopy(first)


@pytest.fixture
def shop(new_shop):
    return new_shop()
