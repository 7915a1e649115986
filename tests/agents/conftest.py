import uuid
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import pytest

import graphmem
from graphmem import Claim
from graphmem._server.server import Server
from graphmem._settings.loading import load_settings

START = datetime(2026, 1, 5, 9, tzinfo=UTC)
CONFIG = {
    "models": {"embedder": "hashing"},
    "maintenance": {"every_hours": 0},
    "kinds": {
        "alert": {"lifetime_days": 7},
        "task": {"schema": '{"required": ["state"], "properties": {"state": {"enum": ["open", "done"]}}}'},
    },
}


class Clock:
    """Stands still until it is moved."""

    def __init__(self):
        self.now = START

    def __call__(self):
        return self.now

    def advance(self, **duration):
        self.now += timedelta(**duration)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture(scope="module", params=["embedded", "grpc"])
def _opened(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("agents")
    with ExitStack() as stack:
        if request.param == "embedded":
            opened = stack.enter_context(graphmem.open(folder, config=CONFIG))
            yield opened, opened._caller.transport.service.store
        else:
            server = Server(load_settings({**CONFIG, "store": folder, "server": {"listen": "127.0.0.1:0"}}))
            stack.callback(server.stop)
            yield stack.enter_context(graphmem.connect(server.address, timeout=300)), server._embedded.service.store


@pytest.fixture
def client(_opened, clock):
    """An empty namespace on `clock`, with the fast embedder: once embedded, and once over a real server."""
    opened, store = _opened
    store.clock = clock
    return opened.with_namespace(f"test-{uuid.uuid4().hex[:12]}")


@pytest.fixture
def open_store(tmp_path, clock):
    """Opens an embedded store on `clock`, with the settings given."""
    with ExitStack() as stack:

        def open_with(**config):
            opened = stack.enter_context(graphmem.open(tmp_path / "store", config={**CONFIG, **config}))
            opened._caller.transport.service.store.clock = clock
            return opened

        yield open_with


@pytest.fixture
def state(client):
    """Remember one "subject predicate object" statement as an explicit claim, and return its id."""

    def remember(statement, **options):
        subject, predicate, object_ = statement.split()
        claim = Claim(subject=subject, predicate=predicate, object=object_)
        return client.remember(options.pop("text", f"{statement}."), claims=[claim], **options).id

    return remember
