import os
import uuid

import pytest

import graphmem
from graphmem._core.config import load_settings
from graphmem._server.server import Server

# A developer's own settings must not change what the tests see.
for name in [name for name in os.environ if name.startswith("GRAPHMEM_") and not name.startswith("GRAPHMEM_MODELS_")]:
    del os.environ[name]


@pytest.fixture(scope="session")
def server_address(tmp_path_factory):
    server = Server(load_settings({"store": tmp_path_factory.mktemp("served"), "server": {"listen": "127.0.0.1:0"}}))
    yield server.address
    server.stop()


@pytest.fixture(scope="session", params=["embedded", "grpc"])
def shared_client(request, tmp_path_factory):
    if request.param == "embedded":
        opened = graphmem.open(tmp_path_factory.mktemp("embedded"))
    else:
        opened = graphmem.connect(request.getfixturevalue("server_address"), timeout=300)
    with opened:
        yield opened


@pytest.fixture
def client(shared_client):
    """An empty namespace, once embedded and once over a real server."""
    return shared_client.with_namespace(f"test-{uuid.uuid4().hex[:12]}")


@pytest.fixture
def embedded(tmp_path):
    with graphmem.open(tmp_path / "store") as opened:
        yield opened
