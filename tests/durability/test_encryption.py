import os
import shutil
import subprocess
import sys

import pytest

import graphmem
from graphmem._models.hashing import HashingEmbedder

# Enough writes for Kùzu's bulk path, and for Lance to compact its table and extend its keyword index.
WORK = """
import os, sys, graphmem
client = graphmem.open(sys.argv[1], config={"models": {"embedder": "hashing"}})
def note(n):
    claim = graphmem.Claim(subject=f"svc-{n}", predicate="calls", object="quokkahub")
    return graphmem.Observation(f"The wombatword is {n}.", claims=[claim])
for numbers in (range(60), range(60, 270), [270]):
    client.remember_many(map(note, numbers))
    assert client.recall("wombatword").hits and client.traverse("quokkahub", direction="in").facts
client.threads.append("chat", "The numbatline is here.")
os._exit(0)  # closing would tidy up
"""


def work_and_die(tmp_path, key):
    """Everything that the process could write to is under `tmp_path`."""
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    os.utime(elsewhere, (0, 0))
    places = dict.fromkeys(("TMPDIR", "SQLITE_TMPDIR"), str(elsewhere))
    environment = {**os.environ, **places, "GRAPHMEM_ENCRYPTION_KEY": key, "XDG_RUNTIME_DIR": "/tmp"}
    subprocess.run([sys.executable, "-c", WORK, tmp_path / "store"], env=environment, cwd=elsewhere, check=True)
    return elsewhere


def secrets_of_the_work():
    vector = HashingEmbedder().embed(["The wombatword is 270."]).astype("<f4").tobytes()

    return "wombatword", "quokkahub", "numbatline", vector[:256]


def test_without_a_key_the_search_for_secrets_finds_each_one(tmp_path, holding):
    work_and_die(tmp_path, "")
    assert all(holding(tmp_path, secret) for secret in secrets_of_the_work())


def test_nothing_reaches_the_disk_in_the_clear_and_no_wrong_key_harms_the_log(
    tmp_path, folder, holding, open_store, new_key
):
    key_file = new_key()
    elsewhere = work_and_die(tmp_path, key_file.read_text())
    assert (folder / "ledger.sqlite3-wal").stat().st_size
    assert not any(holding(tmp_path, secret) for secret in secrets_of_the_work())
    assert elsewhere.stat().st_mtime == 0  # not even for a moment
    assert not [path for path in folder.iterdir() if path.is_dir()]
    for wrong in (None, new_key()):
        with pytest.raises(graphmem.FailedPreconditionError):
            open_store(wrong)
    assert len(list(open_store(key_file).memories())) == 271


@pytest.mark.parametrize("reason", ["WRONG_KEY", "KEY_MISSING"])
def test_a_wrong_or_missing_key_is_named_and_changes_nothing(open_store, folder, new_key, fill, answers, reason, capfd):
    key_file, wrong = new_key(), new_key() if reason == "WRONG_KEY" else None
    with open_store(key_file) as client:
        fill(client)
        before = answers(client)
    stored = (folder / "ledger.sqlite3").read_bytes()
    with pytest.raises(graphmem.FailedPreconditionError, match=r"encryption\.key_file") as refusal:
        open_store(wrong)
    assert refusal.value.reason == reason
    assert not capfd.readouterr().err
    assert (folder / "ledger.sqlite3").read_bytes() == stored
    assert answers(open_store(key_file)) == before


def test_a_key_for_a_plain_store_points_to_rekey(open_store, new_key, fill):
    with open_store() as client:
        fill(client)
    with pytest.raises(graphmem.FailedPreconditionError, match="graphmem rekey"):
        open_store(new_key())
    assert len(list(open_store().memories())) == 5


@pytest.mark.parametrize("content", [b"", b"short", b"\x80" * 32, None])
def test_an_unusable_key_file_never_makes_a_plain_store(open_store, folder, tmp_path, content):
    if content is not None:
        (tmp_path / "key").write_bytes(content)
    with pytest.raises(graphmem.InvalidArgumentError, match="key"):
        open_store(tmp_path / "key")
    assert not (folder / "ledger.sqlite3").exists()


def test_rekey_encrypts_a_plain_store_and_then_rotates_its_key(
    open_store, folder, cli, new_key, fill, answers, holding
):
    with open_store() as client:
        fill(client, hub="quokkahub")
        before = answers(client, "quokkahub")
    assert holding(folder, "quokkahub")
    old = None
    for new in (new_key(), new_key("it's a passphrase, naïve as it is"), new_key()):
        assert cli("rekey", new, key_file=old)[0] == 0
        assert not holding(folder, "quokkahub")
        with pytest.raises(graphmem.FailedPreconditionError):
            open_store(old)
        with open_store(new) as client:
            assert answers(client, "quokkahub") == before
        old = new


def test_rekey_refuses_a_store_in_use_and_a_wrong_key(open_store, cli, new_key, fill):
    key_file = new_key()
    with open_store(key_file) as client:
        fill(client)
        status, said = cli("rekey", new_key(), key_file=key_file)
        assert status == 1 and "is held by" in said
    status, said = cli("rekey", new_key(), key_file=new_key())
    assert status == 1 and "does not open" in said
    assert len(list(open_store(key_file).memories())) == 5


def test_plain_indexes_do_not_stay_beside_an_encrypted_ledger(
    open_store, folder, tmp_path, new_key, fill, answers, holding
):
    key_file = new_key()
    with open_store() as client:
        fill(client, hub="quokkahub")
        answers(client, "quokkahub")
    open_store(key_file, at=tmp_path / "other").close()
    with open_store(key_file, at=tmp_path / "other") as other:
        for n in range(5):
            fill(other, [n])
    shutil.copy(tmp_path / "other/ledger.sqlite3", folder)
    open_store(key_file)
    assert not holding(folder, "quokkahub")


@pytest.mark.parametrize("open_at_once", [1, 8])
def test_namespaces_in_memory_share_no_index(open_store, new_key, fill, answers, open_at_once, caplog):
    store = open_store(new_key(), indexes={"open_namespaces": open_at_once})
    clients = {n: store.with_namespace(f"tenant-{n}") for n in (2, 5)}
    for n, client in clients.items():
        fill(client, range(10 * n, 11 * n))
    for n, client in [*clients.items()] * 2:
        texts, subjects, hits = answers(client)
        assert hits == texts and subjects == [f"svc-{each}" for each in range(10 * n, 11 * n)]
    assert [client.admin.doctor() for client in clients.values()] == [[], []]
    assert "Rebuilding" not in caplog.text
