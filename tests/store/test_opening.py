import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import graphmem
from graphmem._embedded.lock import holder_of
from graphmem._ledger.schema import MIGRATIONS, migrate
from graphmem._ledger.sqlite import SqliteDatabase


def refusal(*arguments, **options):
    with pytest.raises(graphmem.GraphmemError) as raised:
        graphmem.open(*arguments, **options)
    return raised.value


def test_one_entity_gathers_facts_across_a_restart(folder):
    for texts in (
        ["Mira Holt works for NTRA.", "NTRA is based in Cairo."],
        ["Omar Reyes works for NTRA.", "NTRA owns permit-portal."],
    ):
        with graphmem.open(folder) as client:
            client.remember_many(map(graphmem.Observation, texts))
    with graphmem.open(folder) as client:
        assert [entity.name for entity in client.entities("NTRA")] == ["NTRA"]
        assert len(client.traverse("NTRA", direction="both", hops=1).facts) == 4


def test_processes_share_a_store_and_one_takes_over_when_the_holder_dies(folder, python):
    script = "import sys, graphmem; c = graphmem.open(sys.argv[1]); print(c.remember('Theirs.').id); input()"
    holder = python(script, folder)
    theirs = holder.stdout.readline().strip()
    assert Path(holder_of(folder).socket).parent.stat().st_mode & 0o077 == 0
    error = refusal(folder, config={"redaction": {"emails": True}})
    assert error.reason == "SETTINGS_DIFFER" and f"Process {holder.pid}" in str(error)
    with graphmem.open(folder) as guest:
        assert guest.get(theirs).text == "Theirs."
        guest.remember("Ours.", claims=[])
        holder.kill()
        holder.wait()
        assert [memory.text for memory in guest.memories()] == ["Theirs.", "Ours."]


def test_opening_twice_shares_the_store_until_the_last_close(embedded, folder):
    with graphmem.open(folder / ".." / folder.name) as second:
        id_ = embedded.remember("Shared.", claims=[]).id
        embedded.close()
        embedded.close()
        assert second.get(id_).text == "Shared."
        with pytest.raises(graphmem.FailedPreconditionError, match="closed"):
            embedded.get(id_)


def test_opening_twice_with_other_settings_is_refused(embedded, folder):
    assert refusal(folder, config={"extraction": {"names": {"Otter": "service"}}}).reason == "SETTINGS_DIFFER"
    assert embedded.admin.status().memories == 0


def test_a_file_is_no_place_for_a_store(folder):
    folder.write_text("")
    assert "it is a file" in str(refusal(folder))


def test_a_damaged_ledger_is_reported_and_left_alone(folder):
    folder.mkdir()
    (folder / "ledger.sqlite3").write_text("not a database" * 100)
    assert isinstance(refusal(folder), graphmem.DataLossError)
    assert (folder / "ledger.sqlite3").read_text() == "not a database" * 100


def test_a_newer_format_is_refused_untouched(embedded, folder):
    embedded.close()
    with closing(sqlite3.connect(folder / "ledger.sqlite3")) as ledger, ledger:
        ledger.execute("UPDATE meta SET value = '999' WHERE name = 'format_version'")
    before = (folder / "ledger.sqlite3").read_bytes()
    assert [refusal(folder).reason for _ in range(2)] == ["STORE_TOO_NEW"] * 2
    assert (folder / "ledger.sqlite3").read_bytes() == before


def test_migrations_run_once_in_order_and_all_or_nothing(tmp_path):
    def create(sql):
        sql.run("CREATE TABLE extra (n INTEGER)")

    def fill(sql):
        sql.run("INSERT INTO extra VALUES (1)")

    def fail(sql):
        raise KeyboardInterrupt

    with closing(SqliteDatabase(tmp_path / "ledger")) as database:
        migrate(database)
        with pytest.raises(KeyboardInterrupt):
            migrate(database, [*MIGRATIONS, create, fill, fail])
        migrate(database)
        for _ in range(2):
            migrate(database, [*MIGRATIONS, create, fill])
        with database.reading() as sql:
            assert sql.column("SELECT n FROM extra") == [1]


def test_connecting_imports_no_model_or_storage_library(python, server_address):
    script = """
import json, sys, graphmem
with graphmem.connect(sys.argv[1], timeout=300) as client:
    client.recall("anything")
print(json.dumps(list(sys.modules)))
"""
    modules = set(json.loads(python(script, server_address).stdout.readline()))
    heavy = {"kuzu", "lancedb", "pyarrow", "sqlite3", "numpy", "onnxruntime", "torch", "tokenizers"}
    assert "grpc" in modules and not heavy & modules
