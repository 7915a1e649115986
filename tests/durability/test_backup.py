import os
import subprocess
import sys

import pytest

import graphmem


def test_a_backup_taken_during_writes_is_a_whole_store(open_store, folder, tmp_path, any_key, fill, holding):
    client, target = open_store(any_key), tmp_path / "backups" / "monday"
    written = [result.id for result in fill(client, hub="quokkahub")]
    environment = {**os.environ, "GRAPHMEM_ENCRYPTION_KEY_FILE": str(any_key or "")}
    with subprocess.Popen(
        [sys.executable, "-m", "graphmem", "backup", target, "--store", folder], env=environment
    ) as p:
        while p.poll() is None:
            written += [result.id for result in fill(client, [len(written), len(written) + 1], hub="quokkahub")]
    assert p.returncode == 0
    assert [path.name for path in target.parent.rglob("*")] == ["monday", "ledger.sqlite3"]
    assert bool(holding(target, "quokkahub")) == (any_key is None)
    copy = open_store(any_key, at=target)
    copied = [memory.id for memory in copy.memories()]
    assert copied == written[: len(copied)] and len(copied) >= 5 and len(copied) % 2  # no batch is cut in two
    assert len(list(copy.facts())) == len(copied)
    assert copy.recall("quokkahub").hits and copy.admin.doctor() == []
    assert fill(copy, [-1])[0].outcome == "stored"


@pytest.mark.parametrize("target", ["taken", ".", "taken/file/below"])
def test_a_backup_overwrites_nothing(open_store, tmp_path, cli, monkeypatch, target):
    open_store().close()
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken/file").write_text("mine")
    status, said = cli("backup", target)
    assert status == 1 and "folder" in said
    assert (tmp_path / "taken/file").read_text() == "mine"


def test_a_backup_with_the_wrong_key_leaves_nothing_that_looks_like_one(open_store, tmp_path, cli, new_key):
    open_store(new_key()).close()
    status, said = cli("backup", tmp_path / "backups/monday", key_file=new_key())
    assert status == 1 and "does not open" in said
    assert not list(tmp_path.glob("backups/*"))


def test_a_backup_keeps_its_key_when_the_store_gets_another(open_store, tmp_path, cli, new_key, fill):
    old, new = new_key("a long enough passphrase"), new_key()
    with open_store(old) as client:
        fill(client)
    assert cli("backup", tmp_path / "copy", key_file=old)[0] == cli("rekey", new, key_file=old)[0] == 0
    with pytest.raises(graphmem.FailedPreconditionError):
        open_store(new, at=tmp_path / "copy")
    assert len(list(open_store(old, at=tmp_path / "copy").memories())) == 5
