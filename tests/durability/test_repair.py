import random
import sqlite3
from contextlib import closing

import pytest

import graphmem
from graphmem._index.graph import KuzuGraph
from graphmem._index.search import LanceSearch


def test_doctor_reports_sound_indexes_as_sound(open_store, any_key, fill, answers, cli):
    with open_store(any_key) as client:
        assert client.admin.doctor() == []
        ids = [result.id for result in fill(client)]
        answers(client)
        client.forget(ids[0])
        client.update(ids[1], text=client.get(ids[1]).text + " Something else." * 200, tags=["long"])
        client.update(ids[2], archived=True)
        client.alias("svc-3", of="svc-4")
        assert client.admin.doctor() == []
        client.with_namespace("emptied").threads.append("chat", "Hello.")
    assert cli("doctor", "--everywhere", key_file=any_key) == (0, "default: sound.\nemptied: sound.\n")


@pytest.mark.parametrize(("name", "engine"), [("graph", KuzuGraph), ("search", LanceSearch)])
def test_doctor_repairs_an_index_that_missed_a_write(open_store, any_key, fill, answers, monkeypatch, name, engine):
    client = open_store(any_key)
    fill(client)
    answers(client)
    fill(client, [5])
    with monkeypatch.context() as patch:
        patch.setattr(engine, "apply", lambda *_: None)
        assert sorted(map(len, answers(client))) == [5, 6, 6]
    assert client.admin.doctor() == [name]
    assert list(map(len, answers(client))) == [6, 6, 6]
    assert client.admin.doctor() == []


def test_doctor_finds_a_row_whose_content_is_out_of_date(open_store, fill, answers, monkeypatch):
    client = open_store()
    id_ = fill(client)[0].id
    answers(client)
    client.update(id_, tags=["new"])
    with monkeypatch.context() as patch:
        patch.setattr(LanceSearch, "apply", lambda *_: None)
        answers(client)
    assert client.admin.doctor() == ["search"]
    assert [hit.memory.id for hit in client.recall("hub", filter=graphmem.Filter(tags=["new"])).hits] == [id_]


def scramble(folder):
    for path in folder.rglob("*"):
        if path.is_file() and path.name != "seal.json":
            path.write_bytes(random.Random(0).randbytes(path.stat().st_size))


@pytest.mark.parametrize("name", ["graph", "search"])
def test_doctor_names_an_index_whose_files_were_damaged(open_store, folder, fill, answers, cli, name):
    with open_store() as client:
        fill(client)
        before = answers(client)
    scramble(folder / name)
    assert cli("doctor") == (0, f"default: rebuilt the {name} index.\n")
    assert answers(open_store()) == before


@pytest.mark.parametrize("name", ["graph", "search"])
@pytest.mark.parametrize("is_read_again", [True, False])
def test_files_damaged_while_open_are_repaired(open_store, folder, fill, answers, name, is_read_again):
    with open_store() as client:
        fill(client, range(60))
        before = answers(client)
        scramble(folder / name)
        if is_read_again:
            assert answers(client) == before
    client = open_store()
    assert answers(client) == before
    fill(client, [60])
    assert list(map(len, answers(client))) == [61, 61, 61]


@pytest.mark.parametrize("failure", [RuntimeError, type("PanicException", (BaseException,), {})])
def test_an_engine_that_keeps_failing_gives_a_clear_error_until_it_works(
    open_store, fill, answers, monkeypatch, caplog, failure
):
    def fail(*_):
        raise failure("stored text")

    client = open_store()
    fill(client)
    with monkeypatch.context() as patch:
        patch.setattr(LanceSearch, "load", fail)
        with pytest.raises(graphmem.UnavailableError, match="Nothing stored is lost") as refusal:
            answers(client)
    assert "stored text" not in f"{refusal.value} {caplog.text}"
    assert list(map(len, answers(client))) == [5, 5, 5]


def test_an_index_whose_build_broke_off_is_not_used(open_store, fill, answers, monkeypatch):
    client = open_store()
    fill(client)
    answers(client)
    with monkeypatch.context() as patch:
        patch.setattr(KuzuGraph, "load", lambda *_: {}["missing"])
        with pytest.raises(graphmem.GraphmemError):
            client.admin.doctor()
    assert list(map(len, answers(client))) == [5, 5, 5]


def test_doctor_reports_a_damaged_ledger(open_store, folder, fill, cli):
    with open_store() as client:
        fill(client)
    with closing(sqlite3.connect(folder / "ledger.sqlite3")) as connection:
        ((page,),) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'claims'")
    with (folder / "ledger.sqlite3").open("r+b") as file:
        file.seek(4096 * (page - 1))
        file.write(b"\xff" * 4096)
    status, said = cli("doctor")
    assert status == 1 and "damaged" in said and "backup" in said
