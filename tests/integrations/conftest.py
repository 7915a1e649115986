import os

import pytest

from graphmem._server.server import Server
from graphmem._settings.loading import load_settings
from graphmem.testing import graphmem_client, graphmem_clock, graphmem_config, graphmem_snapshot  # noqa: F401

# A developer's own LangSmith settings must not send these runs anywhere.
for prefix in ("LANGSMITH", "LANGCHAIN"):
    os.environ[f"{prefix}_TRACING"] = os.environ[f"{prefix}_TRACING_V2"] = "false"


@pytest.fixture(scope="session")
def quick_server(tmp_path_factory):
    """The address of a real server with the test embedder."""
    settings = {"server": {"listen": "127.0.0.1:0"}, "models": {"embedder": "hashing"}}
    server = Server(load_settings({"store": tmp_path_factory.mktemp("served"), **settings}))
    yield server.address
    server.stop()
