import secrets
from contextlib import ExitStack

import pytest

import graphmem
from graphmem import Claim, Observation
from graphmem._cli.main import main


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "store"


@pytest.fixture
def open_store(folder):
    """Opens a store with the fast embedder, and closes it when the test ends."""
    with ExitStack() as stack:

        def open_with(key_file=None, *, at=folder, embedder="hashing", **config):
            encryption = {"key_file": str(key_file)} if key_file else {}
            config = {"models": {"embedder": embedder}, "encryption": encryption, **config}
            return stack.enter_context(graphmem.open(at, config=config))

        yield open_with


@pytest.fixture
def new_key(tmp_path):
    def write(key=None):
        path = tmp_path / f"{secrets.token_hex(4)}.key"
        path.write_text(f"{key or secrets.token_hex(32)}\n")
        return path

    return write


@pytest.fixture(params=["plain", "encrypted"])
def any_key(request, new_key):
    return new_key() if request.param == "encrypted" else None


@pytest.fixture
def cli(folder, monkeypatch, capsys):
    """Runs a command on the store, and returns its exit status and all that it printed."""

    def run(*arguments, key_file=None, embedder="hashing"):
        with monkeypatch.context() as patch:
            patch.setenv("GRAPHMEM_MODELS_EMBEDDER", embedder)
            patch.setenv("GRAPHMEM_ENCRYPTION_KEY_FILE", str(key_file or ""))
            status = main([*map(str, arguments), "--store", str(folder)])
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture
def fill():
    """Stores "svc-N calls the hub" for each number."""

    def remember(client, numbers=range(5), hub="hub"):
        claims = [Claim(subject=f"svc-{n}", predicate="calls", object=hub) for n in numbers]
        return client.remember_many(Observation(f"{c.subject} calls the {hub}.", claims=[c]) for c in claims)

    return remember


@pytest.fixture
def answers():
    """What the ledger, the graph and the search index each say."""

    def ask(client, hub="hub"):
        hits = client.recall(f"calls the {hub}", strategy="semantic", limit=100).hits
        return (
            [memory.text for memory in client.memories()],
            sorted(fact.subject for fact in client.traverse(hub, direction="in").facts),
            sorted(hit.memory.text for hit in hits),
        )

    return ask


@pytest.fixture
def holding():
    """The files under a folder that hold some bytes, or a word in any case."""

    def search(folder, needle):
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
        if isinstance(needle, bytes):
            return sorted(name for name, data in files.items() if needle in data)
        return sorted(name for name, data in files.items() if needle.lower().encode() in data.lower())

    return search


@pytest.fixture(autouse=True)
def _search_in_files(monkeypatch):
    """These tests are about LanceDB's files, which a small namespace would not have."""
    monkeypatch.setenv("GRAPHMEM_INDEXES_IN_MEMORY_WINDOWS", "0")
