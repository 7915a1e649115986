import os
import runpy
import shutil
import uuid
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

import graphmem
from graphmem._server.server import Server
from graphmem._settings.loading import load_settings
from graphmem._settings.schema import LEDGER_FILE, LedgerSettings
from graphmem._store import store

# A developer's own settings must not change what the tests see.
KEPT = ("GRAPHMEM_MODELS_", "GRAPHMEM_INDEXES_GRAPH_ENGINE")
for name in [name for name in os.environ if name.startswith("GRAPHMEM_") and not name.startswith(KEPT)]:
    del os.environ[name]


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="keep the ledger of every store in PostgreSQL")


@pytest.fixture(scope="session")
def postgres():
    """A cluster of the tests' own. `.ci/postgres` finds or installs the programs."""
    programs = os.environ.get("TEST_POSTGRES_BIN") or pytest.skip("TEST_POSTGRES_BIN names no PostgreSQL")
    cluster_type = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks/cluster.py"))["Cluster"]
    with closing(cluster_type(programs)) as cluster:
        yield cluster


@pytest.fixture(scope="session", autouse=True)
def _ledgers_in_postgres(request):
    """With --postgres, each folder that this process opens has a database in the place of its SQLite file."""
    with pytest.MonkeyPatch.context() as patch:
        if request.config.getoption("--postgres"):
            cluster, open_ledger, urls = request.getfixturevalue("postgres"), store.open_ledger, {}

            def open_in_postgres(folder, settings):
                if (folder / LEDGER_FILE).exists():
                    pytest.skip("another process made this store, in SQLite")
                urls[folder] = settings.ledger.url or urls.get(folder) or cluster.new_database()
                return open_ledger(folder, replace(settings, ledger=LedgerSettings(urls[folder])))

            patch.setattr(store, "open_ledger", open_in_postgres)
        yield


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


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])
