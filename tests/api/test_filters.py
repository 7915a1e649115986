import pytest

import graphmem
from graphmem import Claim, Filter, Observation

METADATA = [{"n": 1, "env": "prod"}, {"n": 2.5, "env": ["test", "dev"]}, {"n": "3"}, {}]


@pytest.fixture
def filled(client):
    claims = [[Claim(subject=f"svc-{n}", predicate="depends_on", object="hub-db")] for n in range(4)]
    client.remember_many(Observation(f"Note {n}.", metadata=m, claims=claims[n]) for n, m in enumerate(METADATA))
    return client


@pytest.mark.parametrize(
    ("metadata", "wanted"),
    [
        ({"env": {"$in": ["prod", "dev"]}}, "01"),
        ({"env": {"$nin": ["prod"]}}, "123"),
        ({"env": {"$ne": "prod"}, "n": "3"}, "2"),
        ({"n": {"$gt": 1, "$lte": 3}}, "1"),
        ({"n": {"$exists": False}}, "3"),
        ({"$or": [{"n": 1}, {"$and": [{"n": {"$gte": "3"}}, {"$not": {"env": "prod"}}]}]}, "02"),
        ({"n": {"$lt": 0}}, ""),
    ],
)
def test_operators_narrow_listings_hits_and_graph_answers(filled, metadata, wanted):
    only = Filter(metadata=metadata)
    assert "".join(memory.text[5] for memory in filled.memories(filter=only)) == wanted
    assert sorted(hit.memory.text[5] for hit in filled.recall("note", filter=only).hits) == list(wanted)
    assert [a.entity[-1] for a in filled.recall("What depends on hub-db?", filter=only).answers] == list(wanted)


@pytest.mark.parametrize("metadata", [{"$or": []}, {"$not": {}}, {"n": {"$like": 1}}, {"n": {"$in": 1}}, {"$nor": []}])
def test_a_malformed_condition_forgets_nothing(filled, metadata):
    with pytest.raises(graphmem.InvalidArgumentError):
        filled.forget(filter=Filter(metadata=metadata))
    assert len(list(filled.memories())) == 4
