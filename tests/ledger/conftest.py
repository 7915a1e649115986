from contextlib import ExitStack, closing

import pytest

import graphmem
from graphmem._ledger.opening import open_ledger
from graphmem._settings.loading import load_settings


@pytest.fixture(params=["sqlite", "postgres"])
def url(request):
    """That of an empty database, or None for SQLite. A test that is parametrised with "postgres" runs only there."""
    return request.getfixturevalue("postgres").new_database() if request.param == "postgres" else None


@pytest.fixture
def open_store(url, tmp_path):
    """Opens a client. On PostgreSQL, each folder is another server's view of the same ledger."""
    with ExitStack() as stack:

        def open_in(folder="store", **config):
            config = {"models": {"embedder": "hashing"}, "ledger": {"url": url}, **config}
            return stack.enter_context(graphmem.open(tmp_path / folder, config=config))

        yield open_in


@pytest.fixture
def ledger(url, tmp_path):
    with closing(open_ledger(tmp_path, load_settings({"ledger": {"url": url}}))) as opened:
        yield opened
