"""An invented cinema chain, stated outright in a real store."""

import uuid
from datetime import UTC, datetime

import pytest

import graphmem

NOW = datetime(2026, 10, 1, 12, tzinfo=UTC)

TYPES = {
    "service": "kiosk-ui, BoxOffice, seat-map, Projector, Usher, loyalty_job",
    "datastore": "Seating Register, show-cache, film-db, reel-store",
    "topic": "ticket.sold",
    "external": "Cardwell, Tillpoint",
    "host": "rack-1, rack-2",
    "team": "Front of House, Booth, Concessions",
    "person": "Ines Duarte, Kofi Mensah, Yuki Sato",
    "organisation": "Lumen Cinemas",
    "place": "Porto",
}
FACTS = """
    kiosk-ui, calls, BoxOffice
    BoxOffice, calls, seat-map
    BoxOffice, publishes_to, ticket.sold
    BoxOffice, depends_on, Tillpoint, 2026-01-01, 2026-05-10
    BoxOffice, depends_on, Cardwell, 2026-05-10
    seat-map, writes_to, Seating Register
    seat-map, reads_from, show-cache
    loyalty_job, consumes_from, ticket.sold
    Projector, depends_on, film-db
    Projector, depends_on, Usher
    Front of House, owns, kiosk-ui
    Front of House, owns, BoxOffice
    Concessions, owns, seat-map, 2026-01-01, 2026-03-01
    Booth, owns, seat-map, 2026-03-01, 2026-08-15
    Front of House, owns, seat-map, 2026-08-15
    Booth, owns, Seating Register
    Booth, owns, Projector
    Concessions, owns, show-cache
    Concessions, owns, loyalty_job, 2026-01-01, 2026-12-01
    Booth, owns, loyalty_job, 2026-12-01
    seat-map, runs_on, rack-1
    Projector, runs_on, rack-1
    BoxOffice, runs_on, rack-2
    Ines Duarte, leads, Booth
    Kofi Mensah, member_of, Booth
    Yuki Sato, member_of, Front of House
    Yuki Sato, works_for, Lumen Cinemas
    Yuki Sato, lives_in, Porto
"""
ALIASES = {"Ines": "Ines Duarte", "Kofi": "Kofi Mensah", "Yuki": "Yuki Sato", "the register": "Seating Register"}


class World:
    """Facts are lines of subject, predicate, object, and optionally a first day and an end. Other names are things."""

    now = NOW

    def __init__(self, store, facts=FACTS, types=TYPES, aliases=None):
        self.client = store.with_namespace(uuid.uuid4().hex)
        self.types = {name: kind for kind, names in types.items() for name in names.split(", ")}
        self.client.remember_many([self._stated(*line.strip().split(", ")) for line in facts.strip().splitlines()])
        for alias, name in (aliases or {}).items():
            self.client.alias(alias, of=name)

    def _stated(self, subject, predicate, object_, start="2026-01-01", end=None):
        types = {"subject_type": self.types.get(subject), "object_type": self.types.get(object_)}
        claim = graphmem.Claim(
            subject=subject, predicate=predicate, object=object_, valid_from=start, valid_to=end, **types
        )
        return graphmem.Observation(text=f"{subject} {predicate} {object_}.", claims=[claim], occurred_at="2026-01-01")

    def recall(self, question, as_of=NOW):
        return self.client.recall(question, as_of=as_of)

    def ask(self, question, as_of=NOW):
        """The names that answer `question`, or None when it is not one for the graph."""
        found = self.recall(question, as_of)
        return found.plan.query and {answer.entity for answer in found.answers}

    def run(self, start, *steps, **query):
        found = self.client.query({"routes": [{"start": [start], "steps": steps}], **query}, as_of=NOW)
        return {answer.entity for answer in found.answers}


@pytest.fixture(scope="package")
def store(tmp_path_factory):
    with graphmem.open(tmp_path_factory.mktemp("planned"), config={"models": {"embedder": "hashing"}}) as opened:
        yield opened


@pytest.fixture(scope="package")
def cinema(store):
    return World(store, aliases=ALIASES)


@pytest.fixture
def world(store):
    return lambda *arguments, **named: World(store, *arguments, **named)
