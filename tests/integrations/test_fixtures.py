import re
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

import graphmem

MANUAL = Path(__file__).parents[2] / "docs" / "integrations.md"
USERS_TESTS = """
import pytest

@pytest.fixture
def graphmem_snapshot():
    return "seed.jsonl"

@pytest.mark.parametrize("run", [1, 2])
def test_each_starts_from_the_seed(graphmem_client, run):
    assert [fact.object for fact in graphmem_client.facts(subject="fare-rules")] == ["geo-cache"]
    assert graphmem_client.recall("zone boundaries").hits[0].memory.key == "zones"
    assert graphmem_client.forget(everything=True).count == 1
"""


def test_a_project_that_enables_the_plugin_gets_a_fresh_seeded_store_for_each_test(graphmem_client, tmp_path):
    claim = graphmem.Claim(subject="fare-rules", predicate="depends_on", object="geo-cache")
    graphmem_client.remember("fare-rules reads zone boundaries from geo-cache.", key="zones", claims=[claim])
    graphmem_client.admin.export(tmp_path / "seed.jsonl")
    (tmp_path / "conftest.py").write_text('pytest_plugins = ["graphmem.testing"]\n')
    (tmp_path / "test_mine.py").write_text(USERS_TESTS)
    # The test of the docs only defines the manual's test function, so it is run here.
    (example,) = re.findall(r"^pytest_plugins.*?\n(.*?)^```", MANUAL.read_text("utf-8"), re.S | re.M)
    (tmp_path / "test_manual.py").write_text(example)
    command = [sys.executable, "-m", "pytest", "-q", "--basetemp", tmp_path / "temp"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "3 passed" in ran.stdout, ran.stdout + ran.stderr


def test_the_client_is_empty_and_has_the_test_embedder(graphmem_client):
    status = graphmem_client.admin.status()
    assert status.memories == 0
    assert "hashing" in status.embedder


@pytest.mark.parametrize("graphmem_config", [{"kinds": {"note": {"lifetime_days": 7}}}])
def test_moving_the_clock_expires_what_the_settings_give_a_lifetime(graphmem_client, graphmem_clock):
    graphmem_clock.set("2026-03-01")
    id_ = graphmem_client.remember("The lift is out of order.", kind="note", claims=[]).id
    assert graphmem_client.get(id_).recorded_at.replace(microsecond=0) == datetime(2026, 3, 1, tzinfo=UTC)
    graphmem_clock.advance(days=6, hours=23)
    assert graphmem_client.recall("lift").hits
    graphmem_clock.advance(hours=2)
    assert not graphmem_client.recall("lift").hits


def test_writes_keep_their_order_under_a_clock_that_was_set(graphmem_client, graphmem_clock):
    graphmem_clock.set("2026-03-01")
    for team in ("Ash", "Elm", "Birch"):
        graphmem_client.remember(team, claims=[graphmem.Claim(subject=team, predicate="owns", object="geo-cache")])
    assert [(fact.subject, fact.contested) for fact in graphmem_client.facts()] == [("Birch", False)]
