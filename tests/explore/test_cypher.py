import importlib.util
import os
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

import graphmem
from graphmem import explore

EXAMPLE = Path(__file__).parents[2] / "examples" / "tramline"


def test_the_example_company_is_copied_fact_for_fact(client):
    client.ingest(EXAMPLE, occurred_at="2026-01-05")
    with explore.Cypher(client, as_of="2026-10-01") as copy:
        callers = copy.query("MATCH (s:Service {name: 'payment-service'})<-[:DEPENDS_ON]-(d:Service) RETURN d.name")
        stated = copy.query("MATCH (a)-[r]->(b) WHERE NOT r.implied RETURN a.name, r.predicate, b.name, r.sentence")
    assert sorted(callers["d.name"]) == ["rider-accounts", "ticket-web", "trip-billing"]
    facts = client.facts(as_of="2026-10-01")
    expected = [(fact.subject, fact.predicate, fact.object, fact.evidence[0].sentence) for fact in facts]
    assert sorted(stated.itertuples(index=False, name=None)) == sorted(expected)


def test_narrower_predicates_count_once_for_a_pair(embedded, state):
    state(embedded, "api writes_to store:datastore", source="first.md")
    state(embedded, "api reads_from store:datastore", text="It reads, too.", at="2026-02-01")
    with explore.Cypher(embedded) as copy:
        found = copy.query("MATCH ()-[r:DEPENDS_ON]->() RETURN r.predicates, r.source, r.valid_from")
        assert found.to_numpy().tolist() == [
            [["reads_from", "writes_to"], "first.md", datetime(2026, 1, 5, tzinfo=UTC)]
        ]
        recent = "MATCH (a)-[r:READS_FROM|WRITES_TO]->() WHERE r.valid_from > $at AND a.name IN $names RETURN r"
        parameters = {"at": datetime(2026, 1, 20, tzinfo=UTC), "names": explore.nodes(embedded).name}
        assert [edge["predicate"] for edge in copy.query(recent, parameters).r] == ["reads_from"]


def test_a_predicate_of_the_settings_counts_as_its_parent(tmp_path, state):
    config = {"extraction": {"predicates": {"mounts": {"parent": "depends_on"}}}}
    with graphmem.open(tmp_path / "store", config=config) as client:
        state(client, "api mounts disk:volume")
        assert list(explore.cypher(client, "MATCH ()-[:DEPENDS_ON]->(v:Volume) RETURN v.name AS name").name) == ["disk"]


def test_odd_names_each_get_a_table_of_their_own(embedded, state):
    types = ["load balancer", "load_balancer", "order", "owns", "a`b'c", "größe", "2fa", "!!"]
    predicates = ["backs up", "backs-up", "match", "service", "drop table", "依赖", "from", "order by"]
    state(embedded, *((f"n{i}:{type_}", predicates[i], "api") for i, type_ in enumerate(types)))
    facts = list(embedded.facts())
    with explore.Cypher(embedded) as copy:
        tables = {(row.kind, row.name): row.table for row in copy.tables().itertuples()}
        assert (tables["type", "service"], tables["predicate", "owns"]) == ("Service", "OWNS")
        assert len(facts) == len(types)
        for fact in facts:
            node, edge = tables["type", fact.subject_type], tables["predicate", fact.predicate]
            assert fact.subject in list(copy.query(f"MATCH (n:`{node}`)-[:`{edge}`]->(:Service) RETURN n.name AS n").n)


def test_an_empty_graph_answers_with_no_rows(client):
    found = explore.cypher(client, "MATCH (t:Team)-[:OWNS]->(s:Service)-[:RUNS_ON]->(:Host) RETURN t.name, s.name")
    assert (len(found), list(found.columns)) == (0, ["t.name", "s.name"])


def test_a_bad_query_is_explained_and_a_write_stays_in_the_copy(embedded, state):
    state(embedded, "web calls api")
    with explore.Cypher(embedded) as copy:
        for query, why in [
            ("MATCH (n:Nope) RETURN n", "Nope"),
            ("MATCH (", "Parser"),
            ("RETURN $who", "who"),
            ("", "empty"),
        ]:
            with pytest.raises(graphmem.InvalidArgumentError, match=why):
                copy.query(query)
        assert list(copy.query("RETURN '$5' AS price // in $USD\n").price) == ["$5"]
        assert copy.query("MATCH ()-[r:CALLS]->() DELETE r; MATCH ()-[r:CALLS]->() RETURN r").empty
    assert len(list(embedded.facts())) == 1
    with pytest.raises(graphmem.FailedPreconditionError, match="closed"):
        copy.query("RETURN 1")


@pytest.mark.skipif(not importlib.util.find_spec("ladybug"), reason="needs the extra `ladybug`")
def test_a_connected_client_copies_into_the_engine_of_its_own_settings(server_address):
    code = """
import sys, graphmem
with graphmem.connect(sys.argv[1], namespace="explore-ladybug", timeout=300) as client:
    client.ingest(sys.argv[2], occurred_at="2026-01-05")
    with graphmem.explore.Cypher(client) as copy:
        for name, caller in [("geo-cache", "fare-rules"), ("riders-db", "rider-accounts")]:
            found = copy.query("MATCH (a)-[r:DEPENDS_ON]->({name: $name}) RETURN a, r.valid_from", {"name": name})
            assert [node["name"] for node in found.a] == [caller]
        assert len(copy.query("MATCH ()-[r]->() WHERE NOT r.implied RETURN r")) == len(list(client.facts()))
assert "ladybug" in sys.modules and "kuzu" not in sys.modules
"""
    environment = {**os.environ, "GRAPHMEM_INDEXES_GRAPH_ENGINE": "ladybug"}
    subprocess.run([sys.executable, "-c", code, server_address, EXAMPLE], check=True, env=environment)
