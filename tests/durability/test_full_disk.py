"""A limit on the size of files stands in for a full disk. It binds a whole process, so each test starts one."""

import os
import subprocess
import sys

import pytest

pytest.importorskip("resource")

PRELUDE = """
import contextlib, pathlib, resource, sys, graphmem
from graphmem._cli.main import main
store = pathlib.Path(sys.argv[1])

@contextlib.contextmanager
def full_beyond(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    yield
    resource.setrlimit(resource.RLIMIT_FSIZE, before)

def reason(call, *arguments):
    try:
        call(*arguments)
    except graphmem.GraphmemError as error:
        return error.reason

def write(n):
    claim = graphmem.Claim(subject=f"svc-{n}", predicate="calls", object="hub")
    return client.remember(f"svc-{n} calls the hub.", claims=[claim]).id

def found():
    hits = client.recall("calls the hub", strategy="semantic", limit=100).hits
    return len(list(client.memories())), len(hits), len(client.traverse("hub", direction="in").facts)
"""


@pytest.fixture
def run(folder, open_store, fill, any_key):
    with open_store(any_key) as client:
        fill(client)

    def run_script(script, *arguments):
        settings = {"GRAPHMEM_MODELS_EMBEDDER": "hashing", "GRAPHMEM_ENCRYPTION_KEY_FILE": str(any_key or "")}
        command = [sys.executable, "-B", "-c", PRELUDE + script, folder, *arguments]
        done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    return run_script


def test_a_full_disk_refuses_clearly_and_work_goes_on_once_there_is_room(run, open_store, any_key, answers):
    run("""
client = graphmem.open(store)
write(5)
assert found() == (6, 6, 6)
write(6)
with full_beyond(100):
    assert reason(write, 7) == reason(client.admin.purge) == "DISK_FULL"
    assert len(list(client.memories())) == 7
    assert reason(client.recall, "hub") in (None, "INDEX_FAILED")
    assert reason(client.traverse, "hub") in (None, "INDEX_FAILED")
assert found() == (7, 7, 7)
write(7)
assert found() == (8, 8, 8)
with full_beyond(100):
    client.close()
""")
    assert list(map(len, answers(open_store(any_key)))) == [8, 8, 8]


def test_a_backup_or_rekey_that_does_not_fit_leaves_the_store_as_it_was(
    run, open_store, folder, any_key, new_key, answers
):
    script = """
with full_beyond(100_000):
    assert main(["backup", str(store.with_name("copy")), "--store", str(store)]) == 1
    assert main(["rekey", sys.argv[2], "--store", str(store)]) == 1
"""
    said = run(script, new_key())
    assert said.count("disk is full") == 2 and "copy was not written" in said
    assert not [*folder.parent.glob("*copy*"), *folder.glob("*rekey*")]
    assert list(map(len, answers(open_store(any_key)))) == [5, 5, 5]
