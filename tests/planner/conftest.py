"""An invented cinema chain, behind in-memory stand-ins for the graph and the directory."""

import difflib
from datetime import UTC, datetime

import pytest

from graphmem._core.graph import Edge
from graphmem._read.planner import answer, understand
from graphmem_extractors._keys import name_key
from graphmem_extractors._records import Referent
from graphmem_extractors._vocabulary import Vocabulary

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

    def __init__(self, facts=FACTS, types=TYPES, aliases=None, vocabulary=None):
        self.vocabulary = vocabulary or Vocabulary()
        self.entities = {}
        for entity_type, names in types.items():
            for name in names.split(", "):
                self.entity(name, entity_type)
        self.facts = [self._edge(n, *line.strip().split(", ")) for n, line in enumerate(facts.strip().splitlines())]
        self.entities |= {name_key(alias): self.entity(name) for alias, name in (aliases or {}).items()}
        self.finds = self.lookups = 0

    def entity(self, name, entity_type="thing"):
        return self.entities.setdefault(name_key(name), Referent(name_key(name), name, entity_type))

    def _edge(self, number, subject, predicate, object_, *days):
        start, end = (day and datetime.fromisoformat(f"{day}T00:00Z") for day in (*(days or ["2026-01-01"]), None)[:2])
        return Edge(f"f{number}", self.entity(subject), predicate, self.entity(object_), start, end)

    def edges(self, keys, predicates, direction, period, limit):
        self.lookups += 1
        return [
            edge
            for edge in self.facts
            if (edge.subject if direction == "out" else edge.object).key in keys
            and (predicates is None or edge.predicate in predicates)
            and (period.end is None or edge.valid_from < period.end)
            and (period.start is None or edge.valid_to is None or period.start < edge.valid_to)
        ][:limit]

    def find(self, phrases):
        self.finds += 1
        return {phrase: [self.entities[name_key(phrase)]] for phrase in phrases if name_key(phrase) in self.entities}

    def near(self, phrase, limit):
        return [self.entities[key] for key in difflib.get_close_matches(name_key(phrase), self.entities, limit)]

    def of_type(self, entity_type, limit):
        return [entity for entity in dict.fromkeys(self.entities.values()) if entity.type == entity_type][:limit]

    def read(self, question, as_of=None):
        return understand(question, self, self.vocabulary, NOW, as_of)

    def run(self, query, cap=1000):
        return answer(query, self, self, self.vocabulary, cap)

    def ask(self, question, as_of=None):
        """The names that answer `question`, or None when it is not one for the graph."""
        query = self.read(question, as_of).query
        return query and {found.entity.name for found in self.run(query).answers}


@pytest.fixture
def cinema():
    return World(aliases=ALIASES)


@pytest.fixture
def world():
    return World
