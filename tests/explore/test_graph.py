import csv
import subprocess
import sys
from datetime import UTC, datetime

import networkx as nx
import pytest

import graphmem
from graphmem import explore


def test_an_edge_carries_its_sentence_source_and_dates(client):
    client.remember("seat-map calls film-api.", source="notes.md", occurred_at="2026-01-05")
    edge = explore.graph(client)["seat-map"]["film-api"][0]
    assert (edge["predicate"], edge["sentence"], edge["source"]) == ("calls", "seat-map calls film-api.", "notes.md")
    assert (edge["valid_from"], edge["valid_to"]) == (datetime(2026, 1, 5, tzinfo=UTC), None)
    row = explore.edges(client).iloc[0]
    assert (row.subject, row.sentence, row.valid_from) == ("seat-map", edge["sentence"], edge["valid_from"])


def test_a_part_is_chosen_by_date_distance_and_predicate(client, state):
    state(client, "web calls api", "api reads_from store:datastore", "store:datastore runs_on rack:host")
    state(client, "Ash:team owns web", text="Ash has it.")
    state(client, "Elm:team owns web", text="Elm has it.", at="2026-06-01")
    client.alias("frontend", of="web")
    assert set(explore.graph(client, around="frontend", hops=1)) == {"web", "api", "Elm"}
    assert set(explore.graph(client, around="web", hops=1, as_of="2026-03-01")) == {"web", "api", "Ash"}
    assert set(explore.graph(client, around="web", hops=1, history=True)) == {"web", "api", "Ash", "Elm"}
    assert list(explore.edges(client, predicates=["depends_on", "calls"]).predicate) == ["reads_from", "calls"]
    web = explore.nodes(client).set_index("name").loc["web"]
    assert (web.type, web.aliases, web.facts) == ("service", ("frontend",), 2)


def test_a_team_and_a_service_of_one_name_stay_apart(client, state):
    state(client, "Billing:team owns Billing")
    assert list(explore.graph(client).edges()) == [("Billing (team)", "Billing (service)")]


def test_an_unknown_name_gets_a_suggestion(client, state):
    state(client, "ticket-web calls geo-cache")
    with pytest.raises(graphmem.NotFoundError, match="Did you mean geo-cache"):
        explore.graph(client, around="geo-cahce")


def test_graphml_reads_back_whatever_the_text_holds(client, state, tmp_path):
    state(client, ("Zoë & <co>:team", "owns", "web"), "web calls api", source="a\x1bb\x08.md")
    explore.write_graphml(client, tmp_path / "graph.graphml")
    found = nx.read_graphml(tmp_path / "graph.graphml")
    assert found.nodes["Zoë & <co>"]["type"] == "team"
    assert found["web"]["api"]["source"] == r"a\x1bb\x08.md"
    assert found["web"]["api"]["valid_from"] == "2026-01-05T00:00:00+00:00"
    assert len({edge["id"] for *_, edge in found.edges(data=True)}) == 2


@pytest.mark.parametrize("start", "=+-@")
def test_csv_keeps_formulas_as_text_and_accents_as_they_are(embedded, state, tmp_path, start):
    state(embedded, "Zoë:team owns web", source=f"{start}SUM(1,2)")
    explore.write_csv(embedded, tmp_path / "edges.csv")
    assert (tmp_path / "edges.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "edges.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["subject"], row["source"], row["valid_to"]) == ("Zoë", f"'{start}SUM(1,2)", "")


@pytest.mark.parametrize("write", [explore.write_csv, explore.write_graphml])
def test_a_missing_folder_is_a_clear_error(embedded, tmp_path, write):
    with pytest.raises(graphmem.GraphmemError, match="Cannot write"):
        write(embedded, tmp_path / "missing" / "out")


def test_without_pandas_only_frames_fail_and_they_name_the_extra(embedded, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    assert len(explore.graph(embedded)) == 0
    with pytest.raises(graphmem.FailedPreconditionError, match="extra `explore`"):
        explore.edges(embedded)


def test_the_package_loads_on_first_use_and_brings_no_engine():
    code = "import sys, graphmem; graphmem.explore.graph; assert not {'kuzu', 'ladybug', 'pandas'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
